package mcpagent

import (
	"slices"

	"github.com/mcpgen/mcpgen/internal/rawschema"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// maxRewordedDepth is how deep in a schema arrays are mended. Each level copies
// all that is below it, so what lies deeper is passed on as it is.
const maxRewordedDepth = 16

func quote(text string) string { return string(rawschema.String(text)) }

// parameters returns a whole input schema, reworded only where OpenAI would
// refuse the request, and with it every other tool.
func parameters(schema mcpjson.Raw) mcpjson.Raw {
	root := rawschema.Open(schema)
	root.FlattenRoot()
	return withItems(root.Raw(), maxRewordedDepth)
}

// withItems gives each array in a schema the "items" that OpenAI insists on.
func withItems(schema mcpjson.Raw, depth int) mcpjson.Raw {
	if depth == 0 || schema.Kind() != mcpjson.Object {
		return schema
	}
	o := rawschema.Open(schema)
	o.Rewrite(func(_ rawschema.Step, child mcpjson.Raw) mcpjson.Raw { return withItems(child, depth-1) })
	if o.Get("items") == nil && slices.Contains(o.Types(), "array") {
		o.Set("items", mcpjson.Raw("{}"))
	}
	return o.Raw()
}
