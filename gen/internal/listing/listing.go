// Package listing turns the model's features into the values that a server is
// given. The generated code spells these values out, and the manifest registers
// them, so an option that is added here reaches both.
//
// Fields that hold functions are left for the emitter.
package listing

import (
	"github.com/mcpgen/mcpgen/gen/internal/model"
	"github.com/mcpgen/mcpgen/gen/internal/schema"
	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

var taskModes = map[model.TaskMode]mcp.TaskMode{
	model.TaskOptional: mcp.TaskOptional, model.TaskRequired: mcp.TaskRequired, model.TaskManual: mcp.TaskManual,
}

// Options returns a server's options, but for its instructions, which may be
// known only when it runs.
func Options(s *model.Server) mcp.Options {
	return mcp.Options{Name: s.Name, Version: s.Version, Title: s.Title, Icons: icons(s.Icons), Strict: s.Strict, Schemas: s.Schemas, IgnoreArguments: s.Ignore}
}

// Tool returns the argument of AddTool.
func Tool(t *model.Tool) mcp.Tool {
	return mcp.Tool{
		Name: t.Name, Title: t.Title, Description: t.Description, Icons: icons(t.Icons), Meta: meta(t.Meta), Toolset: t.Toolset, Scopes: t.Scopes,
		Hints:   mcp.ToolHints{ReadOnly: t.ReadOnly, Destructive: t.Destructive, Idempotent: t.Idempotent, OpenWorld: t.OpenWorld},
		Aliases: t.Aliases, Timeout: t.Timeout, Strict: t.Strict, Task: taskModes[t.Task],
		InputSchema: schema.Input(t.Handler), OutputSchema: schema.Output(t.Handler),
	}
}

// Resource returns the argument of AddResource.
func Resource(r *model.Resource) mcp.Resource {
	return mcp.Resource{
		Name: r.Name, Title: r.Title, Description: r.Description, Icons: icons(r.Icons), Meta: meta(r.Meta), Toolset: r.Toolset, Scopes: r.Scopes,
		URI: r.URI, MIMEType: r.MIME, TTL: r.TTL, Public: r.Public,
	}
}

// Prompt returns the argument of AddPrompt.
func Prompt(p *model.Prompt) mcp.Prompt {
	prompt := mcp.Prompt{Name: p.Name, Title: p.Title, Description: p.Description, Icons: icons(p.Icons), Meta: meta(p.Meta), Toolset: p.Toolset, Scopes: p.Scopes}
	for _, f := range p.Handler.Args.Fields {
		if f.Unadvertised {
			continue
		}
		prompt.Arguments = append(prompt.Arguments, mcp.PromptArgument{Name: f.Name, Title: f.Title, Description: schema.Describe(f), Required: f.Required})
	}
	return prompt
}

func icons(all []model.Icon) (list []mcp.Icon) {
	for _, icon := range all {
		list = append(list, mcp.Icon{Src: icon.URI, MIMEType: icon.MIME, Theme: icon.Theme})
	}
	return list
}

func meta(object string) mcpjson.Raw {
	if object == "" {
		return nil
	}
	return mcpjson.Raw(object)
}
