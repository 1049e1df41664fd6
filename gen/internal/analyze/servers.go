package analyze

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"regexp"
	"slices"

	"github.com/mcpgen/mcpgen/gen/internal/model"
	"github.com/mcpgen/mcpgen/gen/internal/source"
	"github.com/mcpgen/mcpgen/internal/uritmpl"
)

// longestName is the most that hosts allow a server's and a tool's names to
// come to, once they have joined them with a prefix of their own.
const longestName = 60

// A claim is a name or URI that must be unique on a server.
type claim struct {
	claimKey
	name string
	pos  token.Pos
}

type claimKey struct{ kind, key string }

func (a *analyzer) claim(kind, name, key string, pos token.Pos) {
	a.claims[a.pkg] = append(a.claims[a.pkg], claim{claimKey{kind, key}, name, pos})
}

// checkServers checks the names of each package, and those of the packages that
// the source plainly registers on one server.
func (p *program) checkServers(models map[*source.Package]*model.Package) {
	for _, pkg := range p.Roots() {
		p.checkServer([]*source.Package{pkg}, models)
		if included := p.includes[pkg]; included != nil {
			p.checkServer(append([]*source.Package{pkg}, included...), models)
		}
		for _, file := range pkg.Files {
			finder := &serverFinder{p, pkg, file, models, map[string][]*source.Package{}}
			ast.Walk(finder, file)
		}
	}
}

func (p *program) checkServer(pkgs []*source.Package, models map[*source.Package]*model.Package) {
	p.checkAppURIs(pkgs, models[pkgs[0]])
	p.checkSkillURIs(pkgs, models)
	claimed := map[claimKey][]claim{}
	for _, pkg := range pkgs {
		for _, c := range p.claims[pkg] {
			earlier := claimed[c.claimKey]
			claimed[c.claimKey] = append(earlier, c)
			switch {
			case earlier == nil:
			case c.kind == "resource URI":
				p.reportSameURIs(c, earlier)
			case c.kind == "app":
				p.Errorf(c.pos, "there is already an app named %q, at %s", c.name, p.where(earlier[0].pos, c.pos)).Hint("give one another name with name=NAME")
			case c.kind == "skill":
				p.Errorf(c.pos, "there is already a skill named %q, from %s", c.name, p.where(earlier[0].pos, c.pos)).Hint("rename one, in its front matter and its folder")
			case c.kind != "resource" || len(pkgs) == 1:
				p.Errorf(c.pos, "there is already a %s named %q, at %s", c.kind, c.name, p.where(earlier[0].pos, c.pos)).Hint("give one another name with name=NAME")
			}
			if m := models[pkgs[0]]; m != nil && m.Server != nil && c.kind == "tool" && len(m.Server.Name)+len(c.name) > longestName {
				p.Warnf(c.pos, "the names of server %q and tool %q come to over %d characters", m.Server.Name, c.name, longestName).
					Hint("shorten one: some hosts join them, and drop a tool whose name is then too long")
			}
		}
	}
}

// pathVariable matches a plain variable whose name is not part of the URI.
var pathVariable = regexp.MustCompile(`\{([+#./]?)\w+\}`)

// reportSameURIs reports a resource that matches just the URIs that earlier ones do.
// If it differs from each in more than escapes alone, or plain variables' names
// alone, that is only a warning: such servers run, and earlier releases made them.
func (p *program) reportSameURIs(c claim, earlier []claim) {
	unnamed := func(uri string) string { return pathVariable.ReplaceAllString(uri, "{$1}") }
	for _, other := range earlier {
		if uritmpl.Normalize(other.name) == uritmpl.Normalize(c.name) || unnamed(other.name) == unnamed(c.name) {
			p.Errorf(c.pos, "uri %q is already served, at %s", c.name, p.where(other.pos, c.pos)).Hint("give each resource its own")
			return
		}
	}
	p.Warnf(c.pos, "uri %q matches the same URIs as the one at %s, so only one of them is ever read", c.name, p.where(earlier[0].pos, c.pos)).
		Hint("give each resource its own")
}

// A serverFinder follows calls of NewMCPServer and RegisterMCP through a block.
type serverFinder struct {
	*program
	pkg     *source.Package
	file    *ast.File
	models  map[*source.Package]*model.Package
	servers map[string][]*source.Package // by the expression for the server
}

func (f *serverFinder) Visit(n ast.Node) ast.Visitor {
	switch n := n.(type) {
	case *ast.BlockStmt, *ast.CaseClause, *ast.CommClause:
		// Two branches may well register rival packages.
		inner := *f
		inner.servers = maps.Clone(f.servers)
		return &inner
	case *ast.AssignStmt:
		if len(n.Lhs) == 1 && len(n.Rhs) == 1 {
			server := types.ExprString(n.Lhs[0])
			delete(f.servers, server)
			if pkg := f.callee(n.Rhs[0], newServerFunc); pkg != nil {
				f.servers[server] = []*source.Package{pkg}
			}
		}
	case *ast.CallExpr:
		if pkg := f.callee(n, registerFunc); pkg != nil && len(n.Args) > 0 {
			server := types.ExprString(n.Args[0])
			if !slices.Contains(f.servers[server], pkg) {
				f.servers[server] = append(slices.Clone(f.servers[server]), pkg)
				f.checkServer(f.servers[server], f.models)
			}
		}
	}
	return f
}

// callee returns the package whose function of that name expr calls, or nil.
func (f *serverFinder) callee(expr ast.Expr, name string) *source.Package {
	call, ok := expr.(*ast.CallExpr)
	if !ok {
		return nil
	}
	switch fun := call.Fun.(type) {
	case *ast.Ident:
		if fun.Name == name {
			return f.pkg
		}
	case *ast.SelectorExpr:
		if qualifier, ok := fun.X.(*ast.Ident); ok && fun.Sel.Name == name {
			if scopes := source.Scopes(f, f.pkg, f.file, qualifier.Name); scopes != nil {
				return scopes[0]
			}
		}
	}
	return nil
}
