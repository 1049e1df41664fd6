package e2e

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"golang.org/x/mod/modfile"
)

func within(path, tree string) bool { return path == tree || strings.HasPrefix(path, tree+"/") }

// packages maps each package of the module to a list that "go list" gives.
func packages(t *testing.T, goos, list string) map[string][]string {
	cmd := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .`+list+` " "}}`, module+"/...")
	cmd.Env = append(os.Environ(), "GOOS="+goos)
	out, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	all := map[string][]string{}
	for line := range strings.Lines(strings.ReplaceAll(string(out), module+"/", "./")) {
		fields := strings.Fields(line)
		all[fields[0]] = fields[1:]
	}
	return all
}

func TestPackagesReachOnlyWhatTheyMay(t *testing.T) {
	optional := []string{"github.com/redis", "github.com/coreos", "github.com/sashabaranov", "github.com/philippgille"}
	forbidden := map[string][]string{
		"./runtime":             {"./gen", "./cmd"},
		"./runtime/mcp":         {"github.com", "golang.org", "net", "os/exec", "encoding/json"},
		"./runtime/mcpjson":     {"./runtime", "github.com", "golang.org", "net", "encoding/json"},
		"./runtime/mcphttp":     {"github.com", "golang.org", "os/exec"},
		"./runtime/mcpclient":   optional,
		"./examples/calculator": {"net", "encoding/json"},
	}
	for _, goos := range []string{"linux", "darwin", "windows"} {
		all := packages(t, goos, "Deps")
		for tree, others := range forbidden {
			seen := false
			for pkg, deps := range all {
				seen = seen || within(pkg, tree)
				for _, dep := range deps {
					// netip only parses addresses: it has none of net's weight.
					if within(pkg, tree) && dep != "net/netip" && slices.ContainsFunc(others, func(other string) bool { return within(dep, other) }) {
						t.Errorf("on %s, %s reaches %s", goos, pkg, dep)
					}
				}
			}
			if !seen {
				t.Errorf("there is no %s", tree)
			}
		}
	}
}

func TestDecoderImportsOnlyLeavesOfTheSharedRules(t *testing.T) {
	all := packages(t, "linux", "Imports")
	standard := func(pkg string) bool {
		root, _, _ := strings.Cut(pkg, "/")
		return !strings.Contains(root, ".")
	}
	for _, pkg := range all["./runtime/mcpjson"] {
		if standard(pkg) {
			continue
		}
		if !within(pkg, "./internal") {
			t.Errorf("mcpjson imports %s", pkg)
		}
		for _, dep := range all[pkg] {
			if !standard(dep) {
				t.Errorf("mcpjson imports %s, which imports %s", pkg, dep)
			}
		}
	}
}

func TestEachLibraryHasOneImporter(t *testing.T) {
	all := packages(t, "linux", "Imports")
	for library, importer := range map[string]string{
		"golang.org/x/tools/go/packages": "./gen/internal/load",
		"github.com/invopop/jsonschema":  "./gen/internal/schema",
		"github.com/dave/jennifer/jen":   "./gen/internal/emit",
		"github.com/spf13/pflag":         "./cmd",
	} {
		seen := false
		for pkg, imports := range all {
			if slices.Contains(imports, library) {
				if seen = true; !within(pkg, importer) {
					t.Errorf("%s imports %s", pkg, library)
				}
			}
		}
		if !seen {
			t.Errorf("nothing imports %s", library)
		}
	}
}

func TestRequestPathImportsNoReflection(t *testing.T) {
	for pkg, imports := range packages(t, "linux", "Imports") {
		onPath := slices.Contains([]string{"./runtime/mcp", "./runtime/mcpjson", "./runtime/mcphttp"}, pkg) || within(pkg, "./runtime/internal")
		if onPath && (slices.Contains(imports, "reflect") || slices.Contains(imports, "encoding/json")) {
			t.Errorf("%s imports %v", pkg, imports)
		}
	}
}

func TestModuleCanBeInstalledAndHasNoPeer(t *testing.T) {
	data, err := os.ReadFile("../../go.mod")
	if err != nil {
		t.Fatal(err)
	}
	file, err := modfile.Parse("go.mod", data, nil)
	if err != nil {
		t.Fatal(err)
	}
	if len(file.Replace) > 0 {
		t.Error("go.mod has a replace directive, which go install refuses")
	}
	for _, r := range file.Require {
		if within(r.Mod.Path, "github.com/modelcontextprotocol") || within(r.Mod.Path, "github.com/mark3labs") {
			t.Errorf("go.mod requires %s", r.Mod.Path)
		}
	}
}
