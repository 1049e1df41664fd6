package servers

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/mcpgen/mcpgen/cmd/mcpgen/internal/hostfile"
	"github.com/mcpgen/mcpgen/cmd/mcpgen/internal/hosts"
)

// An expander replaces the variables in one file's values as its host does. It
// remembers the first that it cannot.
type expander struct {
	project   string // the folder of the project that the file is in, or ""
	workspace string // that, or else the current folder
	literal   bool   // Codex expands nothing
	bare      bool   // Gemini CLI also takes $NAME
	inputs    *inputs

	asks bool // an input was left for Spec.fill
	err  error
}

func newExpander(f *hostfile.File) (expander, error) {
	wd, err := os.Getwd()
	if err != nil {
		return expander{}, err
	}
	path, err := filepath.Abs(f.Path)
	host, project := hosts.Of(path)
	return expander{project: project, workspace: cmp.Or(project, wd), literal: f.IsTOML(), bare: host == "gemini", inputs: newInputs(f)}, err
}

var (
	reference = regexp.MustCompile(`\$\{[^{}]+\}|\$[A-Za-z_]\w*`)
	variable  = regexp.MustCompile(`^(?:env:)?([A-Za-z_]\w*)(:-.*)?$`)
)

func (x *expander) expand(text string) string {
	if x.literal {
		return text
	}
	return reference.ReplaceAllStringFunc(text, func(written string) string {
		if written[1] != '{' {
			if value, set := os.LookupEnv(written[1:]); set && x.bare {
				return value
			}
			return written
		}
		if value, ok := x.resolve(written[2 : len(written)-1]); ok {
			return value
		}
		return written
	})
}

// resolve returns the value of ${name}, unless that is to stay as it is.
func (x *expander) resolve(name string) (string, bool) {
	switch name {
	case "workspaceFolder", "workspaceRoot", "cwd":
		return x.workspace, true
	case "workspaceFolderBasename":
		return filepath.Base(x.workspace), true
	case "pathSeparator", "/":
		return string(filepath.Separator), true
	case "userHome":
		return x.home(), true
	}
	if m := variable.FindStringSubmatch(name); m != nil {
		value := os.Getenv(m[1])
		if m[1] == "CLAUDE_PROJECT_DIR" {
			return cmp.Or(value, x.workspace), true
		}
		if fallback, ok := strings.CutPrefix(m[2], ":-"); ok {
			return cmp.Or(value, fallback), true
		}
		return x.variable(m[1]), true
	}
	switch kind, argument, _ := strings.Cut(name, ":"); kind {
	case "input":
		x.asks = true
	case "file":
		text, err := hostfile.ReadText(x.path(argument))
		x.err = cmp.Or(x.err, err)
		return strings.TrimSpace(text), true
	case "command", "config", "workspaceFolder":
		x.err = cmp.Or(x.err, fmt.Errorf("only VS Code knows ${%s}", name))
	}
	return "", false
}

// variable returns an environment variable, which must be set.
func (x *expander) variable(name string) string {
	value, set := os.LookupEnv(name)
	if !set && x.err == nil {
		x.err = fmt.Errorf("the environment variable %s is not set", name)
	}
	return value
}

func (x *expander) home() string {
	home, err := os.UserHomeDir()
	x.err = cmp.Or(x.err, err)
	return home
}

// path expands a path, which may start with ~ or be relative to the project.
func (x *expander) path(text string) string {
	path := x.expand(text)
	switch {
	case path == "~" || strings.HasPrefix(filepath.ToSlash(path), "~/"):
		return filepath.Join(x.home(), path[1:])
	case x.project == "" || filepath.IsAbs(path) || strings.HasPrefix(path, "${input:"):
		return path
	}
	return filepath.Join(x.project, path)
}
