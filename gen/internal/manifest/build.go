package manifest

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"reflect"

	"github.com/mcpgen/mcpgen/gen/internal/listing"
	"github.com/mcpgen/mcpgen/gen/internal/model"
	"github.com/mcpgen/mcpgen/gen/internal/schema"
	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpapp"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
	"github.com/mcpgen/mcpgen/runtime/mcprate"
)

// Build returns the manifest of a server on which the packages are registered
// in that order. It puts their features on a real server, with idle handlers,
// and records what that lists, so the two cannot drift apart.
func Build(ctx context.Context, options *model.Server, packages []*model.Package) (*Manifest, error) {
	b := &builder{
		strict: options.Strict,
		// With a key of its own, the server ignores this process's environment.
		server: mcp.NewServer(mcp.Options{Name: options.Name, PageSize: math.MaxInt32, StateKey: make([]byte, 32)}),
	}
	b.Version = Version
	b.Config = newConfig(options.Wiring)
	about := listing.Options(options)
	b.Server = Server{about.Name, about.Version, about.Title, about.Icons, options.InstructionsText}
	b.Unlisted.Tools, b.Unlisted.Resources, b.Unlisted.Prompts = map[string]Unlisted{}, map[string]Unlisted{}, map[string]Unlisted{}
	for _, pkg := range packages {
		if err := b.register(pkg); err != nil {
			return nil, fmt.Errorf("%s: %w", pkg.Path, err)
		}
	}
	for _, method := range []string{"tools/list", "resources/list", "resources/templates/list", "prompts/list"} {
		answer, err := b.server.Handle(ctx, []byte(`{"jsonrpc":"2.0","id":1,"method":"`+method+`"}`))
		if err != nil {
			return nil, err
		}
		// The file names each list as the protocol does.
		if json.Unmarshal(mcpjson.Raw(answer).Get("result"), &b.file) != nil {
			return nil, fmt.Errorf("%s failed: %s", method, answer)
		}
	}
	if err := b.listSkills(ctx); err != nil {
		return nil, err
	}
	return b.open()
}

type builder struct {
	file
	server *mcp.Server
	strict bool
}

func (b *builder) register(pkg *model.Package) error {
	for _, t := range pkg.Tools {
		if err := b.tool(t); err != nil {
			return err
		}
	}
	for _, r := range pkg.Resources {
		if err := b.resource(r); err != nil {
			return err
		}
	}
	for _, p := range pkg.Prompts {
		if err := b.prompt(p); err != nil {
			return err
		}
	}
	for _, set := range pkg.SkillSets {
		if err := b.skills(set); err != nil {
			return err
		}
	}
	return nil
}

var taskModeNames = map[mcp.TaskMode]string{mcp.TaskOptional: "optional", mcp.TaskRequired: "required", mcp.TaskManual: "manual"}

// The methods below move what is unlisted off each feature, so that the server
// hides none of them, and lists each as it would to any client.

func (b *builder) tool(t *model.Tool) error {
	tool := listing.Tool(t)
	if t.App != "" {
		tool.Meta = mcpapp.ToolMeta(b.server, t.App, tool.Meta)
	}
	u := Unlisted{Aliases: tool.Aliases, Toolset: tool.Toolset, Scopes: tool.Scopes, Task: taskModeNames[tool.Task], Strict: tool.Strict || b.strict}
	if tool.Timeout != 0 {
		u.Timeout = tool.Timeout.String()
	}
	u.AcceptedSchema = schema.Accepted(t.Handler)
	if t.Rate.Count > 0 {
		u.Rate = mcprate.Rate(t.Rate).String()
	}
	record(b.Unlisted.Tools, tool.Name, u)
	tool.Scopes, tool.Task = nil, mcp.TaskNever
	return b.server.AddTool(tool, idle[mcp.ToolResult])
}

func (b *builder) resource(r *model.Resource) error {
	if r.App != nil {
		return b.app(r)
	}
	resource := listing.Resource(r)
	u := Unlisted{Toolset: resource.Toolset, Scopes: resource.Scopes}
	if r.Handler == nil {
		u.Blob = r.Value.Bytes
	} else {
		u.Blob, u.ContentSchema = r.Handler.Result.Kind == model.ResultBlob, schema.Content(r.Handler)
	}
	if r.Template {
		u.ArgumentSchema, u.AcceptedSchema = schema.Input(r.Handler), schema.Accepted(r.Handler)
	}
	record(b.Unlisted.Resources, resource.URI, u)
	resource.Scopes = nil
	return b.server.AddResource(resource, idle[mcp.ResourceResult])
}

func (b *builder) prompt(p *model.Prompt) error {
	prompt := listing.Prompt(p)
	u := Unlisted{Toolset: prompt.Toolset, Scopes: prompt.Scopes, AcceptedSchema: schema.Accepted(p.Handler)}
	if prompt.Arguments != nil {
		u.ArgumentSchema = schema.Input(p.Handler)
	}
	record(b.Unlisted.Prompts, prompt.Name, u)
	prompt.Scopes = nil
	return b.server.AddPrompt(prompt, idle[mcp.PromptResult])
}

// record keeps what is unlisted about a feature, if anything is.
func record(all map[string]Unlisted, id string, u Unlisted) {
	if !reflect.ValueOf(u).IsZero() {
		all[id] = u
	}
}

func idle[R any](context.Context, *mcp.Request) (*R, error) { return new(R), nil }
