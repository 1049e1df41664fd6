package analyze

import (
	"go/token"

	"github.com/mcpgen/mcpgen/gen/internal/model"
	"github.com/mcpgen/mcpgen/gen/internal/schema"
)

// largeSchema is the size in bytes from which a schema is worth a warning. That
// is about 2,500 tokens, in every list of tools.
const largeSchema = 10_000

// A declaredTool is a tool, and the place of its directive.
type declaredTool struct {
	*model.Tool
	pos token.Pos
}

// warnLargeSchemas needs models that are free of faults.
func (p *program) warnLargeSchemas() {
	for _, t := range p.tools {
		if size := len(schema.Input(t.Handler)); size >= largeSchema {
			p.Warnf(t.pos, "the input schema of tool %q is %d KB", t.Name, size/1000).
				Hint("a model reads it in every conversation; take a smaller type, with //mcp:convert in if need be")
		}
		if size := len(schema.Output(t.Handler)); size >= largeSchema {
			p.Warnf(t.pos, "the output schema of tool %q is %d KB", t.Name, size/1000).
				Hint("every list of tools carries it; send a summary with //mcp:convert out, or leave it out with output=false")
		}
	}
}
