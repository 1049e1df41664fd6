package emit

import (
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/mcpgen/mcpgen/gen/internal/model"
	"github.com/mcpgen/mcpgen/gen/internal/schema"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// defineSettings declares the function that makes a configuration's fields flags
// and variables, and returns its name.
func (g *generator) defineSettings(c *model.Config, variable string) *jen.Statement {
	name := g.claim("define" + camel(variable))
	decl := jen.Commentf("%s has Main fill in %s, from flags and variables.", name, variable).Line().
		Func().Id(name).Params(jen.Id(variable).Op("*").Add(g.spell(c.Type)))
	g.declare(decl)
	var body block
	for _, s := range c.Settings {
		fields := g.setting(place{expr: jen.Id(variable), pointer: true, hint: camel(variable)}, s)
		body = append(body, g.qual(model.MainPath, "Define").Call(g.qual(model.MainPath, "Setting").Add(lines(fields...))))
	}
	decl.Block(body...)
	return jen.Id(name)
}

func (g *generator) setting(config place, s *model.Setting) (k keyed) {
	text := func(key, value string) {
		if value != "" {
			k.set(key, jen.Lit(value))
		}
	}
	text("Name", s.Name)
	text("Usage", usage(s))
	if s.Type.Deref().Kind == model.Duration {
		text("Placeholder", "duration")
	}
	if s.JSONType != "string" {
		text("Type", s.JSONType)
	}
	switch value := mcpjson.Raw(s.Default); {
	case s.Default == "" || value.Kind() == mcpjson.Null:
	case value.Kind() == mcpjson.String:
		unquoted, _ := value.Text()
		text("Default", unquoted)
	default:
		k.set("Default", verbatim(s.Default))
	}
	k.flag("Required", s.Required)
	k.flag("Secret", s.Secret)

	body, field := g.reach(config, &s.Field)
	body = append(body, g.decode(field, fieldUse(&s.Field))...)
	k.set("Decode", jen.Func().Params(g.local("d").Op("*").Add(g.json("Decoder"))).Block(body...))
	return k
}

// usage is a setting's line in --help, to which the runtime adds its default.
func usage(s *model.Setting) string {
	f := s.Field
	if f.Default = ""; s.Secret {
		f.Constraints.Enum = nil
	}
	return strings.Join(strings.Fields(schema.Describe(&f)), " ")
}
