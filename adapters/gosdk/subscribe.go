package gosdk

import (
	"context"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// Each subscriber is told by itself. Server.ResourceUpdated would tell them all,
// whatever the filters say of each.

func (a *adapter) subscribe(ctx context.Context, req *sdk.SubscribeRequest, native func() (sdk.Result, error)) (sdk.Result, error) {
	uris := a.bridge.Serves(req.Params.URI)
	if len(uris) == 0 {
		return native()
	}
	lasting, first, err := a.subscriptions.Add(ctx, req.Session, req.Params.URI)
	if err != nil {
		return nil, wireError(err)
	}
	if first {
		go func() {
			_ = req.Session.Wait() // why it ended is the host's concern
			a.subscriptions.End(req.Session)
		}()
	}
	err = a.bridge.Subscribe(lasting, a.peer(ctx, req), uris, func(uri string) {
		// Not ctx, whose values tie a message to the stream of a request that is over.
		// As in the SDK, a client that cannot be reached misses the news.
		_, _ = a.send(context.Background(), "notifications/resources/updated", &sdk.ServerRequest[*sdk.ResourceUpdatedNotificationParams]{
			Session: req.Session, Params: &sdk.ResourceUpdatedNotificationParams{URI: uri},
		})
	})
	var result sdk.Result
	if err == nil {
		result, err = native()
	}
	if err != nil {
		a.subscriptions.Remove(req.Session, req.Params.URI)
	}
	return result, wireError(err)
}

func (a *adapter) listen(ctx context.Context, req *sdk.SubscriptionsListenRequest, native func() (sdk.Result, error)) (sdk.Result, error) {
	if req.Params.Notifications == nil {
		return native()
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	uris := a.bridge.Serves(req.Params.Notifications.ResourceSubscriptions...)
	err := a.bridge.Subscribe(ctx, a.peer(ctx, req), uris, func(uri string) {
		_ = req.Session.NotifyResourceUpdated(ctx, &sdk.ResourceUpdatedNotificationParams{URI: uri}) // as above
	})
	if err != nil {
		return nil, wireError(err)
	}
	return native()
}
