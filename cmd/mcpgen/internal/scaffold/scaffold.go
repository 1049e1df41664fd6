// Package scaffold starts a new server project from the templates.
package scaffold

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"text/template"

	"golang.org/x/mod/module"

	"github.com/mcpgen/mcpgen/templates"
)

// A Kind says which templates a project is written from.
type Kind struct {
	HTTP bool // it is for remote clients, and links the parts that they need
	App  bool // it also has a view, and a tool whose result that shows
}

// templated lists the files that are written from templates.
func (k Kind) templated() []string {
	names := []string{"README.md", "main.go", "main_test.go"}
	if k.App {
		names = append(names, "app.go", "app_test.go")
	}
	return names
}

// copied lists the files of the view, which are the same in every project.
func (k Kind) copied() []string {
	if k.App {
		return []string{"view.html", "view.mjs"}
	}
	return nil
}

func (k Kind) files() []string {
	return slices.Concat([]string{"go.mod", "go.sum", "mcp_gen.go"}, k.templated(), k.copied())
}

// A Project is a server that is yet to be written.
type Project struct {
	Kind
	Dir     string
	Module  string
	Name    string // the server's
	Program string // what "go build" makes, without .exe
}

// EnvPrefix starts the names of the server's environment variables.
func (p *Project) EnvPrefix() string {
	prefix := strings.ToUpper(strings.ReplaceAll(p.Name, "-", "_"))
	if prefix[0] < 'A' {
		return "MCP_" + prefix // a variable's name cannot start with a digit
	}
	return prefix
}

// httpImports stands in for the imports of a generated main while the staged
// module is tidied, which must come before it can generate anything.
const httpImports = `package main

import (
	_ "` + mcpgenPath + `/runtime/mcpauth"
	_ "` + mcpgenPath + otelFolder + `"
	_ "` + mcpgenPath + `/runtime/mcpredis"
)
`

var notInName = regexp.MustCompile(`[^\w-]+`)

// Name returns text as a server's name that every host takes.
func Name(text string) string {
	return cmp.Or(strings.Trim(notInName.ReplaceAllString(text, "-"), "-_"), "server")
}

// New plans a project in dir, which must hold nothing that is in its way. An
// empty module path means one made from the folder's name.
func New(dir, modulePath string, kind Kind) (*Project, error) {
	abs, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	modulePath = cmp.Or(modulePath, "example.com/"+Name(filepath.Base(abs)))
	if err := module.CheckImportPath(modulePath); err != nil {
		return nil, fmt.Errorf("%w; give --module a path such as example.com/hello", err)
	}
	prefix, _, _ := module.SplitPathVersion(modulePath)
	if strings.HasPrefix(modulePath, "gopkg.in/") {
		prefix = modulePath // its versions are part of the program's name
	}
	p := &Project{Kind: kind, Dir: dir, Module: modulePath, Program: path.Base(prefix)}
	p.Name = Name(p.Program)

	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var taken []string
	for _, e := range entries {
		if filepath.Ext(e.Name()) == ".go" || slices.Contains(p.files(), e.Name()) {
			taken = append(taken, e.Name())
		}
	}
	if taken != nil {
		return nil, fmt.Errorf("%s already has %s, so nothing was written; choose another folder", dir, strings.Join(taken, ", "))
	}
	return p, nil
}

// Create writes the project. It is made whole in a temporary folder first, so
// a failure leaves nothing behind.
func (p *Project) Create(ctx context.Context, source Source) (warnings []string, err error) {
	stage, err := os.MkdirTemp("", "mcpgen-init-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(stage)
	if err := p.writeSources(stage, source); err != nil {
		return nil, err
	}

	// Tidying also wants the modules that our dependencies' own tests use. A
	// machine that is offline may lack just those, and can do without them.
	run := func(args ...string) (string, error) { return goCommand(ctx, stage, []string{"GOWORK=off"}, args...) }
	if _, tidyErr := run("mod", "tidy"); tidyErr != nil {
		_, err := run("mod", "tidy", "-e")
		if err == nil {
			_, err = run("list", "-deps", "-test", ".", mcpgenPath+"/cmd/mcpgen")
		}
		if err != nil {
			if source.Dir == "" {
				tidyErr = fmt.Errorf("%w\nIf mcpgen %s cannot be fetched, name a checkout with --replace DIR", tidyErr, source)
			}
			return nil, tidyErr
		}
		warnings = append(warnings, `some modules that the project does not build with could not be fetched; run "go mod tidy" when you are online`)
	}
	// The project's own mcpgen does the rest, as it may not be this one.
	for _, args := range [][]string{{"tool", "mcpgen"}, {"tool", "mcpgen", "docs", "--update", "README.md"}} {
		if _, err := run(args...); err != nil {
			return nil, err
		}
	}
	if err := p.install(stage); err != nil {
		return nil, err
	}
	if work, _ := goCommand(ctx, p.Dir, nil, "env", "GOWORK"); work != "" && work != "off" {
		warnings = append(warnings, `the project is inside a Go workspace; run "go work use ." in its folder`)
	}
	return warnings, nil
}

func (p *Project) writeSources(dir string, source Source) error {
	mod, sum, err := source.moduleFiles(p.Module, p.HTTP)
	if err != nil {
		return err
	}
	contents := map[string][]byte{"go.mod": mod, "go.sum": sum}
	folder := "project"
	if p.HTTP {
		folder, contents["imports.go"] = "project/http", []byte(httpImports)
	}
	t, err := template.ParseFS(templates.FS, folder+"/*.tmpl", "project/app/*.tmpl")
	if err != nil {
		return err
	}
	for _, name := range p.templated() {
		var b bytes.Buffer
		if err := t.ExecuteTemplate(&b, name+".tmpl", p); err != nil {
			return err
		}
		contents[name] = b.Bytes()
	}
	for _, name := range p.copied() {
		if contents[name], err = templates.FS.ReadFile("project/app/" + name); err != nil {
			return err
		}
	}
	for name, content := range contents {
		// A checkout may have given the templates CRLF line ends.
		content = bytes.ReplaceAll(content, []byte("\r"), nil)
		if err := os.WriteFile(filepath.Join(dir, name), content, 0o666); err != nil {
			return err
		}
	}
	return nil
}

// install copies the staged files to the project's folder: all, or none.
func (p *Project) install(stage string) (err error) {
	if err := os.MkdirAll(p.Dir, 0o777); err != nil {
		return err
	}
	var created []string
	defer func() {
		for i := 0; err != nil && i < len(created); i++ {
			err = errors.Join(err, os.Remove(created[i]))
		}
	}()
	for _, name := range p.files() {
		content, err := os.ReadFile(filepath.Join(stage, name))
		if err != nil {
			return err
		}
		f, err := os.OpenFile(filepath.Join(p.Dir, name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		if err != nil {
			return err
		}
		created = append(created, f.Name())
		_, err = f.Write(content)
		if err := errors.Join(err, f.Close()); err != nil {
			return err
		}
	}
	return nil
}

// Program returns the name of the file that "go build" makes in dir.
func Program(ctx context.Context, dir string) (string, error) {
	target, err := goCommand(ctx, dir, nil, "list", "-e", "-f", `{{if eq .Name "main"}}{{.Target}}{{end}}`)
	if err == nil && target == "" {
		err = fmt.Errorf("%s holds no main package", dir)
	}
	return filepath.Base(target), err
}

func goCommand(ctx context.Context, dir string, env []string, args ...string) (string, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir, cmd.Stderr = dir, &stderr
	cmd.Env = append(cmd.Environ(), env...)
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("go %s: %w\n%s", strings.Join(args, " "), err, bytes.TrimSpace(stderr.Bytes()))
	}
	return strings.TrimSpace(string(out)), nil
}
