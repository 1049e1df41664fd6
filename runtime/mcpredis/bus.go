package mcpredis

import (
	"context"
	"crypto/rand"
	"time"

	"github.com/redis/go-redis/v9"
)

// resubscribeDelay spaces the attempts to subscribe while Redis is down.
const resubscribeDelay = 200 * time.Millisecond

// shardPublishScript publishes in a cluster, where PUBLISH counts only the
// subscribers of whichever node it is sent to. A script with a key runs on the
// master. It sends nothing that the master has no subscriber for, as one left on
// a former master would get a message that the sender takes to be unheard.
var shardPublishScript = redis.NewScript(`
if redis.call('PUBSUB', 'SHARDNUMSUB', KEYS[1])[2] == 0 then
	return 0
end
return redis.call('SPUBLISH', KEYS[1], ARGV[1])`)

// Publish implements [mcp.Backend].
func (b *Backend) Publish(ctx context.Context, topic string, message []byte) (heard bool, err error) {
	if b.cluster != nil {
		reply, err := b.eval(ctx, writes, shardPublishScript, []string{b.channel(topic)}, message)
		return err == nil && reply != int64(0), err
	}
	err = b.do(ctx, writes, func(ctx context.Context) error {
		receivers, err := b.client.Publish(ctx, b.channel(topic), message).Result()
		heard = receivers > 0
		return err
	})
	return heard, err
}

// A subscription is one connection's subscription to a topic.
type subscription struct {
	*redis.PubSub
	// probe is a second topic that only this connection has, if the master can
	// move. A former master answers pings, but does not get what is published.
	probe string
}

// Subscribe implements [mcp.Backend]. Each subscription holds a connection.
func (b *Backend) Subscribe(ctx context.Context, topic string, deliver func(message []byte)) {
	ctx, cancel := context.WithCancel(ctx)
	release := context.AfterFunc(b.lifetime, cancel)
	sub := b.subscribe(ctx, topic)
	go func() {
		defer release()
		for {
			if sub != nil {
				b.relay(ctx, sub, deliver)
			}
			select {
			case <-ctx.Done():
				return
			case <-time.After(resubscribeDelay):
			}
			// The gap is reported once it has closed, so that whatever the
			// subscriber reads to catch up cannot go stale unnoticed.
			if sub = b.subscribe(ctx, topic); sub != nil && ctx.Err() == nil {
				deliver(nil)
			}
		}
	}()
}

// subscribe returns a subscription that Redis has confirmed, or nil.
func (b *Backend) subscribe(ctx context.Context, topic string) *subscription {
	ctx, cancel := context.WithTimeout(ctx, b.timeout)
	defer cancel()
	sub, channels := &subscription{PubSub: b.client.Subscribe(ctx)}, []string{b.channel(topic)}
	if b.failsOver {
		sub.probe = "probe." + rand.Text()
		channels = append(channels, b.channel(sub.probe))
	}
	join := sub.Subscribe
	if b.cluster != nil {
		join = sub.SSubscribe
	}
	err := join(ctx, channels...)
	for range channels {
		if err == nil {
			_, err = sub.ReceiveTimeout(ctx, b.timeout)
		}
	}
	if err != nil || b.stranded(ctx, sub) {
		b.locateAgain()
		sub.Close()
		return nil
	}
	return sub
}

// stranded reports whether the master is known not to have a subscription.
func (b *Backend) stranded(ctx context.Context, sub *subscription) bool {
	if sub.probe == "" {
		return false
	}
	heard, err := b.Publish(ctx, sub.probe, []byte("1"))
	return !heard && err == nil
}

// relay delivers messages until ctx ends or the connection fails, falls silent
// or is stranded, and has the subscription closed.
func (b *Backend) relay(ctx context.Context, sub *subscription, deliver func([]byte)) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	context.AfterFunc(ctx, func() { sub.Close() })
	go func() {
		defer cancel()
		for ticks := time.Tick(b.timeout); ; {
			select {
			case <-ctx.Done():
				return
			case <-ticks:
				if sub.Ping(ctx) != nil || b.stranded(ctx, sub) {
					return
				}
			}
		}
	}()
	for {
		// A timeout may cut a message in half, so the connection is never
		// read again after one.
		received, err := sub.ReceiveTimeout(ctx, 2*b.timeout)
		if err != nil || ctx.Err() != nil {
			return
		}
		switch received := received.(type) {
		case *redis.Message:
			if sub.probe == "" || received.Channel != b.channel(sub.probe) {
				deliver([]byte(received.Payload))
			}
		case *redis.Subscription: // go-redis has reconnected of its own accord, or the shard has moved
			return
		}
	}
}
