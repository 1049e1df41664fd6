package dev

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"go/parser"
	"go/token"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/mcpgen/mcpgen/cmd/mcpgen/internal/terminal"
	"github.com/mcpgen/mcpgen/gen"
)

// maxDiagnosticBytes limits what a failed build puts in a model's context.
const maxDiagnosticBytes = 16 << 10

// tempPrefix starts the name of each run's temporary folder.
const tempPrefix = "mcpgen-dev-"

// A builder generates and compiles the package.
type builder struct {
	Config
	env      goEnv
	temp     string // holds the programs, and the work of a go command that is cancelled
	release  func() // gives up the claim to temp
	warnings string // those that the log has last shown
}

// A goEnv holds the go command's settings of these names.
type goEnv struct{ GOFLAGS, GOMOD, GOMODCACHE, GOTMPDIR, GOWORK string }

func newBuilder(ctx context.Context, config Config) (*builder, error) {
	b := &builder{Config: config}
	out, err := b.goCommand(ctx, "env", "-json", "GOFLAGS", "GOMOD", "GOMODCACHE", "GOTMPDIR", "GOWORK")
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(out, &b.env); err != nil {
		return nil, fmt.Errorf("go env: %w", err)
	}
	if err := b.checkPackage(ctx); err != nil {
		return nil, err
	}
	if b.temp, err = os.MkdirTemp(b.env.GOTMPDIR, tempPrefix); err != nil {
		return nil, err
	}
	b.release = claim(b.temp)
	removeLeftovers(filepath.Dir(b.temp))
	return b, nil
}

func (b *builder) close() {
	_ = os.RemoveAll(b.temp)
	b.release()
}

// checkPackage fails for what is a mistake in the command line, and not in the source.
func (b *builder) checkPackage(ctx context.Context) error {
	found, err := b.list(ctx, "-find")
	switch {
	case err != nil:
		return err
	case len(found) != 1:
		return fmt.Errorf("%s matches %d packages; name one package main", b.Package, len(found))
	}
	switch p := found[0]; {
	case p.Error != nil && len(p.GoFiles)+len(p.CgoFiles)+len(p.InvalidGoFiles) == 0:
		return errors.New(p.Error.Err)
	case p.Module == nil || !p.Module.Main:
		return fmt.Errorf("%s is not a package of the current module; name a folder, as in ./cmd/server", b.Package)
	case p.Error == nil && p.Name != "main":
		return fmt.Errorf("%s is not a program; name the package main that serves it", p.ImportPath)
	}
	return nil
}

// A program is the result of a build.
type program struct {
	path string
	sum  [sha256.Size]byte
}

func readProgram(path string) (*program, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, f)
	return &program{path, [sha256.Size]byte(hash.Sum(nil))}, err
}

// remove deletes the file. Windows refuses while it runs, and then it goes at the end.
func (p *program) remove() {
	if p != nil {
		_ = os.RemoveAll(filepath.Dir(p.path))
	}
}

// build brings generated files up to date, and compiles. Its error holds the
// diagnostics. w is told of each input before that is read.
func (b *builder) build(ctx context.Context, w *watcher) (*program, error) {
	in, err := b.findInputs(ctx)
	if err != nil {
		return nil, err // the last inputs stay watched
	}
	w.watch(in)
	result, err := b.generate(ctx, in.generated)
	if err != nil {
		return nil, err
	}
	w.expect(result.Files)
	if err := cmp.Or(ctx.Err(), result.Write()); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(result.Files, changesImports) {
		var listing sync.WaitGroup
		defer listing.Wait()
		listing.Go(func() {
			if in, err := b.findInputs(ctx); err == nil {
				w.watch(in)
			}
		})
	}
	return b.compile(ctx)
}

// changesImports reports whether writing a file may change which packages are inputs.
func changesImports(f gen.File) bool {
	imports := func(source []byte) (paths []string) {
		file, _ := parser.ParseFile(token.NewFileSet(), "", string(source), parser.ImportsOnly) // a broken one has fewer
		for _, spec := range file.Imports {
			paths = append(paths, spec.Path.Value)
		}
		return paths
	}
	return !slices.Equal(imports(f.Old), imports(f.New))
}

// generate runs the generator without writing, and logs its warnings.
func (b *builder) generate(ctx context.Context, packages []string) (*gen.Result, error) {
	env := append(os.Environ(), "GOTMPDIR="+b.temp)
	result, err := gen.Generate(ctx, gen.Config{Dir: b.Dir, Tags: b.Tags, Env: env}, packages...)
	if err != nil {
		return nil, err
	}
	var faults, warnings strings.Builder
	for _, d := range result.Diagnostics {
		if rel, err := filepath.Rel(b.Dir, d.File); err == nil && filepath.IsLocal(rel) {
			d.File = rel
		}
		if d.Warning {
			fmt.Fprintln(&warnings, d)
		} else {
			fmt.Fprintln(&faults, d)
		}
	}
	if faults.Len() > 0 {
		return nil, diagnostics(faults.String())
	}
	if warnings.String() != b.warnings {
		b.warnings = warnings.String()
		fmt.Fprint(b.Log, terminal.Safe(b.warnings))
	}
	return result, nil
}

// compile puts each program in a folder of its own, under the name that "go build"
// gives it, which is a server's default name.
func (b *builder) compile(ctx context.Context) (_ *program, err error) {
	dir, err := os.MkdirTemp(b.temp, "")
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			_ = os.RemoveAll(dir)
		}
	}()
	// As "go run" does, it leaves out the slow parts: version control and debugging data.
	args := []string{"-buildvcs=false", "-o", dir}
	if !strings.Contains(b.env.GOFLAGS, "-ldflags") {
		args = append(args, "-ldflags=-w")
	}
	if _, err := b.goCommand(ctx, "build", b.onPackage(args)...); err != nil {
		return nil, err
	}
	files, err := os.ReadDir(dir)
	if err != nil || len(files) != 1 {
		return nil, cmp.Or(err, errors.New("go build made no program"))
	}
	return readProgram(filepath.Join(dir, files[0].Name()))
}

// onPackage completes the arguments of a go command.
func (b *builder) onPackage(flags []string) []string {
	if len(b.Tags) > 0 {
		flags = append(flags, "-tags="+strings.Join(b.Tags, ","))
	}
	return append(flags, "--", b.Package)
}

// goCommand returns the output of the go command, or what that said as an error.
func (b *builder) goCommand(ctx context.Context, verb string, args ...string) ([]byte, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, "go", append([]string{verb}, args...)...)
	cmd.Dir, cmd.Stderr = b.Dir, &stderr
	if b.temp != "" {
		cmd.Env = append(cmd.Environ(), "GOTMPDIR="+b.temp)
	}
	cancelWithChildren(cmd)
	out, err := cmd.Output()
	if err != nil && stderr.Len() > 0 {
		return nil, diagnostics(stderr.String())
	}
	return out, err
}

// diagnostics returns the start of a tool's complaints, as an error.
func diagnostics(text string) error {
	text = strings.TrimSpace(text)
	if len(text) > maxDiagnosticBytes {
		text = strings.ToValidUTF8(text[:maxDiagnosticBytes], "") + "\n(there is more)"
	}
	return errors.New(text)
}
