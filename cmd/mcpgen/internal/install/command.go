package install

import (
	"path/filepath"
	"slices"
	"strings"
)

var devWords = []string{"tool", "mcpgen", "dev"}

// DevCommand returns the command that runs "mcpgen dev" with args in dir, from
// whatever folder a host starts it in.
func DevCommand(dir string, args []string) []string {
	return slices.Concat([]string{"go", "-C", dir}, devWords, args)
}

// ParseDev returns the -C folder and the arguments of a command that runs
// "go tool mcpgen dev".
func ParseDev(command []string) (dir string, args []string, ok bool) {
	if len(command) == 0 || strings.TrimSuffix(filepath.Base(command[0]), ".exe") != "go" {
		return "", nil, false
	}
	words := command[1:]
	if len(words) > 2 && words[0] == "-C" {
		dir, words = words[1], words[2:]
	}
	if !startsWith(words, devWords) {
		return "", nil, false
	}
	return dir, words[len(devWords):], true
}

// DevSource returns the folder of the package that such a command serves, or ""
// for any other command.
func DevSource(command []string) string {
	dir, args, ok := ParseDev(command)
	switch {
	case !ok || len(args) == 0 || strings.HasPrefix(args[0], "-"):
		return dir
	case filepath.IsAbs(args[0]):
		return args[0]
	}
	return filepath.Join(dir, args[0])
}

func startsWith(words, prefix []string) bool {
	return len(words) >= len(prefix) && slices.Equal(words[:len(prefix)], prefix)
}

// HasFlag reports whether a command gives a flag, in any of Go's spellings.
func HasFlag(command []string, name string) bool {
	return slices.ContainsFunc(command[1:], func(word string) bool {
		word, _, _ = strings.Cut(word, "=")
		return word == "-"+name || word == "--"+name
	})
}

// WithFlag returns a command that also gives its server a flag. The flag comes
// first, as the server's flags end at its first other argument.
func WithFlag(command []string, name, value string) []string {
	at := 1
	if _, _, dev := ParseDev(command); dev {
		if !slices.Contains(command, "--") {
			command = append(slices.Clone(command), "--")
		}
		at = slices.Index(command, "--") + 1
	}
	return slices.Concat(command[:at], []string{"--" + name, value}, command[at:])
}

// SameCommand reports whether one command is the other, or that with more
// arguments. The program alone does not tell, as npx runs many servers.
func SameCommand(a, b []string) bool {
	return len(a) > 0 && len(b) > 0 && (startsWith(a, b) || startsWith(b, a))
}
