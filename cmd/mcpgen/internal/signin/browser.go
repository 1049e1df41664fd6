package signin

import (
	"errors"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

var (
	errNoBrowser     = errors.New("no browser was found")
	errNotWebAddress = errors.New("it is not an http or https address")
)

// browserCommand returns the command that shows a page. The address comes from a
// server, so it is one argument, and can be neither a flag nor a program's scheme.
func browserCommand(goos, address string) ([]string, error) {
	u, err := url.Parse(address)
	// Windows hands a browser one string, in which a quote or a space starts another argument.
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" ||
		strings.ContainsFunc(address, func(r rune) bool { return r <= ' ' || r == '"' || r == '\\' }) {
		return nil, errNotWebAddress
	}
	for _, words := range browsers(goos) {
		if _, err := exec.LookPath(words[0]); err != nil {
			continue
		}
		// Only a whole word is replaced: within one, as after sh -c, it would be code.
		if i := slices.Index(words, "%s"); i > 0 {
			words[i] = address
			return words, nil
		}
		return append(words, address), nil
	}
	return nil, errNoBrowser
}

// browsers returns the commands of $BROWSER, which is a list as PATH is, or else
// the system's own.
func browsers(goos string) (commands [][]string) {
	chosen := os.Getenv("BROWSER")
	for _, command := range filepath.SplitList(chosen) {
		if words := strings.Fields(command); len(words) > 0 {
			commands = append(commands, []string{command}, words) // a path may hold spaces
		}
	}
	switch {
	case chosen != "":
		return commands
	case goos == "windows":
		return [][]string{{"rundll32", "url.dll,FileProtocolHandler"}}
	case goos == "darwin":
		return [][]string{{"open"}}
	case os.Getenv("DISPLAY") != "" || os.Getenv("WAYLAND_DISPLAY") != "":
		return [][]string{{"xdg-open"}}
	}
	return nil
}

// openBrowser does not wait, as a browser may run until the user closes it.
func openBrowser(address string) error {
	words, err := browserCommand(runtime.GOOS, address)
	if err != nil {
		return err
	}
	cmd := exec.Command(words[0], words[1:]...)
	cmd.Env = append(os.Environ(), SecretVariable+"=")
	if err := cmd.Start(); err != nil {
		return err
	}
	go func() { _ = cmd.Wait() }() // the address is printed in any case
	return nil
}
