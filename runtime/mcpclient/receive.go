package mcpclient

import (
	"bytes"
	"encoding/json"
	"errors"
	"strconv"
	"strings"

	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

func absent(raw mcpjson.Raw) bool { return wire.Absent(raw) }

// ourID reads one of the client's ids, which some servers echo as a string.
// It returns 0, which is never an id, for anything else.
func ourID(raw mcpjson.Raw) int64 {
	id, _ := strconv.ParseInt(strings.Trim(string(raw), `"`), 10, 64)
	return id
}

// receive handles a message or a batch. If it came in the response to an HTTP
// request, via is that request's exchange. A result goes on sharing data's memory.
func (c *Client) receive(data []byte, via *exchange) {
	data = bytes.TrimSpace(bytes.TrimPrefix(data, []byte("\ufeff")))
	if len(data) == 0 {
		return
	}
	if data[0] != '[' || !json.Valid(data) {
		c.receiveOne(data, via)
		return
	}
	batch := json.NewDecoder(bytes.NewReader(data))
	_, _ = batch.Token()
	for batch.More() {
		var one mcpjson.Raw
		if batch.Decode(&one) != nil || !c.receiveOne(one, via) {
			return
		}
	}
}

func (c *Client) receiveOne(data []byte, via *exchange) bool {
	var m incoming
	if !m.parse(data) || m.Method == "" && m.Result == nil && m.Error == nil {
		c.warn("skipped output of the server that is not JSON-RPC: %q", excerpt(data))
		return false
	}
	switch {
	case m.Method == "":
		c.receiveResponse(&m, via)
	case absent(m.ID):
		c.receiveNotification(m.Method, m.Params, via)
	default:
		// It waits for its answer, and must hold no more than is counted for it.
		c.serve(&incoming{ID: bytes.Clone(m.ID), Method: m.Method, Params: bytes.Clone(m.Params)}, via)
	}
	return true
}

func (c *Client) receiveResponse(m *incoming, via *exchange) {
	id := ourID(m.ID)
	if absent(m.Error) {
		c.finish(id, m, nil)
		return
	}
	err := decodeError(m.Error)
	if absent(m.ID) {
		if id = c.requestOfError(err, via); id == 0 {
			c.warn("the server reported an error that names no request: %w", err)
		}
	}
	c.finish(id, nil, err)
}

// requestOfError finds the request that an error with no id is about, or returns 0. A
// server that cannot read a request cannot name it, and will never answer it.
func (c *Client) requestOfError(err *mcp.Error, via *exchange) (id int64) {
	if via != nil {
		return via.id
	}
	if err.Code != mcp.CodeParseError && err.Code != mcp.CodeInvalidRequest {
		return 0
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, x := range c.pending {
		if x.subscription != nil {
			continue
		}
		if id != 0 {
			return 0
		}
		id = x.id
	}
	return id
}

// decodeError is the one place where a server's JSON-RPC error becomes a Go error.
func decodeError(raw mcpjson.Raw) *mcp.Error {
	e := new(mcp.Error)
	if json.Unmarshal(raw, e) != nil || e.Message == "" {
		e.Message = "the server answered with the error " + excerpt(raw)
	}
	e.Received = true
	return e
}

func (c *Client) exchange(id mcpjson.Raw) *exchange {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.pending[ourID(id)]
}

func (c *Client) receiveNotification(method string, params mcpjson.Raw, via *exchange) {
	var p struct {
		Progress
		LogEntry
		Token     mcpjson.Raw `json:"progressToken"`
		RequestID mcpjson.Raw `json:"requestId"`
	}
	switch method {
	case wire.Progress, wire.LogMessage, wire.Cancelled:
		if err := json.Unmarshal(params, &p); err != nil {
			c.warn("skipped a malformed %s: %w", method, err)
			return
		}
	default:
		c.receiveChange(method, params, via)
		return
	}
	switch {
	case method == wire.Progress:
		if x := c.exchange(p.Token); x != nil && x.progress.waiting != nil {
			x.progress.add(p.Progress)
		}
	case method == wire.LogMessage:
		if relayed, _ := c.relayedFor(via, nil); relayed != nil {
			relayed.Log(params)
		} else if c.opts.Log != nil {
			c.callbacks.Lock()
			defer c.callbacks.Unlock()
			c.opts.Log(p.LogEntry)
		}
	case c.revision().Modern():
		if x := c.exchange(p.RequestID); x != nil && x.subscription != nil {
			c.finish(x.id, nil, errors.New("the server cancelled the subscription"))
		}
	default:
		c.stopServing(string(p.RequestID))
	}
}
