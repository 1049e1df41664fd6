package servers

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/joho/godotenv"

	"github.com/mcpgen/mcpgen/cmd/mcpgen/internal/hostfile"
	"github.com/mcpgen/mcpgen/runtime/mcpclient"
)

// An entry is one server in a configuration file, as hosts variously spell it.
type entry struct {
	Command   string            `json:"command"`
	Args      []string          `json:"args"`
	Env       map[string]scalar `json:"env"`
	EnvFile   string            `json:"envFile"`
	Dir       string            `json:"cwd"`
	URL       string            `json:"url"`
	Remote    string            `json:"serverUrl"`
	HTTPURL   string            `json:"httpUrl"`
	Type      string            `json:"type"`
	Transport any               `json:"transport"`
	Headers   map[string]scalar `json:"headers"`
	Disabled  bool              `json:"disabled"`
	Enabled   any               `json:"enabled"`
	// Settings are those of a server that an extension of Zed runs.
	Settings any `json:"settings"`

	// Codex names variables in keys of their own.
	CodexHeaders  map[string]scalar `json:"http_headers"`
	HeaderSources map[string]string `json:"env_http_headers"`
	TokenSource   string            `json:"bearer_token_env_var"`
}

// A scalar is a string, or a number or boolean that stands for its own text.
type scalar string

func (s *scalar) UnmarshalJSON(data []byte) error {
	if strings.ContainsAny(string(data[:1]), `"[{n`) {
		return json.Unmarshal(data, (*string)(s))
	}
	*s = scalar(data)
	return nil
}

// parseEntry also takes Zed's older form, {"command": {"path", "args", "env"}}.
func parseEntry(data json.RawMessage) (e entry, err error) {
	var older struct{ Command json.RawMessage }
	var program struct{ Path string }
	err = json.Unmarshal(data, &e)
	if json.Unmarshal(data, &older) == nil && json.Unmarshal(older.Command, &program) == nil && program.Path != "" {
		e.Command, err = program.Path, json.Unmarshal(older.Command, &e)
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		err = fmt.Errorf("%s cannot hold a JSON %s", cmp.Or(wrong.Field, "the entry"), wrong.Value)
	}
	return e, err
}

func (e *entry) off() bool {
	return e.Disabled || e.Enabled == false || e.Settings != nil && e.Command == "" && e.URL == ""
}

// entriesOf returns a file's servers by name.
func entriesOf(f *hostfile.File, project string) map[string]json.RawMessage {
	entries := map[string]json.RawMessage{}
	for _, keys := range [][]string{{"mcpServers"}, {"servers"}, {"mcp_servers"}, {"context_servers"}, {"mcp", "servers"}} {
		if len(entries) == 0 {
			_ = json.Unmarshal(f.Get(keys...), &entries) // or they are elsewhere
		}
	}
	// Claude Code keeps the user's own servers of each project in ~/.claude.json.
	_ = json.Unmarshal(f.Get("projects", filepath.ToSlash(project), "mcpServers"), &entries)
	return entries
}

// load returns the named servers of a file or, given no names, all that are
// not disabled. A fault in a server that is not wanted does no harm.
func load(path string, names []string) ([]Spec, error) {
	file, err := hostfile.Read(path)
	if err != nil {
		return nil, err
	}
	vars, err := newExpander(file)
	if err != nil {
		return nil, err
	}
	entries := entriesOf(file, vars.workspace)
	if len(entries) == 0 && file.IsTOML() {
		return nil, fmt.Errorf("%s has no servers; want a table [mcp_servers.NAME]", path)
	} else if len(entries) == 0 {
		return nil, fmt.Errorf(`%s has no servers; want {"mcpServers": {"NAME": {"command": ...}}}`, path)
	}

	all := slices.Sorted(maps.Keys(entries))
	for _, name := range names {
		if entries[name] == nil {
			return nil, fmt.Errorf("%s has no server %q; it has %s", path, name, strings.Join(all, ", "))
		}
	}
	var specs []Spec
	for _, name := range all {
		if len(names) > 0 && !slices.Contains(names, name) {
			continue
		}
		e, err := parseEntry(entries[name])
		if e.off() && len(names) == 0 {
			continue
		}
		var spec Spec
		if err == nil {
			spec, err = e.spec(name, vars)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: server %q: %w", path, name, err)
		}
		specs = append(specs, spec)
	}
	if len(specs) == 0 {
		return nil, fmt.Errorf("every server in %s is disabled; choose one with --server", path)
	}
	return specs, nil
}

func (e *entry) spec(name string, vars expander) (Spec, error) {
	s := Spec{
		Name: name, Configured: true, URL: vars.expand(cmp.Or(e.URL, e.Remote, e.HTTPURL)),
		SSE: e.Type == "sse" || e.Transport == "sse", Header: http.Header{},
	}
	for _, headers := range []map[string]scalar{e.Headers, e.CodexHeaders} {
		for key, value := range headers {
			s.Header.Set(key, vars.expand(string(value)))
		}
	}
	for key, variable := range e.HeaderSources {
		if value := os.Getenv(variable); value != "" {
			s.Header.Set(key, value)
		}
	}
	if e.TokenSource != "" {
		s.Header.Set("Authorization", "Bearer "+vars.variable(e.TokenSource))
	}

	s.Command.Path = vars.expand(e.Command)
	if s.Command.Path != "" {
		s.Command.Dir = vars.path(e.Dir)
	}
	for _, arg := range e.Args {
		s.Command.Args = append(s.Command.Args, vars.expand(arg))
	}
	env := map[string]string{}
	if e.EnvFile != "" {
		var err error
		if env, err = readEnvFile(vars.path(e.EnvFile)); err != nil {
			return s, cmp.Or(vars.err, fmt.Errorf("envFile: %w", err))
		}
	}
	for _, key := range slices.Sorted(maps.Keys(e.Env)) {
		env[key] = vars.expand(string(e.Env[key]))
	}
	for _, key := range slices.Sorted(maps.Keys(env)) {
		s.Command.Env = append(s.Command.Env, key+"="+env[key])
	}
	findInOwnPath(&s.Command)
	if vars.asks {
		s.inputs = vars.inputs
	}
	if vars.err == nil && (s.URL == "") == (s.Command.Path == "") {
		return s, errors.New(`it needs either "command" or "url"`)
	}
	return s, vars.err
}

func readEnvFile(path string) (map[string]string, error) {
	text, err := hostfile.ReadText(path)
	if err != nil {
		return nil, err
	}
	// godotenv would take all after a comment that ends in a lone CR as part of it.
	env, err := godotenv.Unmarshal(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text) + "\n")
	if err != nil { // which quotes the file, with its secrets
		return nil, fmt.Errorf("%s has a line that is not NAME=VALUE, or a quote that is not closed", path)
	}
	return env, nil
}

// findInOwnPath looks a program up in the PATH that it is given, as hosts do.
// os/exec looks only in ours.
func findInOwnPath(c *mcpclient.Command) {
	if c.Path != filepath.Base(c.Path) {
		return
	}
	for _, pair := range c.Env {
		key, dirs, _ := strings.Cut(pair, "=")
		if key != "PATH" && (runtime.GOOS != "windows" || !strings.EqualFold(key, "PATH")) {
			continue
		}
		for _, dir := range filepath.SplitList(dirs) {
			if !filepath.IsAbs(dir) {
				dir, _ = filepath.Abs(filepath.Join(c.Dir, dir))
			}
			if found, err := exec.LookPath(filepath.Join(dir, c.Path)); err == nil {
				c.Path = found
				return
			}
		}
	}
}
