package bridge

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"

	"github.com/mcpgen/mcpgen/internal/rawschema"
	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// Names in the protocol.
const (
	metaVersion      = "io.modelcontextprotocol/protocolVersion"
	metaCapabilities = "io.modelcontextprotocol/clientCapabilities"
	metaServerInfo   = "io.modelcontextprotocol/serverInfo"
	tasksExtension   = "io.modelcontextprotocol/tasks"

	firstStateless = "2026-07-28"
)

// A Peer is the client of one request, as the host knows it.
type Peer struct {
	Sender mcp.Sender
	// Client is what the client said in its handshake, if it made one.
	Client mcp.Client
	// Notify passes on progress or a log message. The host knows which log levels
	// the client wants.
	Notify func(ctx context.Context, method string, params mcpjson.Raw) error
	// Ask sends a request to a client before revision 2026-07-28, and returns its
	// result for encoding/json.
	Ask func(ctx context.Context, method string, params mcpjson.Raw) (any, error)
}

// Call serves a request, whose params are for encoding/json, and returns its
// result. An error that the server answered with is an *mcp.Error.
func (b *Bridge) Call(ctx context.Context, peer Peer, method string, params any) (mcpjson.Raw, error) {
	object, err := encode(params)
	if err != nil {
		return nil, err
	}
	return b.call(ctx, peer, method, object)
}

func encode(value any) (rawschema.Object, error) {
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false) // it could take a message past the limit
	err := encoder.Encode(value)
	return rawschema.Open(bytes.TrimSpace(data.Bytes())), err
}

func (b *Bridge) call(ctx context.Context, peer Peer, method string, params rawschema.Object) (mcpjson.Raw, error) {
	// The end of the request also withdraws any ask that is still open.
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var conn *mcp.Conn
	conn = b.endpoint.Connect(ctx, func(_ context.Context, data []byte) error {
		message := mcpjson.Raw(data)
		switch method := text(message.Get("method")); {
		case message.Get("id") != nil:
			go func() { conn.Handle(ctx, peer.Sender, peer.answer(ctx, method, message)) }()
		case method == "notifications/progress" || method == "notifications/message":
			return peer.Notify(ctx, method, message.Get("params"))
		}
		return nil
	})

	if meta := rawschema.Open(params.Get("_meta")); meta.Text(metaVersion) >= firstStateless {
		meta.Set(metaCapabilities, withoutTasks(meta.Get(metaCapabilities)))
		params.Set("_meta", meta.Raw())
	} else {
		if len(meta.Take(metaVersion, metaCapabilities)) > 0 {
			params.Set("_meta", meta.Raw())
		}
		peer.Client.Capabilities = withoutTasks(peer.Client.Capabilities)
		conn.Resume(peer.Sender, peer.Client, mcp.LogDebug)
	}
	return exchange(ctx, conn, peer.Sender, method, params)
}

// withoutTasks keeps a call from becoming a task, as the host would not pass on
// the requests that follow one.
func withoutTasks(capabilities mcpjson.Raw) mcpjson.Raw {
	all := rawschema.Open(capabilities)
	if extensions := rawschema.Open(all.Get("extensions")); len(extensions.Take(tasksExtension)) > 0 {
		all.Set("extensions", extensions.Raw())
	}
	return all.Raw()
}

func exchange(ctx context.Context, conn *mcp.Conn, from mcp.Sender, method string, params rawschema.Object) (mcpjson.Raw, error) {
	request := envelope(mcpjson.Raw("1"), "params", params.Raw())
	request.Set("method", rawschema.String(method))
	answer := mcpjson.Raw(conn.Handle(ctx, from, request.Raw()))
	if result := answer.Get("result"); result != nil {
		return withoutServerInfo(result), nil
	}
	failure := new(mcp.Error)
	err := json.Unmarshal(answer.Get("error"), failure)
	return nil, cmp.Or[error](ctx.Err(), err, failure)
}

// withoutServerInfo leaves it to the host to say which server this is.
func withoutServerInfo(result mcpjson.Raw) mcpjson.Raw {
	members := rawschema.Open(result)
	meta := rawschema.Open(members.Get("_meta"))
	if len(meta.Take(metaServerInfo)) == 0 {
		return result
	}
	members.Set("_meta", meta.Raw())
	return members.Raw()
}

// answer puts one of the server's requests to the client, and returns the response.
func (p Peer) answer(ctx context.Context, method string, request mcpjson.Raw) []byte {
	params := request.Get("params")
	if params == nil {
		params = mcpjson.Raw("{}")
	}
	result, err := p.Ask(ctx, method, params)
	var data []byte
	if err == nil {
		data, err = json.Marshal(result)
	}
	if err != nil {
		data, _ = json.Marshal(mcp.Error{Code: mcp.CodeInternalError, Message: err.Error()}) // a number and a string
		return envelope(request.Get("id"), "error", data).Raw()
	}
	return envelope(request.Get("id"), "result", data).Raw()
}

func envelope(id mcpjson.Raw, name string, value mcpjson.Raw) (message rawschema.Object) {
	message.Set("jsonrpc", rawschema.String("2.0"))
	message.Set("id", id)
	message.Set(name, value)
	return message
}

// Subscribe calls updated with each change of a resource that the peer may hear
// of, until ctx ends. The server's middleware or a missing scope may refuse it.
func (b *Bridge) Subscribe(ctx context.Context, peer Peer, uris []string, updated func(uri string)) error {
	conn := b.endpoint.Connect(ctx, func(_ context.Context, data []byte) error {
		if message := mcpjson.Raw(data); text(message.Get("method")) == "notifications/resources/updated" {
			updated(text(message.Get("params").Get("uri")))
		}
		return nil
	})
	// A session's subscriptions serve both eras: they are in force on return,
	// where subscriptions/listen would not return.
	conn.Resume(peer.Sender, peer.Client, "")
	for _, uri := range uris {
		var params rawschema.Object
		params.Set("uri", rawschema.String(uri))
		if _, err := exchange(ctx, conn, peer.Sender, "resources/subscribe", params); err != nil {
			conn.Close()
			return err
		}
	}
	return nil
}
