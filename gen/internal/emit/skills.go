package emit

import (
	"reflect"

	"github.com/dave/jennifer/jen"

	"github.com/mcpgen/mcpgen/gen/internal/listing"
	"github.com/mcpgen/mcpgen/gen/internal/model"
)

// skills returns the call that adds the skills of one variable.
func (g *generator) skills(set *model.SkillSet) jen.Code {
	options := g.qual(model.SkillsPath, "Options").Values(g.fieldsOf(reflect.ValueOf(listing.Skills(set)))...)
	return g.mcp("Must").Call(g.qual(model.SkillsPath, "Add").Call(g.local("s"), jen.Id(set.Var), options))
}
