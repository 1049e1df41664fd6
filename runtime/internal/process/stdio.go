// Package process is a server's dealings with its process: flags, signals,
// standard streams and exit status.
package process

import (
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"sync"
)

// ClaimStdout returns the real standard output. From then on, whatever else
// writes to it, in this process or a child, lands on standard error.
var ClaimStdout = sync.OnceValues(divertStdout)

// OnTerminal reports whether a person is at the other end of standard input.
func OnTerminal() bool {
	in, err := os.Stdin.Stat()
	if err != nil || in.Mode()&os.ModeCharDevice == 0 {
		return false
	}
	null, err := os.Stat(os.DevNull)
	return err != nil || !os.SameFile(in, null)
}

// Name returns the program's name.
func Name() string { return strings.TrimSuffix(filepath.Base(os.Args[0]), ".exe") }

// releaseVersion is set through the linker, by "mcpgen package".
var releaseVersion string

// Version returns the version of the program's release or module, or "devel".
func Version() string {
	if releaseVersion != "" {
		return releaseVersion
	}
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") {
		return info.Main.Version
	}
	return "devel"
}

// Command returns the program as it would be typed in a shell.
func Command() string { return shellWord(os.Args[0]) }

// CommandLine is Command with the program's arguments.
func CommandLine() string {
	line := Command()
	for _, arg := range os.Args[1:] {
		line += " " + shellWord(arg)
	}
	return line
}

func shellWord(word string) string {
	switch {
	case word != "" && !strings.ContainsFunc(word, special):
		return word
	case filepath.Separator == '\\':
		return `"` + word + `"`
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

func special(r rune) bool {
	return r <= ' ' || r != filepath.Separator && strings.ContainsRune("!\"#$&'()*;<>?[\\]^`{|}~", r)
}
