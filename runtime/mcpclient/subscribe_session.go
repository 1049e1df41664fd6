package mcpclient

import (
	"context"
	"slices"

	"github.com/mcpgen/mcpgen/runtime/internal/wire"
)

// A handshake session has one set of resource subscriptions, and gets every
// list's changes unasked. This file shares those out among Subscriptions.

func (s *Subscription) openInSession(ctx context.Context, f Filter) error {
	c := s.client
	if t, ok := c.transport.(*streamable); ok {
		if err := t.listen(ctx); err != nil {
			return err
		}
	}
	accepted := Filter{
		Tools:     f.Tools && c.offers("tools", "listChanged"),
		Prompts:   f.Prompts && c.offers("prompts", "listChanged"),
		Resources: f.Resources && c.offers("resources", "listChanged"),
	}
	if c.offers("resources", "subscribe") {
		accepted.URIs = slices.Clone(f.URIs)
	}
	s.accept(accepted)

	if err := c.subscribing.lock(ctx); err != nil {
		return err
	}
	defer c.subscribing.unlock()
	var held []string
	defer func() { context.AfterFunc(s.lifetime, func() { c.release(held) }) }()
	for _, uri := range accepted.URIs {
		if c.subscribed[uri] == 0 {
			if _, err := c.do(ctx, request{method: wire.Subscribe, params: object{"uri": uri}}); err != nil {
				return err
			}
		}
		c.subscribed[uri]++
		held = append(held, uri)
	}
	return nil
}

// release unsubscribes from the resources that nobody else is watching.
func (c *Client) release(uris []string) {
	if c.subscribing.lock(c.lifetime) != nil {
		return
	}
	defer c.subscribing.unlock()
	ctx, cancel := c.opts.connecting(c.lifetime)
	defer cancel()
	for _, uri := range uris {
		if c.subscribed[uri]--; c.subscribed[uri] == 0 {
			delete(c.subscribed, uri)
			// If this fails, the updates that still come are ignored.
			_, _ = c.do(ctx, request{method: wire.Unsubscribe, params: object{"uri": uri}})
		}
	}
}

// resubscribe carries the subscriptions over to a new session.
func (c *Client) resubscribe(ctx context.Context) error {
	for _, s := range c.subscriptions() {
		for _, uri := range s.Accepted().URIs {
			_, err := c.do(ctx, request{method: wire.Subscribe, params: object{"uri": uri}})
			if errorCode(err) != 0 {
				s.end(err)
			} else if err != nil {
				return err
			}
		}
	}
	return nil
}

// assumeChanged reports everything as changed, after a gap in notifications.
func (c *Client) assumeChanged() {
	for _, s := range c.subscriptions() {
		for _, kind := range []ChangeKind{ToolListChanged, PromptListChanged, ResourceListChanged} {
			s.push(Change{Kind: kind})
		}
		for _, uri := range s.Accepted().URIs {
			s.push(Change{Kind: ResourceUpdated, URI: uri})
		}
	}
}

func (c *Client) endSubscriptions(err error) {
	for _, s := range c.subscriptions() {
		s.end(err)
	}
}
