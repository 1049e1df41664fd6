package scaffold

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"

	"golang.org/x/mod/modfile"
)

const (
	mcpgenPath = "github.com/mcpgen/mcpgen"
	otelFolder = "/runtime/mcpotel" // a module of its own, with mcpgen's versions
)

// A Source is the mcpgen that a project depends on: a checkout if Dir is set,
// and otherwise a module that the go command can fetch.
type Source struct {
	Dir           string
	Path, Version string
}

func (s Source) String() string {
	if s.Dir != "" {
		return "from " + s.Dir
	}
	return s.Version
}

// FindSource returns the checkout in dir or, if dir is "", what this program
// was built from.
func FindSource(dir string) (Source, error) {
	if dir != "" {
		return checkout(dir)
	}
	var main debug.Module
	if info, ok := debug.ReadBuildInfo(); ok {
		main = info.Main
	}
	_, file, _, _ := runtime.Caller(0)
	return builtFrom(main, filepath.Join(file, "../../../../.."))
}

// builtFrom trusts a version only if it has a checksum, which shows that the go
// command fetched it. A build in a clone is stamped with a version too, but no
// proxy may ever have that one.
func builtFrom(main debug.Module, sourceDir string) (Source, error) {
	if main.Replace != nil {
		main = *main.Replace
	}
	if main.Sum != "" {
		return Source{Path: main.Path, Version: main.Version}, nil
	}
	if filepath.IsAbs(sourceDir) {
		if source, err := checkout(sourceDir); err == nil {
			return source, nil
		}
	}
	return Source{}, errors.New("this mcpgen was built from a checkout that it cannot find, and has no version to fetch; name the checkout with --replace DIR")
}

func checkout(dir string) (Source, error) {
	mod, err := os.ReadFile(filepath.Join(dir, "go.mod"))
	if err != nil {
		return Source{}, fmt.Errorf("%s is not a checkout of mcpgen: %w", dir, err)
	}
	if path := modfile.ModulePath(mod); path != mcpgenPath {
		return Source{}, fmt.Errorf("%s is not a checkout of mcpgen: its module is %q", dir, path)
	}
	dir, err = filepath.Abs(dir)
	return Source{Dir: dir}, err
}

// moduleFiles returns the go.mod and go.sum from which "go mod tidy" starts.
func (s Source) moduleFiles(module string, otel bool) (mod, sum []byte, err error) {
	mod = fmt.Appendf(nil, "module %s\n\ngo 1.26.0\n\ntool %s/cmd/mcpgen\n", module, mcpgenPath)
	folders := []string{""}
	if otel {
		folders = append(folders, otelFolder)
	}
	for _, folder := range folders {
		version, target := s.Version, ""
		switch {
		case s.Dir != "":
			version, target = "v0.0.0", modfile.AutoQuote(filepath.Join(s.Dir, folder))
			// Known checksums need no look-up, so a full module cache is enough.
			known, err := os.ReadFile(filepath.Join(s.Dir, folder, "go.sum"))
			if err != nil {
				return nil, nil, err
			}
			sum = append(sum, known...)
		case s.Path != mcpgenPath:
			version, target = "v0.0.0", s.Path+folder+" "+s.Version
		}
		mod = fmt.Appendf(mod, "\nrequire %s %s\n", mcpgenPath+folder, version)
		if target != "" {
			mod = fmt.Appendf(mod, "\nreplace %s => %s\n", mcpgenPath+folder, target)
		}
	}
	return mod, sum, nil
}
