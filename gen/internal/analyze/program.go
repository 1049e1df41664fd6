// Package analyze turns Go declarations into the model, and finds every fault
// in them. The packages after it assume a sound model, and check nothing.
//
// It never stops at a fault: it reports it, puts something harmless in the
// model and goes on, so that one run shows them all.
package analyze

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/mcpgen/mcpgen/gen/internal/diag"
	"github.com/mcpgen/mcpgen/gen/internal/directive"
	"github.com/mcpgen/mcpgen/gen/internal/model"
	"github.com/mcpgen/mcpgen/gen/internal/source"
)

// A program holds what the packages of a run share.
type program struct {
	source.Program
	*diag.List

	parsed map[*ast.CommentGroup][]*directive.Directive
	enums  map[*types.TypeName][]enumValue
	// everyBuild says whether each file is free of build constraints.
	everyBuild map[*ast.File]bool
	unions     map[*types.TypeName][]variant
	// constants holds each package's constants by their type, in source order.
	constants map[*types.Package]map[*types.TypeName][]*types.Const
	// declared holds what each package declares, in source order.
	declared map[*types.Package][]types.Object
	extents  map[types.Type]extent
	// claims holds the names that each package puts on a server.
	claims map[*source.Package][]claim
	// parts holds what each package offers to a generated main, and includes the
	// packages that each such main registers.
	parts    map[*source.Package]*part
	includes map[*source.Package][]*source.Package
	// headers holds the user's header= tags, and whether a tool mirrors each.
	headers map[token.Pos]bool
	// exposedAt holds the places that stand for the source of an exposed method.
	exposedAt map[token.Pos]bool
	tools     []declaredTool
	// omitted says what to leave out, in the analysis for other builds. It is nil otherwise.
	omitted *builds
	// unresolved holds places where the type checker left no type.
	unresolved []token.Pos
}

// A Result is all that the analysis found.
type Result struct {
	// Models holds the model of each root that has something to generate. They
	// are not to be used if Diagnostics has a fault.
	Models map[*source.Package]*model.Package
	// Outputs holds the model of each file that a root should have, by name. A nil
	// one is for another build, and must be kept as it is.
	Outputs map[*source.Package]map[string]*model.Package
	// Excluded holds the roots whose directives are all in files that build
	// constraints exclude. Their output is another build's, and must be kept.
	Excluded    map[*source.Package]bool
	Diagnostics *diag.List
}

func newProgram(src source.Program) *program {
	return &program{
		Program: src, List: &diag.List{Fset: src.FileSet()},
		parsed:     map[*ast.CommentGroup][]*directive.Directive{},
		enums:      map[*types.TypeName][]enumValue{},
		unions:     map[*types.TypeName][]variant{},
		constants:  map[*types.Package]map[*types.TypeName][]*types.Const{},
		claims:     map[*source.Package][]claim{},
		parts:      map[*source.Package]*part{},
		includes:   map[*source.Package][]*source.Package{},
		everyBuild: map[*ast.File]bool{},
		declared:   map[*types.Package][]types.Object{},
		extents:    map[types.Type]extent{},
		headers:    map[token.Pos]bool{},
		exposedAt:  map[token.Pos]bool{},
	}
}

// Program analyses the roots of a program.
func Program(src source.Program) *Result {
	p := newProgram(src)
	result := &Result{Models: map[*source.Package]*model.Package{}, Excluded: map[*source.Package]bool{}, Diagnostics: p.List}
	undefined, endless := p.reportTypeErrors()
	if endless {
		return result
	}
	for _, pkg := range includedFirst(p.Roots()) {
		if hidden := p.checkOtherFiles(pkg); hidden && !pkg.Annotated {
			result.Excluded[pkg] = true
		}
		if pkg.Annotated {
			if m := newAnalyzer(p, pkg).run(); m != nil {
				result.Models[pkg] = m
			}
		}
	}
	p.checkServers(result.Models)
	for pos, mirrored := range p.headers {
		if !mirrored {
			p.Warnf(pos, "header has no effect here").Hint("it applies only to a tool's arguments")
		}
	}
	p.reportUndefined(undefined, result.Models)
	if !p.Failed() {
		p.warnLargeSchemas()
		result.Outputs = map[*source.Package]map[string]*model.Package{}
		for _, pkg := range p.Roots() {
			if pkg.Annotated {
				result.Outputs[pkg] = p.outputs(pkg, result.Models[pkg])
			}
		}
	}
	return result
}

// isOwn reports whether the user can edit an object's declaration.
func (p *program) isOwn(obj types.Object) bool {
	return obj.Pkg() != nil && p.Own(obj.Pkg().Path()) != nil
}

// directives returns the directives on an object, in any package.
func (p *program) directives(obj types.Object) []*directive.Directive {
	decl := p.Decl(obj)
	return slices.Concat(p.parse(decl.Doc, p.isOwn(obj)), p.parse(decl.Comment, p.isOwn(obj)))
}

// directive returns an object's directive of that name, or nil.
func (p *program) directive(obj types.Object, name string) *directive.Directive {
	for _, d := range p.directives(obj) {
		if d.Name == name {
			return d
		}
	}
	return nil
}

func (p *program) parse(group *ast.CommentGroup, report bool) []*directive.Directive {
	if group == nil {
		return nil
	}
	found, ok := p.parsed[group]
	if !ok {
		errorf := discard
		if report {
			errorf = p.Errorf
		}
		found = directive.Parse(group, errorf)
		p.parsed[group] = found
	}
	return found
}

// discard is the reporter for what the user cannot mend and need not know.
func discard(token.Pos, string, ...any) *diag.Diagnostic { return new(diag.Diagnostic) }
