package survey

import (
	"cmp"
	"go/ast"
	"maps"
	"slices"

	"github.com/mcpgen/mcpgen/gen/internal/model"
	"github.com/mcpgen/mcpgen/gen/internal/source"
)

// A trace visits every declaration that its starting packages can reach by
// name, in the order of mention. Reaching a type reaches its methods.
type trace struct {
	program source.Program
	models  map[*source.Package]*model.Package
	starts  []*source.Package
	// unvisited holds the declarations of each package that has been entered.
	unvisited map[*source.Package]map[string][]declaration

	made       []*source.Package   // whose NewMCPServer is called
	registered []*source.Package   // whose features are added
	unknown    map[*ast.Ident]bool // names in calls that add features with no model
}

type declaration struct {
	node ast.Node
	file *ast.File
}

func follow(program source.Program, models map[*source.Package]*model.Package, starts ...*source.Package) *trace {
	t := &trace{
		program: program, models: models, starts: starts,
		unvisited: map[*source.Package]map[string][]declaration{}, unknown: map[*ast.Ident]bool{},
	}
	for _, pkg := range starts {
		m := models[pkg]
		if m != nil && m.Server != nil && pkg.Name != "main" {
			t.reach(pkg, "NewMCPServer")
		}
		t.reach(pkg, "main")
		if m != nil && m.Server != nil && m.Server.Wiring != nil {
			t.reachWiring(pkg, m.Server.Wiring)
		}
		for _, file := range pkg.Files {
			t.walk(pkg, declaration{file, file})
		}
		// A generated main, or the package's users, make these calls.
		switch {
		case m == nil:
		case m.Server != nil && t.made == nil:
			t.reach(pkg, "NewMCPServer")
		case m.Register:
			t.reach(pkg, "RegisterMCP")
		}
	}
	return t
}

// reachWiring visits what a generated main calls.
func (t *trace) reachWiring(pkg *source.Package, w *model.Wiring) {
	t.reach(pkg, "NewMCPServer")
	for _, call := range slices.Concat(w.Registrations, w.Providers, w.Setups) {
		if included := t.program.Own(call.Func.PkgPath); included != nil {
			t.reach(included, call.Func.Text)
		}
	}
}

// reach visits what a package declares under a name.
func (t *trace) reach(pkg *source.Package, name string) {
	if t.unvisited[pkg] == nil {
		t.enter(pkg)
	}
	if m := t.models[pkg]; m != nil {
		makes := name == "NewMCPServer" && m.Server != nil
		if makes && !slices.Contains(t.made, pkg) {
			t.made = append(t.made, pkg)
		}
		if (makes || name == "RegisterMCP") && !slices.Contains(t.registered, pkg) {
			t.registered = append(t.registered, pkg)
		}
	}
	declarations := t.unvisited[pkg][name]
	delete(t.unvisited[pkg], name)
	for _, d := range declarations {
		t.walk(pkg, d)
	}
}

// enter indexes a package, and visits what runs when it is imported.
func (t *trace) enter(pkg *source.Package) {
	index := map[string][]declaration{}
	t.unvisited[pkg] = index
	for _, file := range pkg.Files {
		add := func(name string, node ast.Node) { index[name] = append(index[name], declaration{node, file}) }
		ast.Inspect(file, func(n ast.Node) bool {
			switch n := n.(type) {
			case *ast.ImportSpec:
				if n.Name != nil && n.Name.Name == "_" {
					add("init", n)
				}
			case *ast.FuncDecl:
				add(cmp.Or(source.ReceiverName(n), n.Name.Name), n)
			case *ast.TypeSpec:
				add(n.Name.Name, n)
			case *ast.ValueSpec:
				for _, name := range n.Names {
					add(name.Name, n)
				}
			default:
				return true
			}
			return false
		})
	}
	t.reach(pkg, "init")
}

func (t *trace) walk(pkg *source.Package, d declaration) {
	imports, unqualified := maps.Collect(pkg.Imports(d.file)), source.Scopes(t.program, pkg, d.file, "")
	var visit func(ast.Node) bool
	visit = func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.ImportSpec:
			if dep := t.program.Own(n.Path.Value[1 : len(n.Path.Value)-1]); dep != nil {
				t.reach(dep, "init")
			}
		case *ast.CallExpr:
			t.call(n, imports)
			return true
		case *ast.Ident:
			for _, scope := range unqualified {
				t.reach(scope, n.Name)
			}
		case *ast.SelectorExpr:
			t.selector(n, imports)
			ast.Inspect(n.X, visit)
		default:
			return true
		}
		return false
	}
	ast.Inspect(d.node, visit)
}

func (t *trace) selector(n *ast.SelectorExpr, imports map[string]string) {
	qualifier, ok := n.X.(*ast.Ident)
	if !ok || imports[qualifier.Name] == "" {
		return
	}
	if dep := t.program.Own(imports[qualifier.Name]); dep != nil {
		t.reach(dep, n.Sel.Name)
	} else if n.Sel.Name == "RegisterMCP" || n.Sel.Name == "NewMCPServer" {
		t.unknown[n.Sel] = true
	}
}

// call notes a feature that is added by hand. Other types have methods of these
// names, but ours come with the runtime's import and never take a literal.
func (t *trace) call(n *ast.CallExpr, imports map[string]string) {
	method, ok := n.Fun.(*ast.SelectorExpr)
	if !ok || len(n.Args) != 2 || !slices.Contains([]string{"AddTool", "AddGeneratedTool", "AddResource", "AddPrompt"}, method.Sel.Name) {
		return
	}
	if _, literal := n.Args[0].(*ast.BasicLit); !literal && slices.Contains(slices.Collect(maps.Values(imports)), model.MCPPath) {
		t.unknown[method.Sel] = true
	}
}
