package gen_test

import (
	"encoding/base64"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

func TestAnOutputThatLostItsHeaderHasARemedy(t *testing.T) {
	t.Parallel()
	dir := newModule(t, map[string]string{
		"empty/tools.go": adder, "empty/mcp_gen.go": "",
		"cut/tools.go": adder, "cut/mcp_gen.go": "// Code gener",
	})
	if got := report(generate(t, dir, "./..."), dir); strings.Count(got, "remove this file, and mcpgen will write it again") != 2 {
		t.Errorf("diagnostics = %s", got)
	}
}

func TestAnImportMissingFromGoModSaysToTidy(t *testing.T) {
	t.Parallel()
	dir := newModule(t, map[string]string{"tools.go": `package tools

import "example.org/absent/sdk"

//mcp:expose Get
type Client = sdk.Client

// F is a tool.
//
//mcp:tool
func F(q sdk.Query) {}
`})
	result := generate(t, dir)
	if got := report(result, dir); len(result.Diagnostics) != 1 || !strings.HasPrefix(got, "tools.go:3:8:") || !strings.Contains(got, "run go mod tidy") {
		t.Errorf("diagnostics = %s", got)
	}
}

func TestALargeSchemaIsAWarning(t *testing.T) {
	t.Parallel()
	source := "package tools\n\ntype Wide struct {\n"
	for i := range 400 {
		source += fmt.Sprintf("\tField%d string\n", i)
	}
	dir := newModule(t, map[string]string{"tools.go": source + `}

//mcp:tool description=Both
func Both(Wide) (w Wide) { return }

//mcp:tool description=Text output=false
func Text() (w Wide) { return }
`})
	result := generate(t, dir)
	mustWrite(t, result)
	got := report(result, dir)
	if len(result.Diagnostics) != 2 || !strings.Contains(got, `input schema of tool "both" is 15 KB`) || !strings.Contains(got, `output schema of tool "both" is 15 KB`) {
		t.Errorf("diagnostics = %s", got)
	}
}

func TestAnIconsFileIsEmbedded(t *testing.T) {
	t.Parallel()
	const png, svg = "\x89PNG\r\n\x1a\n\x00", "<svg>\n</svg>\n"
	dir := newModule(t, map[string]string{
		"art/a.png":     png,
		"art/b.svg":     "\uFEFF" + strings.ReplaceAll(svg, "\n", "\r\n"),
		"fine/tools.go": "package tools\n\n//mcp:tool description=F icon=../art/a.png darkicon=../art/b.svg\nfunc F() {}\n",
		"big/tools.go":  "package tools\n\n//mcp:tool description=F icon=a.png\nfunc F() {}\n",
		"big/a.png":     png + strings.Repeat(" ", 64<<10),
	})
	result := generate(t, dir, "./fine")
	mustWrite(t, result)
	for mime, data := range map[string]string{"image/png": png, "image/svg+xml": svg} {
		if want := "data:" + mime + ";base64," + base64.StdEncoding.EncodeToString([]byte(data)); !strings.Contains(string(result.Files[0].New), want) {
			t.Errorf("no %s in\n%s", want, result.Files[0].New)
		}
	}
	if got := report(generate(t, dir, "./big"), dir); !strings.Contains(got, "it is over 64 KiB") {
		t.Errorf("diagnostics = %s", got)
	}
}

func TestAParamMayAskForAnotherModulesEnum(t *testing.T) {
	t.Parallel()
	dir := newModule(t, map[string]string{
		"sdk/go.mod": "module example.org/sdk\n\ngo 1.26\n",
		"sdk/sdk.go": `package sdk

type Color string

const (
	Red  Color = "red"
	Blue Color = "blue"
)

type Brush struct{ Color *Color }

type Painter interface {
	// Fill fills.
	Fill(color Color)
	// Stroke strokes.
	Stroke(b Brush)
	// Erase erases.
	Erase(b Brush)
}
`,
	})
	goCommand(t, dir, "mod", "edit", "-require=example.org/sdk@v0.0.0", "-replace=example.org/sdk=./sdk")
	edit(t, dir, "tools.go", `package tools

import "example.org/sdk"

//mcp:expose Fill
//mcp:param color enum
//mcp:expose Stroke
//mcp:param Color enum
//mcp:expose Erase
type Painter = sdk.Painter
`)
	mustWrite(t, generate(t, dir))
	goCommand(t, dir, "vet", ".")
	if got := readText(t, filepath.Join(dir, "mcp_gen.go")); strings.Count(got, `"enum": ["red", "blue"]`) != 2 || !strings.Contains(got, `"Stroke strokes."`) {
		t.Errorf("want the enum in two tools of three, and the interface's comments:\n%s", got)
	}
}

func TestAnInterfacesResourceMayListByItsOwnMethod(t *testing.T) {
	dir, _ := generated(t, map[string]string{"tools.go": `package tools

type Pages interface {
	//mcp:resource uri=app://{name} list=All
	Page(name string) string
	All() []string
}
`})
	goCommand(t, dir, "vet", ".")
}

func TestAParamUnhidesAFieldAndKeepsItsHeader(t *testing.T) {
	t.Parallel()
	dir := newModule(t, map[string]string{"tools.go": `package tools

type Query struct {
	Page   int    ` + "`mcp:\"hidden\"`" + `
	Region string ` + "`jsonschema:\"header=Region\"`" + `
}

//mcp:expose Find description=Finds.
//mcp:param Page hidden=false
//mcp:param Region minLength=2
type Finder interface{ Find(Query) }
`})
	result := generate(t, dir)
	if warnings := report(result, dir); warnings != "" {
		t.Errorf("unexpected warnings:\n%s", warnings)
	}
	mustWrite(t, result)
	got := readText(t, filepath.Join(dir, "mcp_gen.go"))
	for _, want := range []string{`"required": ["Page", "Region"]`, `"x-mcp-header": "Region"`} {
		if !strings.Contains(got, want) {
			t.Errorf("no %s in\n%s", want, got)
		}
	}
}
