package analyze

import (
	"go/ast"
	"go/build/constraint"
	"go/token"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/gen/internal/model"
	"github.com/mcpgen/mcpgen/gen/internal/source"
)

// A package whose directives are under different build constraints gets a whole
// output for each build that mcpgen is run for, such as mcp_gen.enterprise.go.
// Its mcp_gen.go serves all other builds, with the directives that they share.

// builds is how a package's directives depend on build constraints. It is found
// from syntax alone, so that every run agrees on it.
type builds struct {
	// conditions holds the constraints that have directives, by their names in a file's name.
	conditions map[string]constraint.Expr
	held       map[string]bool // the conditions that hold in this run
	shared     bool            // some directive is in every build
	// conditional holds the compiled files under one of the conditions.
	conditional []*ast.File
	// twins holds the declarations that another build has its own version of.
	twins []ast.Node
}

// outputs returns the model of each file to write in pkg, by name. A nil model
// is another build's output, which is left as it is. The model m may be nil.
func (p *program) outputs(pkg *source.Package, m *model.Package) map[string]*model.Package {
	outputs := map[string]*model.Package{}
	b := p.findBuilds(pkg)
	if len(b.conditions) == 0 || len(b.conditions) == 1 && !b.shared {
		if m != nil {
			outputs[model.FileName] = m
		}
		return outputs
	}

	covered := map[string]constraint.Expr{}
	for name, line := range pkg.BuildOutputs {
		held := map[string]bool{}
		for _, key := range strings.Split(name, ".") {
			if b.conditions[key] != nil {
				held[key] = true
			}
		}
		// One from before the conditions changed could overlap another, and must go.
		if own, expr := b.output(held); own == name && withLanguageVersion(expr).String() == line {
			outputs[name], covered[name] = nil, expr
		}
	}
	if len(b.held) > 0 {
		name, expr := b.output(b.held)
		delete(outputs, name)
		delete(covered, name)
		if m != nil {
			p.checkVacant(pkg, name)
			m.BuildConstraint = withLanguageVersion(expr).String()
			outputs[name], covered[name] = m, expr
		}
		m = p.sharedModel(pkg, b)
	}
	if m == nil {
		return outputs
	}
	var rest constraint.Expr
	for _, name := range slices.Sorted(maps.Keys(covered)) {
		rest = and(rest, not(covered[name]))
	}
	if rest != nil {
		m.BuildConstraint = withLanguageVersion(rest).String()
	}
	outputs[model.FileName] = m
	return outputs
}

// output returns the name and the constraint of the file for the builds in which
// just the given conditions hold.
func (b *builds) output(held map[string]bool) (name string, expr constraint.Expr) {
	for _, key := range slices.Sorted(maps.Keys(b.conditions)) {
		if held[key] {
			expr = and(expr, b.conditions[key])
		} else {
			expr = and(expr, not(b.conditions[key]))
		}
	}
	return model.BuildFileName(slices.Sorted(maps.Keys(held))), expr
}

// sharedModel analyses pkg again without its conditional declarations. It
// returns nil if the rest has nothing to generate, or cannot stand alone.
func (p *program) sharedModel(pkg *source.Package, b *builds) *model.Package {
	shared := newProgram(p.Program)
	shared.omitted, shared.parts = b, maps.Clone(p.parts)
	m := newAnalyzer(shared, pkg).run()
	for _, d := range shared.Sorted() {
		if !d.Warning {
			p.At(token.Position{Filename: d.File, Line: d.Line, Column: d.Column}, "other builds get no generated code, as in them "+d.Message).
				Hint("move this under the same build constraint as what it needs").Warning = true
			return nil
		}
	}
	return m
}

func (p *program) checkVacant(pkg *source.Package, name string) {
	for _, file := range slices.Concat(pkg.Files, pkg.Others) {
		if p.fileName(file) == name {
			p.Errorf(file.FileStart, "mcpgen did not write this file, and will not overwrite it").Hint("rename or remove it")
		}
	}
}

// omits reports whether what is at pos is left out. With no builds, nothing is.
func (b *builds) omits(pos token.Pos) bool {
	inFile := func(file *ast.File) bool { return file.Package < pos && pos <= file.FileEnd }
	return b != nil && slices.ContainsFunc(b.conditional, inFile) && !b.inTwin(pos)
}

func (b *builds) inTwin(pos token.Pos) bool {
	return slices.ContainsFunc(b.twins, func(n ast.Node) bool { return n.Pos() <= pos && pos < n.End() })
}

func (p *program) findBuilds(pkg *source.Package) *builds {
	b := &builds{conditions: map[string]constraint.Expr{}, held: map[string]bool{}}
	files := slices.Concat(pkg.Files, p.excludedFiles(pkg))
	declared, versions := make([]map[string]declaration, len(files)), map[string]int{}
	for i, file := range files {
		declared[i] = declarations(file)
		for name := range declared[i] {
			versions[name]++
		}
	}
	for i, file := range files {
		for name, decl := range declared[i] {
			if versions[name] > 1 {
				b.twins = append(b.twins, decl.syntax...)
			}
		}
		compiled, condition := i < len(pkg.Files), p.condition(file)
		for _, group := range file.Comments {
			switch {
			case len(p.parse(group, compiled)) == 0:
			case condition == nil || group.Pos() < file.Package || b.inTwin(group.Pos()):
				b.shared = b.shared || compiled
			default:
				key := conditionName(condition)
				if b.conditions[key] = condition; compiled {
					b.held[key] = true
				}
			}
		}
	}
	for _, file := range pkg.Files {
		if condition := p.condition(file); condition != nil && b.held[conditionName(condition)] {
			b.conditional = append(b.conditional, file)
		}
	}
	return b
}

// onlyReleases matches a constraint that every Go that we support satisfies alike.
var onlyReleases = regexp.MustCompile(`^go1\.\d+$`)

// condition returns the constraint of a file, with that of its name, or nil.
func (p *program) condition(file *ast.File) constraint.Expr {
	expr := buildLine(file)
	if expr != nil && onlyReleases.MatchString(expr.String()) {
		expr = nil
	}
	for _, tag := range impliedTags(p.fileName(file)) {
		expr = and(expr, &constraint.TagExpr{Tag: tag})
	}
	return expr
}

// Dots part the conditions in a file's name, and "_test" would end it wrongly.
var conditionWords = strings.NewReplacer("!", "not-", " && ", "-", " || ", "-or-", "(", "", ")", "", ".", "-", "_", "-")

func conditionName(expr constraint.Expr) string { return conditionWords.Replace(expr.String()) }

// and joins two constraints, of which the first may be nil.
func and(x, y constraint.Expr) constraint.Expr {
	if x == nil {
		return y
	}
	// A //go:build line must read as gofmt would write it.
	if y, ok := y.(*constraint.AndExpr); ok {
		return and(and(x, y.X), y.Y)
	}
	return &constraint.AndExpr{X: x, Y: y}
}

func not(x constraint.Expr) constraint.Expr {
	if x, ok := x.(*constraint.NotExpr); ok {
		return x.X
	}
	return &constraint.NotExpr{X: x}
}
