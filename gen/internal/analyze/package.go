package analyze

import (
	"cmp"
	"fmt"
	"go/constant"
	"go/token"
	"go/types"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/gen/internal/directive"
	"github.com/mcpgen/mcpgen/gen/internal/model"
	"github.com/mcpgen/mcpgen/gen/internal/source"
	"github.com/mcpgen/mcpgen/internal/names"
)

const (
	registerFunc  = "RegisterMCP"
	newServerFunc = "NewMCPServer"
)

// generatedName matches the names that generated code declares for users.
var generatedName = regexp.MustCompile(`^(` + registerFunc + `|` + newServerFunc + `|[Aa]sk\p{Lu}.*)$`)

func declaredNames(m *model.Package) []string {
	var names []string
	if m.Register {
		names = append(names, registerFunc)
	}
	if m.Server != nil {
		names = append(names, newServerFunc)
		if m.Server.Main {
			names = append(names, "main")
		}
	}
	for _, form := range m.Forms {
		names = append(names, form.Func)
	}
	return names
}

// An analyzer builds the model of one package.
type analyzer struct {
	*program
	pkg *source.Package
	out *model.Package

	defaults         *directive.Directive // the package's //mcp:defaults, or nil
	tagKey           string               // the tags=KEY of the tool that is being read, or ""
	decoded, encoded *typeBuilder
	fields           map[*model.Field]fieldSource
	receivers        map[string]*model.Receiver
	// importedAliases holds the exported aliases of the package's imports, by the
	// defined type that each stands for. It is filled when first needed.
	importedAliases map[*types.TypeName][]*types.TypeName
	// oddNames holds the user's nested properties whose names not every host takes.
	oddNames map[*model.Field]bool
}

func newAnalyzer(p *program, pkg *source.Package) *analyzer {
	a := &analyzer{
		program: p, pkg: pkg,
		out:       &model.Package{Path: pkg.Path, Name: pkg.Name},
		fields:    map[*model.Field]fieldSource{},
		oddNames:  map[*model.Field]bool{},
		receivers: map[string]*model.Receiver{},
	}
	a.decoded, a.encoded = newTypeBuilder(a, true), newTypeBuilder(a, false)
	return a
}

// run returns the model, or nil if the package has nothing to generate.
func (a *analyzer) run() *model.Package {
	server, marks := a.placeDirectives()
	a.readConversions(marks)
	a.apps(marks)
	var completers, instructions []mark
	for _, m := range marks {
		switch m.Name {
		case "tool":
			a.tool(a.exposeIfAbstract(m))
		case "expose":
			a.expose(m)
		case "resource":
			a.resource(m)
		case "prompt":
			a.prompt(m)
		case "skills":
			a.skills(m)
		case "form":
			a.form(m)
		case "enum":
			a.checkEnum(m)
		case "union":
			a.variants(m.obj.(*types.TypeName))
		case "value":
			a.checkValue(m, marks)
		case "complete":
			completers = append(completers, m)
		case "instructions":
			instructions = append(instructions, m)
		}
	}
	a.completers(completers)
	a.assemble(server, a.readPart(marks), instructions)
	markRecursive(slices.Concat(a.decoded.all, a.encoded.all))
	for _, b := range []*typeBuilder{a.decoded, a.encoded} {
		b.checkNesting()
		b.checkHidden()
		b.warnUnusedConversions()
	}
	for f := range a.oddNames {
		a.Warnf(a.fields[f].pos, "some hosts refuse a property named %q", f.Name).Hint(propertyRule)
	}

	out := a.out
	if !out.Register && len(out.Forms) == 0 {
		return nil
	}

	out.Taken = a.takenNames()
	out.BuildConstraint = a.buildConstraint(marks)
	for _, name := range declaredNames(out) {
		if obj := a.pkg.Types.Scope().Lookup(name); obj != nil {
			a.Errorf(obj.Pos(), "%s is also declared by the generated code", name).Hint("rename this one")
		}
	}
	a.checkPredeclared()
	if a.pkg.Occupied {
		a.At(token.Position{Filename: a.pkg.OutputPath(), Line: 1, Column: 1}, "mcpgen did not write this file, and will not overwrite it").
			Hint("rename or remove it")
	}
	return out
}

// assemble decides what puts the features on a server: RegisterMCP, NewMCPServer
// and main. The directive may be nil.
func (a *analyzer) assemble(server *directive.Directive, own *part, instructions []mark) {
	out := a.out
	slices.SortFunc(out.Receivers, func(x, y *model.Receiver) int {
		return cmp.Or(strings.Compare(strings.ToLower(x.Name), strings.ToLower(y.Name)), strings.Compare(x.Name, y.Name))
	})
	out.Register = server != nil || out.HasFeatures()
	if server != nil || out.Name == "main" && (out.Register || len(instructions)+len(own.marks) > 0) {
		out.Register = true
		a.server(server)
	}
	a.instructions(instructions)
	a.wire(server, own)
}

// server fills in the server from its directive, which may be nil.
func (a *analyzer) server(d *directive.Directive) {
	var opts directive.Options
	if d != nil {
		opts = d.Options
	}
	s := &model.Server{
		Name:    cmp.Or(opts.Value("name"), filepath.Base(a.pkg.Dir)),
		Version: opts.Value("version"),
		Title:   opts.Value("title"),
		Icons:   a.icons(opts),
		Strict:  opts.Flag("strict"),
		Schemas: opts.Value("schemas"),
		Ignore:  a.list(opts.Get("ignore"), func(name string) bool { return name != "" }, "separate the arguments' names with commas"),
		HTTP:    opts.Flag("http"),
		Main:    a.pkg.Name == "main" && !a.hasMain(),
	}
	a.out.Server = s
	if o := opts.Get("schemas"); o != nil && !slices.Contains(names.SchemaProfiles, o.Value) {
		a.Errorf(o.ValuePos, "unknown schema profile %q", o.Value).Respell(o.Value, "the profiles are", names.SchemaProfiles)
	}
	if s.HTTP && !s.Main {
		a.Warnf(opts.Get("http").Pos, "http has no effect, since mcpgen does not write this package's main").
			Hint("remove it, and call mcphttp.Main(%s(...), nil) from your own main", newServerFunc)
	}
}

func (a *analyzer) instructions(marks []mark) {
	for i, m := range marks {
		isString, _, named := textOrBytes(m.obj.Type())
		switch {
		case i > 0:
			a.Errorf(m.Pos, "the server already has instructions, at %s", a.where(marks[0].Pos, m.Pos)).Hint("join the two")
		case !isString:
			a.Errorf(m.Pos, "%s is not a string", m.obj.Name()).Hint("//mcp:instructions belongs above a string constant or variable")
		case a.out.Server == nil:
			a.Errorf(m.Pos, "package %s has no server to give instructions to", a.pkg.Name).
				Hint("move this to package main, or write //mcp:server above the package clause")
		default:
			s := a.out.Server
			s.Instructions, s.InstructionsNamed = m.obj.Name(), named
			if c, ok := m.obj.(*types.Const); ok && c.Val().Kind() == constant.String {
				s.InstructionsText = constant.StringVal(c.Val())
			}
		}
	}
}

// textOrBytes reports whether t is a string or a []byte, or defined as one.
func textOrBytes(t types.Type) (isString, isBytes, named bool) {
	_, named = types.Unalias(t).(*types.Named)
	basic, ok := t.Underlying().(*types.Basic)
	isString = ok && basic.Info()&types.IsString != 0
	return isString, types.Identical(t.Underlying(), byteSlice), named
}

// where names a position briefly, for a message that is reported at from.
func (p *program) where(pos, from token.Pos) string {
	at := p.Fset.PositionFor(pos, false)
	name, err := filepath.Rel(filepath.Dir(p.Fset.PositionFor(from, false).Filename), at.Filename)
	if err != nil {
		name = at.Filename
	}
	return fmt.Sprintf("%s:%d", filepath.ToSlash(name), at.Line)
}
