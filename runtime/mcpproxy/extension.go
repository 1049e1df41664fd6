package mcpproxy

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/runtime/internal/relay"
	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// The limits of one upstream's part in a joined list.
const (
	maxJoinedPages = 1000
	maxJoinedBytes = 64 << 20
)

// An upstream is a Proxy as its server sees it.
type upstream struct{ *Proxy }

// Follow implements relay.Upstream.
func (u upstream) Follow(ctx context.Context, uris []string) error { return u.follow(ctx, uris) }

// Listed implements relay.Upstream.
func (u upstream) Listed() bool { return u.Server().Protocol != "" }

// Extensions implements relay.Upstream. Tasks are the server's own.
func (u upstream) Extensions() map[string]mcpjson.Raw {
	all := map[string]mcpjson.Raw{}
	for name, settings := range u.Server().Capabilities["extensions"].Members() {
		if name != wire.TasksExtension && settings.Kind() == mcpjson.Object {
			all[name], _ = mcpjson.AppendCompact(nil, settings) // its message was checked
		}
	}
	return all
}

// Serve implements relay.Upstream. Nothing says which extension a method belongs to, so
// each upstream that has any is tried, until one takes the request.
func (upstream) Serve(ctx context.Context, all []relay.Upstream, method string, params mcpjson.Raw) (*relay.Result, error) {
	all = slices.DeleteFunc(all, func(u relay.Upstream) bool { return len(u.Extensions()) == 0 })
	params = with(params, "_meta", nil)
	join := len(all) > 1 && strings.HasSuffix(method, "/list")
	var (
		joined  *relay.Result
		failure error
	)
	for _, u := range all {
		p := u.(upstream).Proxy
		result, sent, err := p.request(ctx, method, params)
		if err == nil && join {
			err = p.fetchRest(ctx, result, method, params)
		}
		refusal, _ := errors.AsType[*mcp.Error](err)
		switch {
		case err == nil && !join:
			return result, nil
		case err == nil && joined == nil:
			joined = result
		case err == nil:
			appendPage(joined, result)
		case refusal != nil && refusal.Code == mcp.CodeMethodNotFound:
		case join || !sent || refusal != nil && (refusal.Code == mcp.CodeInvalidParams || refusal.Code == mcp.CodeResourceNotFound):
			failure = cmp.Or(failure, err)
		default:
			return nil, err // it may have done part of the work
		}
	}
	if joined != nil {
		joined.TTL, joined.Public = 0, false // another upstream may add to it
		return joined, nil
	}
	return nil, failure
}

// request makes a request of an extension, and reports whether it was sent.
func (p *Proxy) request(ctx context.Context, method string, params mcpjson.Raw) (_ *relay.Result, sent bool, _ error) {
	if p.silent() {
		return nil, false, p.unavailable()
	}
	l, err := p.acquire(ctx)
	if err != nil {
		return nil, false, err
	}
	defer p.release(l)
	c := p.newCall(ctx)
	c.revision = l.revision
	result, err := c.send(ctx, l, method, params)
	if err != nil {
		return nil, true, err
	}
	if result.Type != "" && !c.caller.Revision.Modern() {
		return nil, true, fmt.Errorf("the answer of %s has the resultType %s, which this client's revision lacks", p.subject(), wire.Quote(result.Type))
	}
	// A handshake-era upstream gives no cache hints, which a modern caller expects of these.
	if !l.revision.Modern() && (strings.HasSuffix(method, "/list") || strings.HasSuffix(method, "/get") || strings.HasSuffix(method, "/read")) {
		result.Cacheable = true
	}
	return result, true, nil
}

// fetchRest adds the further pages of a list to the first, as one cursor cannot
// continue the lists of several upstreams.
func (p *Proxy) fetchRest(ctx context.Context, list *relay.Result, method string, params mcpjson.Raw) (err error) {
	page, size := list, 0
	for range maxJoinedPages {
		cursor := page.Get("nextCursor")
		list.Members = slices.DeleteFunc(list.Members, func(m relay.Member) bool { return m.Name == "nextCursor" })
		if wire.Text(cursor) == "" {
			return nil
		}
		if size += len(page.Raw); size > maxJoinedBytes {
			break
		}
		if page, _, err = p.request(ctx, method, with(params, "cursor", cursor)); err != nil {
			return err
		}
		appendPage(list, page)
	}
	return fmt.Errorf("%s of %s is over the limit of %d pages or %s", method, p.subject(), maxJoinedPages, wire.Size(maxJoinedBytes))
}

// appendPage adds the elements of each array of a page to the list's.
func appendPage(list, page *relay.Result) {
	for i, m := range list.Members {
		more := page.Get(m.Name)
		if m.Value.Kind() != mcpjson.Array || more.Kind() != mcpjson.Array {
			continue
		}
		b := wire.Builder{B: bytes.TrimRight(m.Value[:len(m.Value)-len("]")], " \t")}
		for element := range more.Elements() {
			b.Trusted("", element)
		}
		b.EndArray()
		list.Members[i].Value = b.B
	}
}
