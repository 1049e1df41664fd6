package mcp

import (
	"context"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/runtime/internal/catalog"
	"github.com/mcpgen/mcpgen/runtime/internal/core"
)

// A Filter reports whether a request is offered a feature. It learns about the
// request from ctx, through [CallerFrom], [Header], [ClientFrom] and whatever
// middleware has added. It runs for every entry of a list, so it should be quick.
//
// To a request that a feature is hidden from, it does not exist: it is not
// listed, it cannot be used by any name, and neither its completions, its tasks
// nor its changes can be had. For the changes that a session is sent, ctx stands
// for the request that opened the stream, and has passed through no middleware.
type Filter func(ctx context.Context, f *Feature) bool

// UseFilter adds filters. A feature is offered only if all of them, the options
// and its scopes allow it. With a filter, lists and reads are marked private, so
// that no cache gives one caller's to another.
//
// Clients are not told when a filter changes its mind: call
// [Server.ToolListChanged] or its kin.
func (s *Server) UseFilter(filters ...Filter) {
	for _, filter := range filters {
		s.changePolicy(func(p *policy) {
			p.personal = true
			p.filters = append(slices.Clip(p.filters), filter.judge)
		})
	}
}

func (filter Filter) judge(ctx context.Context, from *core.Origin, f *Feature) catalog.Verdict {
	return catalog.Personal | hideIf(from != nil && !filter(ctx, f))
}

func hideIf(hide bool) catalog.Verdict {
	if hide {
		return catalog.Hidden
	}
	return 0
}

// filters returns the built-in filters, which precede a user's.
func (o *Options) filters() (filters []catalog.Filter[*Feature]) {
	if o.ReadOnly {
		filters = append(filters, readOnlyFilter)
	}
	if len(o.Toolsets) > 0 {
		filters = append(filters, toolsetFilter(slices.Clone(o.Toolsets)))
	}
	if len(o.Tools)+len(o.ExcludeTools) > 0 {
		filters = append(filters, toolFilter(slices.Clone(o.Tools), slices.Clone(o.ExcludeTools)))
	}
	return append(filters, scopeFilter)
}

func readOnlyFilter(_ context.Context, _ *core.Origin, f *Feature) catalog.Verdict {
	return hideIf(f.Tool != nil && !f.Tool.Hints.ReadOnly)
}

func toolsetFilter(chosen []string) catalog.Filter[*Feature] {
	return func(_ context.Context, _ *core.Origin, f *Feature) catalog.Verdict {
		return hideIf(f.Toolset != "" && !slices.Contains(chosen, f.Toolset))
	}
}

func scopeFilter(_ context.Context, from *core.Origin, f *Feature) catalog.Verdict {
	switch {
	case len(f.Scopes) == 0:
		return 0
	case from == nil || holdsScopes(from, f.Scopes):
		return catalog.Personal
	}
	return catalog.Personal | catalog.Forbidden
}

func holdsScopes(from *core.Origin, scopes []string) bool {
	for _, scope := range scopes {
		if from.Remote && (from.Caller == nil || !slices.Contains(from.Caller.Scopes, scope)) {
			return false
		}
	}
	return true
}

// judge applies the sender's own selection, and the filters.
func (e *entry) judge(ctx context.Context, from *core.Origin) catalog.Verdict {
	verdict := e.askFilters(ctx, from)
	if from != nil && from.View != nil {
		verdict |= judgeView(from.View, &e.Feature)
	}
	return verdict
}

// askFilters asks the filters of every server that the feature passes through.
func (e *entry) askFilters(ctx context.Context, from *core.Origin) catalog.Verdict {
	verdict := catalog.Judge(ctx, e.server.policy.Load().filters, from, &e.Feature)
	if e.inner != nil && !verdict.Has(catalog.Hidden) {
		verdict |= e.inner.askFilters(withServer(ctx, e.inner.server), from)
	}
	return verdict
}

func (e *entry) hiddenFromAll() bool { return e.judge(context.Background(), nil).Has(catalog.Hidden) }

// Scoped implements core.Protocol.
func (in *instance) Scoped() string {
	for e := range in.entries() {
		if len(e.Scopes) > 0 && !e.hiddenFromAll() {
			return e.Name
		}
	}
	return ""
}

// access reports whether a feature, which may be nil, exists for the request.
// If it does, err says whether the request lacks the scopes to use it.
func (r *run) access(ctx context.Context, e *entry) (exists bool, err error) {
	if e == nil {
		return false, nil
	}
	verdict := e.judge(ctx, &r.from)
	r.personal = r.personal || verdict.Has(catalog.Personal)
	if verdict.Has(catalog.Hidden) {
		return false, nil
	}
	if verdict.Has(catalog.Forbidden) {
		return true, r.insufficientScope(e.Scopes)
	}
	return true, nil
}

func (r *run) insufficientScope(scopes []string) error {
	r.call.MissingScopes = scopes
	return &Error{Code: CodeInvalidRequest, Message: "insufficient scope: this needs " + strings.Join(scopes, ", ")}
}

// offered returns the features of a section that the request may see.
func (r *run) offered(ctx context.Context, section catalog.Section) []*entry {
	all := r.server.catalog.List(section)
	visible := make([]*entry, 0, len(all))
	for _, e := range all {
		if r.offers(ctx, e) {
			visible = append(visible, e)
		}
	}
	return visible
}

func (r *run) offers(ctx context.Context, e *entry) bool {
	verdict := e.judge(ctx, &r.from)
	r.personal = r.personal || verdict.Has(catalog.Personal)
	return verdict.Offered()
}
