// Package ratelimit counts events by key, in a server's backend if that can, and
// otherwise in this process.
package ratelimit

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"net/netip"
	"strconv"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/core"
)

// A Counter has the method of mcprate.Counter.
type Counter interface {
	Take(ctx context.Context, key string, count int, per time.Duration) (wait time.Duration, err error)
}

// retryDelay is how long a backend that failed is left alone, so that requests
// do not each wait for its timeout.
const retryDelay = 2 * time.Second

// A Limiter allows each key count events at once, and count more in each period.
// It is safe for concurrent use.
type Limiter struct {
	count int
	per   time.Duration
	name  string // keeps limits of different sizes apart in the backend
	local buckets
}

// New returns a limiter. count and per must be positive.
func New(count int, per time.Duration) *Limiter {
	return &Limiter{count: count, per: per, name: strconv.Itoa(count) + "/" + per.String() + " "}
}

// A digest stands for a key. It has a fixed size, and keeps callers' names out of
// the backend.
type digest [16]byte

// Take counts an event and returns zero, or returns how long it is until one would
// be allowed.
func (l *Limiter) Take(ctx context.Context, server *core.Server, key string) time.Duration {
	sum := sha256.Sum256([]byte(l.name + key))
	id := digest(sum[:])
	// Counting here all along means that an outage grants nobody a fresh burst.
	localWait := l.local.take(id, l.count, l.per)
	if wait, ok := l.takeShared(ctx, server, id); ok {
		return wait
	}
	return localWait
}

// takeShared reports false if the backend cannot count, now or ever.
func (l *Limiter) takeShared(ctx context.Context, server *core.Server, id digest) (wait time.Duration, ok bool) {
	counter, ok := server.Store.(Counter)
	if !ok {
		return 0, false
	}
	retryAt := &server.CounterRetryAt
	// During an outage, only the request that moves the time on tries the backend.
	at := retryAt.Load()
	if at != nil && (time.Now().Before(*at) || !retryAt.CompareAndSwap(at, new(time.Now().Add(retryDelay)))) {
		return 0, false
	}
	// A client that hangs up must not look like an outage.
	wait, err := counter.Take(context.WithoutCancel(ctx), hex.EncodeToString(id[:]), l.count, l.per)
	if err != nil {
		if retryAt.Swap(new(time.Now().Add(retryDelay))) == nil {
			server.Warn("rate limits are counted by this replica alone until the backend is back: " + err.Error())
		}
		return 0, false
	}
	if at != nil && retryAt.Swap(nil) != nil {
		server.Inform("rate limits are counted in the backend again")
	}
	return wait, true
}

// Sender names whom a request is charged to: its caller, or else its address. An
// IPv6 address stands for its /64, as one machine commonly has all of that.
func Sender(from *core.Origin) string {
	if from.Caller != nil {
		return from.Caller.Owner()
	}
	withPort, _ := netip.ParseAddrPort(from.Address)
	bare, _ := netip.ParseAddr(from.Address) // as middleware for proxies leaves it
	switch addr := cmp.Or(withPort.Addr(), bare).Unmap(); {
	case addr.Is4():
		return addr.String()
	case addr.Is6():
		return netip.PrefixFrom(addr, 64).Masked().String()
	}
	return from.Address
}

// Seconds rounds a wait up, so that a client that waits as told is let in.
func Seconds(wait time.Duration) string {
	return strconv.FormatInt(int64((wait+time.Second-1)/time.Second), 10)
}
