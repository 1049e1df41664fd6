package emit_test

import (
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/gen/internal/emit"
	"github.com/mcpgen/mcpgen/gen/internal/model"
)

// withTaken is a package with one tool that declares some names of its own.
func withTaken(names ...string) *model.Package {
	pkg := &model.Package{Name: "p", Register: true, Taken: map[string]bool{}, Tools: []*model.Tool{{
		Feature: model.Feature{Name: "ping"},
		Handler: &model.Handler{Func: model.Func{Name: "Ping", Context: true}, Args: &model.Type{Kind: model.Struct}},
	}}}
	for _, name := range names {
		pkg.Taken[name] = true
	}
	return pkg
}

func TestGeneratedNamesGiveWayToTheUsers(t *testing.T) {
	source, err := emit.File(withTaken("mcp", "ctx", "handlePing", "pingTool"))
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{`mcp2 "` + model.MCPPath, "Ping(ctx2)", "s.AddGeneratedTool(&pingTool2, handlePing2)"} {
		if !strings.Contains(string(source), want) {
			t.Errorf("no %s in\n%s", want, source)
		}
	}
}
