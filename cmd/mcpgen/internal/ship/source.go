package ship

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// versionVariable is what a server reports as its version, unless its source gives one.
const versionVariable = "github.com/mcpgen/mcpgen/runtime/internal/process.releaseVersion"

// A Source is a server's main package.
type Source struct {
	Dir, ImportPath string
	Doc             string // the first sentence of its comment
	Module          struct {
		Path, Dir string
		Main      bool
	}
	// Local lists it, and the packages of the user's own modules that it links.
	Local []string
	// NeedCgo lists the packages with C code that it links if cgo is on.
	NeedCgo []string

	tags []string
}

// ReadSource finds the one main package that a pattern matches.
func ReadSource(ctx context.Context, pattern string, tags []string) (*Source, error) {
	out, err := run(ctx, "", []string{"CGO_ENABLED=1"}, "go", "list", "-e", "-deps", "-buildvcs=false", "-tags="+strings.Join(tags, ","),
		"-json=Dir,ImportPath,Name,Doc,Module,DepOnly,Standard,CgoFiles,Error", "--", pattern)
	if err != nil {
		return nil, err
	}
	var programs []*Source
	var local, needCgo, names []string
	for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More(); {
		var p struct {
			Source
			Name              string
			DepOnly, Standard bool
			CgoFiles          []string
			Error             *struct{ Err string }
		}
		if err := decoder.Decode(&p); err != nil {
			return nil, err
		}
		if p.Module.Main && p.Error == nil {
			local = append(local, p.ImportPath)
		}
		if !p.Standard && p.CgoFiles != nil {
			needCgo = append(needCgo, p.ImportPath)
		}
		if !p.DepOnly && p.Name == "main" {
			programs, names = append(programs, &p.Source), append(names, p.ImportPath)
		} else if !p.DepOnly && p.Name == "" && p.Error != nil {
			return nil, errors.New(p.Error.Err)
		}
	}
	if len(programs) == 0 {
		return nil, fmt.Errorf("%s is not a program; name the server's main package, as in ./cmd/server", pattern)
	} else if len(programs) > 1 {
		return nil, fmt.Errorf("%s has several programs; name one of %s", pattern, strings.Join(names, ", "))
	}
	s := programs[0]
	s.Local, s.NeedCgo, s.tags = local, needCgo, tags
	if !slices.Contains(s.Local, s.ImportPath) {
		s.Local = append(s.Local, s.ImportPath)
	}
	return s, nil
}

// Tag returns the version that git has for the commit that is checked out, or ""
// if it has none or a tracked file has changed.
func (s *Source) Tag(ctx context.Context) string {
	out, _ := run(ctx, s.Dir, nil, "git", "describe", "--tags", "--exact-match", "--match=v[0-9]*", "--dirty=?")
	version, _ := ParseVersion(strings.TrimSpace(string(out)))
	return version
}

// Build compiles the server. The binary depends neither on the folder, nor on
// the state of git, nor on the features of this machine's CPU.
func (s *Source) Build(ctx context.Context, r *Release, p Platform, ldflags string) ([]byte, error) {
	dir, err := os.MkdirTemp("", "mcpgen-package")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	env := []string{
		"GOOS=" + p.OS, "GOARCH=" + p.Arch, "CGO_ENABLED=0",
		"GOAMD64=v1", "GOARM64=v8.0", "GOARM=7", "GO386=sse2", "GOPPC64=power8", "GORISCV64=rva20u64",
	}
	if r.Cgo {
		env = append(env, "CGO_ENABLED=1")
	}
	binary := filepath.Join(dir, "server")
	_, err = run(ctx, "", env, "go", "build", "-o", binary, "-trimpath", "-buildvcs=false", "-tags="+strings.Join(s.tags, ","),
		"-ldflags=-s -w -buildid= -X "+versionVariable+"="+r.Version+" "+ldflags, s.ImportPath)
	if err != nil {
		return nil, fmt.Errorf("building for %s: %w", p, err)
	}
	return os.ReadFile(binary)
}

var (
	// No other extension, as license.go or notice.key is not for shipping.
	legalName  = regexp.MustCompile(`^(LICEN[CS]E|COPYING|NOTICE)(-[\w-]+)?(\.md|\.txt)?$`)
	readmeName = regexp.MustCompile(`(?i)^README\.md$`)
)

// documents returns the matching files of the package's folder or, if that has
// none, of its module's.
func (s *Source) documents(name *regexp.Regexp) (files []File, err error) {
	for _, dir := range []string{s.Dir, s.Module.Dir} {
		entries, _ := os.ReadDir(dir) // there may be no module
		for _, e := range entries {
			if e.IsDir() || !name.MatchString(e.Name()) {
				continue
			}
			data, err := os.ReadFile(filepath.Join(dir, e.Name()))
			if err != nil {
				return nil, err
			}
			// Git may have checked it out with CRLF, which would change the checksums.
			files = append(files, File{Path: e.Name(), Data: withLineFeeds(data)})
		}
		if files != nil {
			break
		}
	}
	return files, nil
}

func withLineFeeds(text []byte) []byte { return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")) }

func run(ctx context.Context, dir string, env []string, program string, args ...string) ([]byte, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Stderr = dir, &stderr
	cmd.Env = append(cmd.Environ(), env...)
	out, err := cmd.Output()
	if err != nil && stderr.Len() > 0 {
		return nil, errors.New(strings.TrimSpace(stderr.String()))
	}
	return out, err
}
