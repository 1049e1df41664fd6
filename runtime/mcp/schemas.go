package mcp

import (
	"sync"

	"github.com/mcpgen/mcpgen/runtime/internal/catalog"
	"github.com/mcpgen/mcpgen/runtime/internal/profile"
	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// A profiledTool is a tool as one schema profile lists it. It is made once, when
// it is first needed.
type profiledTool struct {
	once    sync.Once
	tool    *Tool
	listing *profile.Listing
}

func (in *instance) profiled(e *entry, p profile.Profile) *profiledTool {
	made := &e.profiled[p-profile.Portable]
	made.once.Do(func() {
		made.listing = profile.Convert(p, e.Tool.InputSchema)
		tool := *e.Tool
		tool.Description, tool.InputSchema = made.listing.Describe(tool.Description), made.listing.Schema
		made.tool = &tool
		if why := made.listing.NotStrict; why != "" {
			in.Log("openai-strict: the tool " + wire.Quote(e.Name) + " stays portable, as " + why)
		}
	})
	return made
}

// logUnconverted says at the start, and not at some client's first request, which
// tools stay portable.
func (in *instance) logUnconverted() {
	if in.schemas != profile.OpenAIStrict {
		return
	}
	for _, e := range in.catalog.List(catalog.Tools) {
		if !e.hiddenFromAll() {
			in.profiled(e, in.schemas)
		}
	}
}

// profile returns the schema profile that the request is served in.
func (r *run) profile() profile.Profile {
	if view := r.from.View; view != nil && view.Schemas != nil {
		return *view.Schemas
	}
	return r.server.schemas
}

// listedTool returns a tool as the request's profile lists it.
func (r *run) listedTool(e *entry) *Tool {
	if p := r.profile(); p != profile.Full {
		return r.server.profiled(e, p).tool
	}
	return e.Tool
}

// ownArguments turns arguments that follow the listed schema into ones that
// follow the tool's own.
func (r *run) ownArguments(e *entry, arguments mcpjson.Raw) mcpjson.Raw {
	if p := r.profile(); p == profile.OpenAIStrict {
		return r.server.profiled(e, p).listing.Arguments(arguments)
	}
	return arguments
}
