package listing

import (
	"github.com/mcpgen/mcpgen/gen/internal/model"
	"github.com/mcpgen/mcpgen/runtime/mcpskills"
)

// Skills returns the options of mcpskills.Add.
func Skills(set *model.SkillSet) mcpskills.Options {
	return mcpskills.Options{Toolset: set.Toolset, Scopes: set.Scopes}
}
