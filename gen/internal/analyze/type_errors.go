package analyze

import (
	"go/ast"
	"regexp"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/gen/internal/model"
	"github.com/mcpgen/mcpgen/gen/internal/source"
)

var (
	undefinedName = regexp.MustCompile(`^undefined: (?:([\pL\pN_]+)\.)?([\pL\pN_]+)`)
	// missingImport matches what the go command says of a module that is not required.
	missingImport = regexp.MustCompile(`^could not import (\S+) \((?:no required module provides|cannot find module providing|missing go.sum entry|module \S+ provides package \S+ and is replaced but not required)`)
	// followsUndefined matches an error that an undefined name leads to, as in
	// must(AskProfile(...)).
	followsUndefined = regexp.MustCompile(`\b(invalid|unknown) type\b`)
)

// An undefinedUse is the use of a name that a package does not declare yet.
type undefinedUse struct {
	source.TypeError
	name string
	// scopes are the packages that could declare it: the one that the use names
	// or is in, and then any that its file imports with a dot.
	scopes []*source.Package
}

// reportTypeErrors reports the type checker's errors, but for the undefined
// names, which generated code may be about to declare. If endless is true, a
// generic type expands for ever, and so would a walk over it.
func (p *program) reportTypeErrors() (undefined []undefinedUse, endless bool) {
	for _, err := range p.TypeErrors() {
		isSecondHalf := strings.HasPrefix(err.Message, "\t")
		if isSecondHalf || len(undefined) > 0 && followsUndefined.MatchString(err.Message) {
			continue
		}
		endless = endless || strings.HasPrefix(err.Message, "instantiation cycle")
		if m := undefinedName.FindStringSubmatch(err.Message); m != nil {
			files := err.Package.Files
			i := slices.IndexFunc(files, func(f *ast.File) bool { return f.FileStart <= err.Pos && err.Pos <= f.FileEnd })
			if scopes := source.Scopes(p, err.Package, files[max(i, 0)], m[1]); scopes != nil {
				undefined = append(undefined, undefinedUse{err, m[2], scopes})
				continue
			}
		}
		if m := missingImport.FindStringSubmatch(err.Message); m != nil {
			p.Errorf(err.Pos, "go.mod and go.sum do not provide package %s", m[1]).Hint("run go mod tidy; if that fails, check the import's path")
			continue
		}
		p.Errorf(err.Pos, "%s", err.Message)
	}
	return undefined, endless
}

// reportUndefined reports the undefined names that no generated file will declare.
func (p *program) reportUndefined(undefined []undefinedUse, models map[*source.Package]*model.Package) {
	faulty := p.Failed()
	for _, u := range undefined {
		willDeclare := func(pkg *source.Package) bool {
			if m := models[pkg]; m != nil && slices.Contains(declaredNames(m), u.name) {
				return true
			}
			// It may once a directive is mended, or when that package is generated.
			return generatedName.MatchString(u.name) && pkg.Annotated && (faulty || !slices.Contains(p.Roots(), pkg))
		}
		switch {
		case slices.ContainsFunc(u.scopes, willDeclare):
		case u.name == newServerFunc:
			p.Errorf(u.Pos, "%s", u.Message).Hint("write //mcp:server above the clause \"package %s\" to generate it", u.scopes[0].Name)
		case u.name == registerFunc:
			p.Errorf(u.Pos, "%s", u.Message).Hint("it is generated only in a package that has a tool, a resource or a prompt")
		default:
			p.Errorf(u.Pos, "%s", u.Message)
		}
	}
	// With no type error to explain it, a missing type is one of C's.
	if !p.Failed() {
		for _, pos := range p.unresolved {
			p.Errorf(pos, "this type comes from C, and has no JSON form").Hint("use a Go type here")
		}
	}
}
