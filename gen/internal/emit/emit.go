// Package emit writes the Go file for a model: the registration of each feature,
// and one decoder and one encoder for each type that needs them.
//
// A new use of one of Go's predeclared names, such as len, must be added to
// [model.Package.Predeclared], by which the analysis finds that a package hides it.
package emit

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/mcpgen/mcpgen/gen/internal/model"
)

// File returns the formatted source of a package's generated file. The model
// must be free of faults; an error is then a bug in mcpgen.
func File(pkg *model.Package) ([]byte, error) {
	g := newGenerator(pkg)
	g.declare(
		jen.Comment("This fails to compile if the runtime is too old for this file.").Line().
			Const().Id("_").Op("=").Add(g.json("SupportsGeneratedV2")))
	g.server()
	for _, form := range pkg.Forms {
		g.form(form)
	}

	f := jen.NewFile(pkg.Name)
	header := model.Header
	if pkg.BuildConstraint != "" {
		header += "\n\n//go:build " + pkg.BuildConstraint
	}
	f.HeaderComment(header)
	return g.render(f)
}

// render writes the codecs that are pending, and then the whole file.
func (g *generator) render(f *jen.File) ([]byte, error) {
	// Writing one codec asks for those of the types within it.
	for i := 0; i < len(g.pending); i++ {
		g.pending[i]()
	}
	f.Add(g.importBlock())
	return formatFile(f, g.decls)
}

type generator struct {
	pkg    *model.Package
	client *model.Client // nil for a server
	names

	decls   []jen.Code
	pending []func()

	shared    map[sharedKey]string
	generics  map[string]string // by the name wanted
	receivers map[*model.Receiver]string
	textArgs  map[*model.Type]bool // the arguments of prompts and resources

	defaultCounts     map[*model.Field]int
	fieldOrders       map[reflect.Type][]reflect.StructField
	setsOptionalCodec bool
}

// A sharedKey identifies a declaration that serves every use of a type.
type sharedKey struct {
	typ  *model.Type
	role string
}

func newGenerator(pkg *model.Package) *generator {
	g := &generator{
		pkg:       pkg,
		names:     newNames(pkg),
		shared:    map[sharedKey]string{},
		generics:  map[string]string{},
		receivers: map[*model.Receiver]string{},
		textArgs:  map[*model.Type]bool{},

		defaultCounts: map[*model.Field]int{},
		fieldOrders:   map[reflect.Type][]reflect.StructField{},
	}
	for _, r := range pkg.Receivers {
		g.receivers[r] = g.claim(lowerFirst(r.Name))
	}
	for _, p := range pkg.Prompts {
		g.textArgs[p.Handler.Args] = true
	}
	for _, r := range pkg.Resources {
		if r.Handler != nil {
			g.textArgs[r.Handler.Args] = true
		}
	}
	return g
}

func (g *generator) declare(decl jen.Code) { g.decls = append(g.decls, decl) }

// share names a type's declaration for a role such as "decode%s", and has write
// declare it once, later. The hint names a type that has no name of its own.
func (g *generator) share(t *model.Type, role, hint string, write func(name string)) *jen.Statement {
	key := sharedKey{t, role}
	name, ok := g.shared[key]
	if !ok {
		name = g.claim(lowerFirst(fmt.Sprintf(role, cmp.Or(g.title(t), hint))))
		g.shared[key] = name
		g.pending = append(g.pending, func() { write(name) })
	}
	return jen.Id(name)
}

// importBlock lists the standard library first, as goimports would.
func (g *generator) importBlock() jen.Code {
	var std, others []jen.Code
	for _, path := range slices.Sorted(maps.Keys(g.imports)) {
		spec := jen.Lit(path)
		if name := g.imports[path]; name != path[strings.LastIndex(path, "/")+1:] {
			spec = jen.Id(name).Lit(path)
		}
		if first, _, _ := strings.Cut(path, "/"); strings.Contains(first, ".") {
			others = append(others, spec)
		} else {
			std = append(std, spec)
		}
	}
	if len(std) > 0 {
		others[0] = jen.Line().Add(others[0])
	}
	return jen.Id("import").Defs(append(std, others...)...)
}
