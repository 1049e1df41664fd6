// Package mcpproxy offers the features of another MCP server, the upstream, through
// an [mcp.Server]. The upstream may be in any language, on any transport, and of any
// revision, whatever revision the callers speak.
//
//	proxy, err := mcpproxy.New(server, "files", nil)
//	...
//	defer proxy.Close()
//	err = proxy.Connect(ctx, mcpproxy.Start(mcpclient.Command{Path: "files-server"}))
//
// Tools, resources, templates, prompts, completions, asks, tasks, progress, logs,
// cancellation, subscriptions, list changes and extensions pass through. The server's
// filters, hooks, middleware and edits apply as they do to a mounted server's features.
//
// A request is sent upstream once: an answer to a question continues it, and a call
// that a lost connection cuts short fails. All callers share one connection, which has
// its own credentials. A caller's token and HTTP headers are never passed on.
//
// # The connection
//
//	          Connect                    lost
//	(none) ────────────> UP ──────────────────────> RECONNECTING: calls wait
//	   │                 ^ ^                          │    │
//	   │ Connect fails   │ └──────── connected ───────┘    │ failed
//	   v                 │                                 v
//	  DOWN ─ connected ──┘        DOWN: calls fail at once; retried with back-off
//
// [Proxy.Connect] leads to UP from any state. [Proxy.Suspend] leads to a DOWN, and
// [Proxy.Hold] to a RECONNECTING, in which nothing is retried. The last lists stay on
// offer in every state. A connection that has been replaced is closed when its last
// call ends.
package mcpproxy
