package mcpgo

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"

	sdk "github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/mcpgen/mcpgen/adapters/internal/bridge"
	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

func (a *adapter) peer(ctx context.Context, header http.Header) bridge.Peer {
	peer := bridge.Peer{Sender: mcp.Sender{Header: header, Trusted: a.Trusted}, Notify: a.notify, Ask: a.ask}
	if a.Caller != nil {
		peer.Sender.Caller = a.Caller(ctx, header)
	}
	// Only the header tells a stateless server the revision.
	peer.Client.Protocol = cmp.Or(server.RequestProtocolVersion(ctx), header.Get(sdk.HeaderProtocolVersion))
	if session, ok := server.ClientSessionFromContext(ctx).(server.SessionWithClientInfo); ok {
		info := session.GetClientInfo()
		peer.Client.Name, peer.Client.Version = info.Name, info.Version
		peer.Client.Capabilities, _ = json.Marshal(session.GetClientCapabilities()) // it was decoded from JSON
	}
	return peer
}

func (a *adapter) notify(ctx context.Context, method string, params mcpjson.Raw) error {
	fields := map[string]any{}
	for name, value := range params.Members() {
		fields[name] = json.RawMessage(value)
	}
	if method == "notifications/progress" {
		return a.host.SendNotificationToClient(ctx, method, fields)
	}
	level, _ := params.Get("level").Text()
	logger, _ := params.Get("logger").Text()
	return a.host.SendLogMessageToClient(ctx, sdk.NewLoggingMessageNotification(sdk.LoggingLevel(level), logger, fields["data"]))
}

func (a *adapter) ask(ctx context.Context, method string, params mcpjson.Raw) (any, error) {
	request := sdk.Request{Method: method}
	switch sdk.MCPMethod(method) {
	case sdk.MethodElicitationCreate:
		form, err := decode[sdk.ElicitationParams](params)
		if err != nil {
			return nil, err
		}
		keepForm(&form, params)
		return a.host.RequestElicitation(ctx, sdk.ElicitationRequest{Request: request, Params: form})
	case sdk.MethodSamplingCreateMessage:
		sample, err := decode[sdk.CreateMessageParams](params)
		if err != nil {
			return nil, err
		}
		return a.host.RequestSampling(ctx, sdk.CreateMessageRequest{Request: request, CreateMessageParams: sample}) //nolint:staticcheck // clients of earlier revisions still answer it
	case sdk.MethodListRoots:
		return a.host.RequestRoots(ctx, sdk.ListRootsRequest{Request: request})
	}
	return nil, fmt.Errorf("mcp-go cannot send %s", method)
}
