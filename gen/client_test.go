package gen_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/gen"
)

const clientDir = "../testdata/client"

func writeClient(t *testing.T, manifest []byte, dir string) *gen.Result {
	t.Helper()
	m, err := gen.ParseManifest(manifest)
	if err != nil {
		t.Fatal(err)
	}
	result, err := m.Client(dir)
	if err != nil {
		t.Fatal(err)
	}
	mustWrite(t, result)
	return result
}

func TestGoldenClientCallsAServer(t *testing.T) {
	t.Parallel()
	dir := newModule(t, map[string]string{"zoo/calls_test.go": readText(t, filepath.Join(clientDir, "calls_test.go"))})
	result := writeClient(t, []byte(readText(t, filepath.Join(clientDir, "manifest.json"))), filepath.Join(dir, "zoo"))
	var warnings strings.Builder
	for _, d := range result.Diagnostics {
		fmt.Fprintln(&warnings, d.Message)
	}
	compareGolden(t, filepath.Join(clientDir, "warnings.txt"), warnings.String())
	compareGolden(t, filepath.Join(clientDir, "mcp_client_gen.go.golden"), string(result.Files[0].New))
	goCommand(t, dir, "test", "./zoo")
}

// awkward is text that could end a comment or a string, or clash as a name.
var awkward = []string{
	"", "a", "A", "a_b", "a-b", "aB", "id", "type", "result", "client", "new", "with_options", "unknown_variant", "args", "items",
	"1", "_", "-", "日本", "İ", "ǆ", "a,b", "../x", "`", `"`, `\`, "*/ x /*", "\x00", "\ufeff", "\u202e", "\u2028", "%s", "An Item is", "A Client is",
	"x\n//go:generate false", "x\r//go:embed y", "+build x", "x\n\n+build y", "go:build x", "mcp:tool", "x\nline a.go:1", "\n}\nfunc init() {}",
	"x\n - a\n\tb\n1. c\n# D\n\n[e]: f", "''a``",
}

type object = map[string]any

// A schemas makes random schemas of every form.
type schemas struct{ *rand.Rand }

func (r schemas) text() string { return awkward[r.IntN(len(awkward))] }

func (r schemas) object(depth int) object {
	properties, required := object{}, []string{}
	for range r.IntN(4) {
		name := r.text()
		if properties[name] = r.any(depth + 1); r.IntN(2) == 0 {
			required = append(required, name)
		}
	}
	return object{"type": "object", "properties": properties, "required": required, "description": r.text(), "title": r.text()}
}

func (r schemas) any(depth int) object {
	scalar := func() string {
		return []string{"string", "integer", "number", "boolean", "null", "array", "object"}[r.IntN(7)]
	}
	switch r.IntN(max(14-3*depth, 6)) {
	case 0:
		return object{"type": scalar(), "description": r.text(), "default": r.text(), "format": []string{"date-time", "byte", "uint64", r.text()}[r.IntN(4)]}
	case 1:
		return object{"type": []string{scalar(), scalar()}}
	case 2:
		return object{"enum": []any{r.text(), r.text(), []any{r.text(), nil, 1}[r.IntN(3)]}}
	case 3:
		return object{"enum": []string{"on", "off"}, "pattern": r.text()}
	case 4, 5:
		return object{"$ref": []string{"#", "#/$defs/a", "#/$defs/A", "#/$defs/client"}[r.IntN(4)]}
	case 6:
		return object{"type": "array", "items": r.any(depth + 1)}
	case 7:
		return object{"type": "object", "additionalProperties": r.any(depth + 1)}
	case 8:
		a, b := r.object(depth+1), r.object(depth+1)
		tag := r.text()
		a["properties"].(object)[tag], b["properties"].(object)[tag] = object{"const": r.text()}, object{"const": r.text()}
		return object{"oneOf": []object{a, b}}
	case 9, 10:
		return object{[]string{"anyOf", "anyOf", "allOf"}[r.IntN(3)]: []object{r.any(depth + 1), r.any(depth + 1)}}
	}
	return r.object(depth)
}

func (r schemas) root() object {
	s := r.object(0)
	if r.IntN(4) == 0 {
		s = r.any(0)
	}
	s["$defs"] = object{"a": r.any(0), "A": r.any(0), "client": r.any(0)}
	return s
}

func TestAnyServersClientCompilesAndItsTextStaysText(t *testing.T) {
	t.Parallel()
	dir := newModule(t, nil)
	for seed := range uint64(3) {
		r := schemas{rand.New(rand.NewPCG(seed, 1))}
		var tools, resources, prompts []object
		for _, name := range awkward[1:] {
			tools = append(tools, object{"name": name, "description": r.text(), "inputSchema": r.root(), "outputSchema": r.root()})
			resources = append(resources, object{"uri": name, "name": r.text(), "title": r.text()})
			prompts = append(prompts, object{"name": name, "arguments": []object{{"name": r.text(), "description": r.text()}, {"name": r.text()}}})
		}
		manifest, _ := json.Marshal(object{
			"manifestVersion": 1, "running": true, "server": object{"name": r.text()}, "tools": tools, "resources": resources, "prompts": prompts,
		})
		target := filepath.Join(dir, fmt.Sprint("client", seed))
		code := writeClient(t, manifest, target).Files[0].New
		if entries, _ := os.ReadDir(target); len(entries) != 1 {
			t.Errorf("seed %d: the folder holds %v", seed, entries)
		}
		if again := writeClient(t, manifest, target); again.Files[0].Stale() {
			t.Errorf("seed %d: a second run gave other code", seed)
		}
		if formatted, _ := format.Source(code); !bytes.Equal(formatted, code) {
			t.Errorf("seed %d: gofmt would change the code", seed)
		}
		checkNothingEscaped(t, code)
	}
	goCommand(t, dir, "vet", "./...")
}

func checkNothingEscaped(t *testing.T, code []byte) {
	file, err := parser.ParseFile(token.NewFileSet(), "", code, parser.ParseComments)
	if err != nil {
		t.Fatal(err)
	}
	for _, group := range file.Comments {
		for _, c := range group.List {
			if c.Text != "//" && !strings.HasPrefix(c.Text, "// ") && !strings.HasPrefix(c.Text, "//\t") {
				t.Errorf("a comment could be a directive: %s", c.Text)
			}
		}
	}
	for _, decl := range file.Decls {
		if f, ok := decl.(*ast.FuncDecl); ok && f.Name.Name == "init" {
			t.Error("a server's text became a function")
		}
	}
}

func TestClientLeavesTheUsersDeclarationsAlone(t *testing.T) {
	t.Parallel()
	dir := newModule(t, map[string]string{
		"my-api/own.go": "package api\n\nvar c, d, mcp, context, Animal, FindAnimalsArgs int\n\nfunc (*Client) Count() {}\n",
		"my-api/run.go": "//go:build ignore\n\npackage main\n\nfunc New() {}\n",
	})
	writeClient(t, []byte(readText(t, filepath.Join(clientDir, "manifest.json"))), filepath.Join(dir, "my-api"))
	goCommand(t, dir, "vet", "./my-api")
}
