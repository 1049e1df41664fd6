// Package infer makes the model of a client from a manifest: a method for each
// feature, and Go types for its schemas.
//
// Types are first made for each place in each schema. Then those that are alike
// are found, and only then are they named, so that a definition which several
// tools repeat is declared once.
package infer

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpgen/mcpgen/gen/internal/manifest"
	"github.com/mcpgen/mcpgen/gen/internal/model"
	"github.com/mcpgen/mcpgen/gen/internal/schema"
	"github.com/mcpgen/mcpgen/internal/uritmpl"
)

// Client returns the model of a package of that name, whose other files declare
// the taken names. There is a warning for each place that is left as raw JSON.
func Client(m *manifest.Manifest, pkg string, taken map[string]bool) (c *model.Client, warnings []string) {
	b := &builder{
		client:  &model.Client{Package: pkg, Taken: taken, Server: m.Server.Name},
		methods: newScope("WithOptions"),
		wishes:  map[*model.Type]*wish{},
		shapes:  map[*schema.Schema]*shape{},
		known:   map[*schema.Schema]*model.Type{},
		open:    map[*model.Type]bool{},
	}
	for name := range taken {
		if method, ok := strings.CutPrefix(name, "Client."); ok {
			b.methods.used[method] = true
		}
	}
	for _, f := range sorted(m.Tools) {
		b.tool(f)
	}
	for _, f := range sorted(slices.Concat(m.Resources, m.Templates)) {
		b.resource(f)
	}
	for _, f := range sorted(m.Prompts) {
		b.prompt(f)
	}
	b.breakValueCycles()
	b.findAliases()
	b.markRecursive()
	b.nameTypes()
	return b.client, b.warnings
}

// sorted keeps the order of a server's lists out of the code. Of features that
// want one name, that with the plainest own name comes first.
func sorted(features []*manifest.Feature) []*manifest.Feature {
	names := make(map[*manifest.Feature]string, len(features))
	for _, f := range features {
		names[f] = camel(f.Name)
	}
	return slices.SortedFunc(slices.Values(features), func(a, b *manifest.Feature) int {
		return cmp.Or(cmp.Compare(names[a], names[b]), len(a.ID())-len(b.ID()), cmp.Compare(a.ID(), b.ID()))
	})
}

type builder struct {
	client   *model.Client
	warnings []string
	methods  *scope

	all    []*model.Type
	named  []*model.Type // those of all that are to be declared
	wishes map[*model.Type]*wish

	shapes map[*schema.Schema]*shape      // by body
	known  map[*schema.Schema]*model.Type // by body
	open   map[*model.Type]bool           // slices and maps whose element is being made
	// queue fills in structs and unions, so that only slices and maps nest calls.
	queue []func()
}

// A site is a place in the arguments or the result of one method.
type site struct {
	method   *model.Method
	subject  string // such as `tool "search"`
	isResult bool
	path     *manifest.Path
	name     string // for a type that is made here
	short    string // its name without those of the types around it
	prefix   string // of the names of its parts, if that is not its name
	depth    int    // of the slices and maps around it, up to a declared type
}

func (at site) String() string {
	whole := "the arguments"
	if at.isResult {
		whole = "the result"
	}
	if at.path == nil {
		return whole
	}
	return at.path.String() + " in " + whole
}

// isArguments reports whether the site is a method's arguments as a whole.
func (at site) isArguments() bool { return at.path == nil && !at.isResult }

// part returns the site of a field or a variant, whose type's name starts with prefix.
func (at site) part(path *manifest.Path, prefix, name, short string) site {
	at.path, at.name, at.short, at.prefix, at.depth = path, joinName(prefix, name), short, "", 0
	return at
}

func (b *builder) warnf(subject, format string, args ...any) {
	b.warnings = append(b.warnings, subject+": "+fmt.Sprintf(format, args...))
}

// method adds a method. It returns the sites of its arguments and its result.
func (b *builder) method(kind model.MethodKind, noun, goName, does string, f *manifest.Feature) (m *model.Method, args, result site) {
	m = &model.Method{GoName: b.methods.claim(exported(goName)), Kind: kind, Name: f.ID()}
	subject := noun + " " + strconv.Quote(f.ID())
	m.Doc = paragraphs(m.GoName+" "+does+" the "+subject+".", cmp.Or(f.Description, f.Title))
	if strings.HasPrefix(f.Description, m.GoName+" ") { // it was a Go comment before
		m.Doc = paragraphs(f.Description, "It "+does+" the "+subject+".")
	}
	b.client.Methods = append(b.client.Methods, m)
	return m, site{method: m, subject: subject, name: m.GoName + "Args", prefix: m.GoName},
		site{method: m, subject: subject, name: m.GoName + "Result", isResult: true}
}

func (b *builder) tool(f *manifest.Feature) {
	m, args, result := b.method(model.CallsTool, "tool", camel(f.Name), "calls", f)
	m.Args = b.arguments(f.Input, args)
	if f.Output == nil {
		return
	}
	body := schema.Body(f.Output)
	value := schema.Property(body, "result")
	if m.Wrapped = value != nil && body.Properties.Len() == 1 && schema.Required(body)["result"]; !m.Wrapped {
		m.Result = b.root(f.Output, result)
		return
	}
	if m.Result = b.root(value, result); b.isNullable(value) && !hasNil(m.Result) {
		m.Result = b.pointer(m.Result)
	}
}

func (b *builder) resource(f *manifest.Feature) {
	input := f.Input
	if f.URITemplate != "" {
		template, err := uritmpl.Parse(f.URITemplate)
		if err != nil {
			b.warnf("resource "+strconv.Quote(f.ID()), "it has no method, as %v", err)
			return
		}
		input = withVariables(input, template.Variables())
	}
	m, args, result := b.method(model.ReadsResource, "resource", "Read"+camel(cmp.Or(f.Name, f.ID())), "reads", f)
	m.Args = b.arguments(input, args)
	if f.Output != nil {
		m.Result = b.root(f.Output, result)
	}
}

// withVariables describes a template's variables. Those that typed, which may be
// nil, does not have are strings.
func withVariables(typed *schema.Schema, variables []uritmpl.Variable) *schema.Schema {
	s, known := schema.NewObject(), schema.Body(cmp.Or(typed, schema.NewObject()))
	required := schema.Required(known)
	for _, v := range variables {
		property := schema.Property(known, v.Name)
		if property == nil {
			property, required[v.Name] = &schema.Schema{Type: "string"}, !v.Named
			if v.List {
				property = &schema.Schema{Type: "array", Items: property}
			}
		}
		if s.Properties.Set(v.Name, property); required[v.Name] {
			s.Required = append(s.Required, v.Name)
		}
	}
	return s
}

func (b *builder) prompt(f *manifest.Feature) {
	m, args, _ := b.method(model.GetsPrompt, "prompt", strings.TrimSuffix(camel(f.Name), "Prompt")+"Prompt", "gets", f)
	input := f.Input
	if input == nil {
		input = schema.NewObject()
		for _, a := range f.Arguments {
			if input.Properties.Set(a.Name, &schema.Schema{Type: "string", Title: a.Title, Description: a.Description}); a.Required {
				input.Required = append(input.Required, a.Name)
			}
		}
	}
	m.Args = b.arguments(input, args)
}

// arguments returns the type of a method's arguments, or nil if it has none.
func (b *builder) arguments(s *schema.Schema, at site) *model.Type {
	if s == nil {
		return nil
	}
	body := schema.Body(s)
	if body.Properties.Len() == 0 && body.AnyOf == nil && schema.MapValues(body) == nil && len(body.Required) == 0 &&
		body.Extras["patternProperties"] == nil && schema.Unreadable(body) == "" {
		return nil
	}
	return b.root(s, at)
}

// root returns the type of a whole schema, with all its parts filled in.
func (b *builder) root(s *schema.Schema, at site) *model.Type {
	t := b.typeOf(s, at)
	for i := 0; i < len(b.queue); i++ {
		b.queue[i]()
	}
	b.queue = nil
	return t
}
