package doctest

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path"
	"regexp"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/gen"
	"github.com/mcpgen/mcpgen/internal/scratch"
)

var embedded = regexp.MustCompile(`(?m)^//go:embed (.+)$`)

// sources returns a page's Go blocks as files, with their lines at the numbers
// that they have on the page.
func sources(p page) map[string]string {
	files, dir := map[string]string{}, ""
	for _, b := range p.blocks {
		if _, name, isFile := strings.Cut(b.info, " file="); isFile {
			// It takes the place of the empty file that a pattern for its folder gave.
			maps.DeleteFunc(files, func(other, _ string) bool { return strings.HasPrefix(path.Join(dir, name), other+"/") })
			files[path.Join(dir, name)] = b.text
			continue
		}
		if b.info == "go" {
			dir = fmt.Sprintf("%s/line%d", p.name, b.line)
		} else if b.info != "go continued" {
			continue
		}
		name := fmt.Sprintf("line%d.go", b.line)
		if strings.Contains(b.text, `"testing"`) {
			name = fmt.Sprintf("line%d_test.go", b.line)
		}
		files[path.Join(dir, name)] = strings.Repeat("\n", b.line) + b.text
		for _, m := range embedded.FindAllStringSubmatch(b.text, -1) {
			for pattern := range strings.FieldsSeq(m[1]) {
				files[path.Join(dir, strings.ReplaceAll(pattern, "*", "x"))] = ""
			}
		}
	}
	return files
}

var (
	ownImport = regexp.MustCompile(`"github\.com/mcpgen/mcpgen/([^"]+)"`)
	linksOtel = regexp.MustCompile(`(?m)^//mcp:server .*\botel\b`)
)

// nestedModule returns the folder of a nested module that code or its generated main imports, or "".
func nestedModule(code string) string {
	if linksOtel.MatchString(code) {
		return "runtime/mcpotel"
	}
	for _, m := range ownImport.FindAllStringSubmatch(code, -1) {
		for dir := m[1]; dir != "."; dir = path.Dir(dir) {
			if _, err := os.Stat(path.Join(root, dir, "go.mod")); err == nil {
				return dir
			}
		}
	}
	return ""
}

// sourcesByModule sorts the pages' programs by the nested module that they need.
func sourcesByModule(pages map[string]page) map[string]map[string]string {
	modules := map[string]map[string]string{}
	for _, p := range pages {
		files, needs := sources(p), map[string]string{}
		for name, code := range files {
			needs[path.Dir(name)] = cmp.Or(needs[path.Dir(name)], nestedModule(code))
		}
		for name, code := range files {
			// An embedded file may lie below its program's folder.
			module := ""
			for dir := path.Dir(name); dir != "." && module == ""; dir = path.Dir(dir) {
				module = needs[dir]
			}
			if modules[module] == nil {
				modules[module] = map[string]string{}
			}
			modules[module][name] = code
		}
	}
	return modules
}

// compile generates and vets files, all in one module that may use a nested one,
// and returns what is wrong.
func compile(t *testing.T, nested string, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	var err error
	if nested == "" {
		err = scratch.Module(dir, "example.com/manual")
	} else {
		err = scratch.ModuleLike(nested, dir, "example.com/manual")
	}
	if err := errors.Join(err, scratch.WriteFiles(dir, files)); err != nil {
		t.Fatal(err)
	}
	env := append(os.Environ(), "GOWORK=off", "GOFLAGS=-buildvcs=false")
	result, err := gen.Generate(t.Context(), gen.Config{Dir: dir, Env: env}, "./...")
	if err != nil {
		t.Fatal(err)
	}
	var faults strings.Builder
	for _, d := range result.Diagnostics {
		fmt.Fprintln(&faults, d)
	}
	if err := result.Write(); err != nil {
		return faults.String() + err.Error()
	}
	vet := exec.CommandContext(t.Context(), "go", "vet", "./...")
	vet.Dir, vet.Env = dir, env
	if out, err := vet.CombinedOutput(); err != nil {
		fmt.Fprintf(&faults, "go vet: %v\n%s", err, out)
	}
	return faults.String()
}

func TestGoBlocksCompile(t *testing.T) {
	for nested, files := range sourcesByModule(readPages(t)) {
		t.Run(cmp.Or(nested, "root"), func(t *testing.T) {
			if nested != "" {
				download := exec.CommandContext(t.Context(), "go", "list", "-deps", "./...")
				download.Dir = path.Join(root, nested)
				if out, err := download.CombinedOutput(); err != nil && os.Getenv("CI") != "true" {
					t.Skipf("the dependencies of %s cannot be had: %s", nested, out)
				}
			}
			if faults := compile(t, nested, files); faults != "" {
				t.Error(faults)
			}
		})
	}
}

func TestABrokenBlockIsFoundAtItsLine(t *testing.T) {
	text := "```go\npackage a\n```\n```text\nnot Go\n```\n```go continued\npackage a\n\nvar _ = missing\n```\n"
	if faults := compile(t, "", sources(parsePage("a.md", text))); !strings.Contains(faults, "line7.go:10:9: undefined: missing") {
		t.Errorf("got %q", faults)
	}
}
