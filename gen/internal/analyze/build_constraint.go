package analyze

import (
	"go/ast"
	"go/build"
	"go/build/constraint"
	"go/types"
	"go/version"
	"io"
	"maps"
	"slices"
	"strings"
)

// languageVersion is the Go that generated code is written in.
const languageVersion = "go1.26"

// buildConstraint returns the condition under which all that generated code
// refers to exists.
func (a *analyzer) buildConstraint(marks []mark) string {
	elsewhere := declarations(a.excludedFiles(a.pkg)...)
	terms := map[string]constraint.Expr{}
	seen := map[*ast.File]bool{}
	for _, m := range marks {
		name := m.obj.Name()
		if recv := receiverOf(m.obj); recv != nil && types.IsInterface(recv) {
			name = recv.Obj().Name()
		} else if recv != nil {
			name = recv.Obj().Name() + "." + name
		}
		if _, twin := elsewhere[name]; twin || seen[m.file] {
			continue
		}
		seen[m.file] = true
		if line := buildLine(m.file); line != nil {
			terms[line.String()] = line
		}
		for _, tag := range impliedTags(a.fileName(m.file)) {
			terms[tag] = &constraint.TagExpr{Tag: tag}
		}
	}
	if len(terms) == 0 {
		return ""
	}
	keys := slices.Sorted(maps.Keys(terms))
	all := terms[keys[0]]
	for _, key := range keys[1:] {
		all = &constraint.AndExpr{X: all, Y: terms[key]}
	}
	return withLanguageVersion(all).String()
}

// withLanguageVersion keeps a constraint that names an old release from setting
// the file's language version to that.
func withLanguageVersion(expr constraint.Expr) constraint.Expr {
	if v := constraint.GoVersion(expr); v != "" && version.Compare(v, languageVersion) < 0 {
		return and(expr, &constraint.TagExpr{Tag: languageVersion})
	}
	return expr
}

// isInEveryBuild reports whether obj is declared whatever the platform and tags.
func (p *program) isInEveryBuild(obj types.Object) bool {
	file := p.Decl(obj).File
	free, known := p.everyBuild[file]
	if !known && file != nil {
		usesC := slices.ContainsFunc(file.Imports, func(spec *ast.ImportSpec) bool { return spec.Path.Value == `"C"` })
		free = !usesC && buildLine(file) == nil && len(impliedTags(p.fileName(file))) == 0
		p.everyBuild[file] = free
	}
	return free
}

func buildLine(file *ast.File) constraint.Expr {
	for _, group := range file.Comments {
		for _, c := range group.List {
			if c.Pos() < file.Package && constraint.IsGoBuild(c.Text) {
				expr, _ := constraint.Parse(c.Text) // the go command has accepted it
				return expr
			}
		}
	}
	return nil
}

// impliedTags returns the platform that a name such as tools_linux.go stands for.
func impliedTags(name string) []string {
	// Only go/build knows which words are platforms, so ask it about a platform
	// that has just the given ones.
	matches := func(tags ...string) bool {
		nowhere := build.Context{BuildTags: tags, OpenFile: func(string) (io.ReadCloser, error) {
			return io.NopCloser(strings.NewReader("package p")), nil
		}}
		ok, _ := nowhere.MatchFile("", name)
		return ok
	}
	stem, _, _ := strings.Cut(name, ".")
	words := strings.Split(stem, "_")
	for n := range min(3, len(words)) {
		if tags := words[len(words)-n:]; matches(tags...) {
			return tags
		}
	}
	return nil
}
