package mcpclient_test

import (
	"context"
	"errors"
	"testing"

	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpclient"
)

func TestAServerLearnsOnlyWhatARefusalMeansToTell(t *testing.T) {
	for _, test := range []struct {
		err           error
		told, warning string
	}{
		{mcp.ErrDeclined, "-1 the user rejected the request", ""},
		{&mcp.Error{Code: 7, Message: "no model fits"}, "7 no model fits", ""},
		{
			&mcp.Error{Code: -32601, Message: "from upstream", Received: true}, "-32603 the client failed to answer sampling/createMessage",
			"answering the server's sampling/createMessage: from upstream",
		},
		{
			errors.New("bad key sk-123"), "-32603 the client failed to answer sampling/createMessage",
			"answering the server's sampling/createMessage: bad key sk-123",
		},
	} {
		var call message
		var told, warning string
		c := handshake(func(m message) string {
			if m.method() == "tools/call" {
				call = m
				return `{"jsonrpc":"2.0","id":"s","method":"sampling/createMessage","params":{}}` + "\n"
			}
			told = m.at("error", "code") + " " + m.at("error", "message")
			return call.result(okResult)
		}).connect(t, &mcpclient.Options{
			Sample: func(context.Context, mcp.SampleRequest) (*mcp.SampleResult, error) { return nil, test.err },
			Warn:   func(err error) { warning = err.Error() },
		})
		equal(t, callText(t, c, "t", nil), "ok")
		equal(t, told, test.told)
		equal(t, warning, test.warning)
	}
}
