package mcpgo

import (
	"context"

	sdk "github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

// followSubscriptions adds the hooks that keep track of who wants which
// resource's updates, as mcp-go's own sessions do not. As in mcp-go, a client that
// cannot be reached misses the news.
func (a *adapter) followSubscriptions(hooks *server.Hooks) {
	hooks.AddOnRegisterSession(func(_ context.Context, session server.ClientSession) {
		a.sessions.Store(session.SessionID(), true)
	})
	hooks.AddOnUnregisterSession(func(_ context.Context, session server.ClientSession) {
		a.sessions.Delete(session.SessionID())
		a.subscriptions.End(session.SessionID())
	})
	hooks.AddAfterSubscribe(a.subscribe)
	hooks.AddAfterUnsubscribe(func(ctx context.Context, _ any, req *sdk.UnsubscribeRequest, _ *sdk.EmptyResult) {
		if session := server.ClientSessionFromContext(ctx); session != nil && a.serves(ctx) {
			a.subscriptions.Remove(session.SessionID(), req.Params.URI)
		}
	})
	hooks.AddBeforeSubscriptionsListen(a.listen)
}

func (a *adapter) subscribe(ctx context.Context, _ any, req *sdk.SubscribeRequest, _ *sdk.EmptyResult) {
	session, uris := server.ClientSessionFromContext(ctx), a.bridge.Serves(req.Params.URI)
	if session == nil || !a.serves(ctx) || len(uris) == 0 {
		return
	}
	id := session.SessionID()
	lasting, _, err := a.subscriptions.Add(ctx, id, req.Params.URI)
	// Nothing would end the subscriptions of a session that is stateless, or over.
	if _, registered := a.sessions.Load(id); !registered {
		a.subscriptions.End(id)
		return
	}
	if err == nil {
		err = a.bridge.Subscribe(lasting, a.peer(ctx, req.Header), uris, func(uri string) {
			_ = a.host.SendNotificationToSpecificClient(id, sdk.MethodNotificationResourceUpdated, map[string]any{"uri": uri})
		})
	}
	a.report(ctx, req.Method, err)
}

// listen's subscriptions last as long as its request.
func (a *adapter) listen(ctx context.Context, id any, req *sdk.SubscriptionsListenRequest) {
	session, uris := server.ClientSessionFromContext(ctx), a.bridge.Serves(req.Params.Notifications.ResourceSubscriptions...)
	if session == nil || !a.serves(ctx) || len(uris) == 0 {
		return
	}
	err := a.bridge.Subscribe(ctx, a.peer(ctx, req.Header), uris, func(uri string) {
		// Straight to the session: the server's methods cannot set a notification's _meta.
		update := sdk.JSONRPCNotification{JSONRPC: sdk.JSONRPC_VERSION}
		update.Method = sdk.MethodNotificationResourceUpdated
		update.Params.Meta = map[string]any{sdk.MetaKeySubscriptionID: id}
		update.Params.AdditionalFields = map[string]any{"uri": uri}
		select {
		case session.NotificationChannel() <- update:
		case <-ctx.Done():
		}
	})
	a.report(ctx, req.Method, err)
}
