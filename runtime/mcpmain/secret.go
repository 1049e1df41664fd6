package mcpmain

import (
	"errors"
	"fmt"
	"io"
	"log"
	"net/url"
	"os"
	"strings"
	"sync"

	"github.com/mcpgen/mcpgen/runtime/internal/process"
	"github.com/mcpgen/mcpgen/runtime/internal/wire"
)

const maxSecretBytes = 1 << 20

func (s *setting) readSecret() error {
	name := process.Variable(s.Name)
	value, path := os.Getenv(name), os.Getenv(name+"_FILE")
	if path != "" {
		if value != "" {
			return fmt.Errorf("%s and %[1]s_FILE are both set; unset one", name)
		}
		var err error
		if value, err = readSecretFile(path); err != nil {
			return fmt.Errorf("%s_FILE: %w", name, err)
		}
	}
	value = strings.TrimSpace(strings.TrimPrefix(value, wire.BOM))
	if value == "" && path != "" {
		return fmt.Errorf("%s_FILE: the file is empty", name)
	}
	if value != "" {
		s.given = []string{value}
	}
	return nil
}

func readSecretFile(path string) (string, error) {
	file, err := os.Open(path)
	if failure, ok := errors.AsType[*os.PathError](err); ok {
		// By mistake, the variable may hold the secret itself.
		return "", fmt.Errorf("cannot open the file that it names: %w", failure.Err)
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxSecretBytes+1))
	if len(data) > maxSecretBytes {
		return "", errors.New("the file is larger than the limit of " + wire.Size(maxSecretBytes))
	}
	return string(data), err
}

// hide keeps a secret out of logs and errors, and its password if it is a URL.
func hide(secret string) {
	wrapLog.Do(func() { log.SetOutput(redactingWriter{log.Writer()}) })
	process.AddSecret(secret)
	u, err := url.Parse(secret)
	if err != nil || u.User != nil {
		hidePassword(secret)
	}
	if err == nil && u.User != nil {
		password, _ := u.User.Password()
		process.AddSecret(password)
		hidePassword("://" + u.User.String() + "@") // as net/url spells it
	}
}

var wrapLog sync.Once

// A redactingWriter is the output of package log, and so of the default logger of
// log/slog, until the log flags replace it. Each write is a whole record.
type redactingWriter struct{ w io.Writer }

func (r redactingWriter) Write(record []byte) (int, error) {
	if _, err := io.WriteString(r.w, process.Redact(string(record))); err != nil {
		return 0, err
	}
	return len(record), nil
}

// hidePassword hides what stands where a URL has its password, even if the URL is
// malformed. A parser ends the host at an unescaped / ? or #, and then quotes the
// start of the password as a bad port.
func hidePassword(address string) {
	_, rest, _ := strings.Cut(address, "://")
	user := rest[:max(strings.LastIndex(rest, "@"), 0)]
	_, password, _ := strings.Cut(user, ":")
	process.AddSecret(password)
	process.AddSecret(password[:strings.IndexAny(password+"/", "/?#")])
}

// withoutValue returns what can be said of a secret's fault. A type's own error may
// quote any part of the value, and the choices of an enum include it.
func withoutValue(problem string) string {
	rule, _, _ := strings.Cut(problem, ", got ")
	if !strings.HasPrefix(rule, "must ") || strings.HasPrefix(rule, "must be one of") || strings.HasPrefix(rule, `must be "`) {
		return "is not valid"
	}
	return rule
}
