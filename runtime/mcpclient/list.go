package mcpclient

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"iter"
	"strings"

	"github.com/mcpgen/mcpgen/runtime/internal/jsonsize"
	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// Tools lists the server's tools, fetching pages as they are needed. An error
// is the last item. Like the other lists, it is empty if the server has no such
// feature, and a malformed entry is skipped and reported to [Options.Warn].
func (c *Client) Tools(ctx context.Context) iter.Seq2[mcp.Tool, error] {
	tools := list(ctx, c, "tools", wire.ListTools, "tools", func(entry []byte) (mcp.Tool, error) {
		var t mcp.Tool
		if err := decodeEntry(entry, &t, &t.Name, "name"); err != nil {
			return t, err
		}
		c.learnTaskSupport(t.Name, entry)
		return t, c.learnToolHeaders(&t)
	})
	return func(yield func(mcp.Tool, error) bool) {
		c.toolHeaders.trim(c.opts.MaxMessageBytes)
		tools(yield)
	}
}

// Resources lists the resources that have a fixed URI, as [Client.Tools] lists
// tools.
func (c *Client) Resources(ctx context.Context) iter.Seq2[mcp.Resource, error] {
	return list(ctx, c, "resources", wire.ListResources, "resources", func(entry []byte) (mcp.Resource, error) {
		var r mcp.Resource
		err := decodeEntry(entry, &r, &r.URI, "uri")
		return r, err
	})
}

// ResourceTemplates lists the resource templates, as [Client.Tools] lists tools.
// The URI of each is an RFC 6570 template.
func (c *Client) ResourceTemplates(ctx context.Context) iter.Seq2[mcp.Resource, error] {
	return list(ctx, c, "resources", wire.ListTemplates, "resourceTemplates", func(entry []byte) (mcp.Resource, error) {
		var r struct {
			mcp.Resource
			Template string `json:"uriTemplate"`
		}
		err := decodeEntry(entry, &r, &r.Template, "uriTemplate")
		r.URI = r.Template
		return r.Resource, err
	})
}

// Prompts lists the server's prompts, as [Client.Tools] lists tools.
func (c *Client) Prompts(ctx context.Context) iter.Seq2[mcp.Prompt, error] {
	return list(ctx, c, "prompts", wire.ListPrompts, "prompts", func(entry []byte) (mcp.Prompt, error) {
		var p mcp.Prompt
		err := decodeEntry(entry, &p, &p.Name, "name")
		return p, err
	})
}

// List is [Client.Tools] for any method that pages as tools/list does, such as one
// of an extension. field is the member of each result that holds the entries. An
// entry that parse refuses is skipped, and reported to [Options.Warn].
func List[T any](ctx context.Context, c *Client, method, field string, parse func(entry mcpjson.Raw) (T, error)) iter.Seq2[T, error] {
	capability, _, _ := strings.Cut(method, "/")
	if capability != "tools" && capability != "resources" && capability != "prompts" {
		capability = "extensions"
	}
	return list(ctx, c, capability, method, field, func(entry []byte) (T, error) { return parse(entry) })
}

// Collect gathers a whole list into a slice that is not nil. If the list ends
// in an error, it returns only that.
func Collect[T any](list iter.Seq2[T, error]) ([]T, error) {
	all := []T{}
	for item, err := range list {
		if err != nil {
			return nil, err
		}
		all = append(all, item)
	}
	return all, nil
}

// decodeEntry decodes an entry, whose identifying field is key.
func decodeEntry(entry []byte, into any, key *string, keyName string) error {
	if err := json.Unmarshal(entry, into); err != nil {
		return fmt.Errorf("%w, in %s", err, excerpt(entry))
	}
	if *key == "" {
		return fmt.Errorf("no %s in %s", keyName, excerpt(entry))
	}
	return nil
}

func list[T any](ctx context.Context, c *Client, capability, method, field string, parse func([]byte) (T, error)) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		err := c.pages(ctx, capability, method, field, func(entry []byte) bool {
			item, err := parse(entry)
			if err != nil {
				c.warn("skipped an entry of %s: %w", method, err)
				return true
			}
			return yield(item, nil)
		})
		if err != nil {
			var none T
			yield(none, err)
		}
	}
}

// pages calls visit with each entry of a list, until it returns false.
func (c *Client) pages(ctx context.Context, capability, method, field string, visit func([]byte) bool) error {
	var params object
	seen := map[[sha256.Size]byte]bool{}
	for size, values := 0, 0; len(seen) < c.opts.MaxPages; {
		// Some servers have what they do not declare, so asking is the test.
		result, err := c.do(ctx, request{method: method, params: params})
		if receivedError(err) != nil && params == nil &&
			(errorCode(err) == mcp.CodeMethodNotFound || !c.offers(capability, "") && httpStatus(err) <= 400) {
			return nil
		} else if err != nil {
			return err
		}
		if size += len(result); size > c.opts.MaxMessageBytes {
			return fmt.Errorf("the pages of %s are over the limit of %s (MaxMessageBytes)", method, wire.Size(c.opts.MaxMessageBytes))
		}
		var (
			page    map[string]mcpjson.Raw
			entries []mcpjson.Raw
		)
		if err := c.decode(method, result, &page); err != nil {
			return err
		}
		if raw, ok := page[field]; ok {
			if err := c.decode(method, raw, &entries); err != nil {
				return err
			}
		}
		if values += 1 + jsonsize.Of(result).Commas; values > c.opts.MaxValues {
			return fmt.Errorf("the pages of %s are over the limit of %d JSON values (MaxValues)", method, c.opts.MaxValues)
		}
		for _, entry := range entries {
			if !visit(entry) {
				return nil
			}
		}
		cursor := page["nextCursor"]
		// An empty cursor is a real one, but for servers that write "" for none.
		if absent(cursor) || string(cursor) == `""` && !c.revision().Modern() {
			return nil
		}
		key := sha256.Sum256(cursor)
		if seen[key] {
			return fmt.Errorf("the pages of %s go round in a circle: cursor %s came twice", method, excerpt(cursor))
		}
		seen[key], params = true, object{"cursor": cursor}
	}
	return fmt.Errorf("%s has more than the limit of %d pages (MaxPages)", method, c.opts.MaxPages)
}
