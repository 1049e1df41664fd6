package gosdk

import (
	"context"
	"encoding/json"
	"fmt"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpgen/mcpgen/adapters/internal/bridge"
	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

func (a *adapter) peer(ctx context.Context, req sdk.Request) bridge.Peer {
	s := session{req.GetSession().(*sdk.ServerSession)}
	from := mcp.Sender{Caller: a.Caller(ctx, req), Trusted: a.Trusted}
	if extra := req.GetExtra(); extra != nil {
		from.Header = extra.Header
	}
	return bridge.Peer{Sender: from, Client: s.client(), Notify: s.notify, Ask: s.ask}
}

type session struct{ *sdk.ServerSession }

//nolint:staticcheck // roots are deprecated, and still served
func (s session) client() (client mcp.Client) {
	params := s.InitializeParams()
	if params == nil {
		return client
	}
	client.Protocol = params.ProtocolVersion
	if info := params.ClientInfo; info != nil {
		client.Name, client.Version = info.Name, info.Version
	}
	if declared := params.Capabilities; declared != nil {
		// Left to itself, the SDK's type claims roots for every client.
		client.Capabilities, _ = json.Marshal(struct { // it was decoded from JSON
			*sdk.ClientCapabilities
			Roots *sdk.RootCapabilities `json:"roots,omitempty"`
		}{declared, declared.RootsV2})
	}
	return client
}

//nolint:staticcheck // logging is deprecated, and still served
func (s session) notify(ctx context.Context, method string, params mcpjson.Raw) error {
	if method == "notifications/progress" {
		progress, err := bridge.Decode[sdk.ProgressNotificationParams](params)
		if err != nil {
			return err
		}
		return s.NotifyProgress(ctx, progress)
	}
	log, err := bridge.Decode[sdk.LoggingMessageParams](params)
	if err != nil {
		return err
	}
	log.Data = json.RawMessage(params.Get("data"))
	return s.Log(ctx, log)
}

//nolint:staticcheck // sampling and roots are deprecated, and still served
func (s session) ask(ctx context.Context, method string, params mcpjson.Raw) (any, error) {
	switch method {
	case "elicitation/create":
		form, err := bridge.Decode[sdk.ElicitParams](params)
		if err != nil {
			return nil, err
		}
		keepForm(form, params)
		return s.Elicit(ctx, form)
	case "sampling/createMessage":
		sample, err := bridge.Decode[sdk.CreateMessageWithToolsParams](params)
		if err != nil {
			return nil, err
		}
		return s.CreateMessageWithTools(ctx, sample)
	case "roots/list":
		return s.ListRoots(ctx, nil)
	}
	return nil, fmt.Errorf("go-sdk cannot send %s", method)
}
