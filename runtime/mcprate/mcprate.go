// Package mcprate limits how often each caller may use a tool.
//
// [Limit] returns a hook for [mcp.Tool].Hooks, which is what the option rate= of
// //mcp:tool generates. mcphttp.Options.Rate limits HTTP requests in the same way.
//
// Replicas count together if their backend is a [Counter], as that of package
// mcpredis is. Otherwise, and while the backend is down, each counts alone.
package mcprate

import (
	"context"
	"errors"
	"strconv"
	"sync"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/core"
	"github.com/mcpgen/mcpgen/runtime/internal/ratelimit"
	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcp"
)

// A Counter is an [mcp.Backend] that can count for all replicas.
type Counter interface {
	// Take atomically takes a token from the key's bucket, which starts with count
	// tokens, holds no more, and regains count in each period per. It returns zero
	// if there was one, and otherwise how long it is until there will be. It
	// should fail soon when the service is down.
	Take(ctx context.Context, key string, count int, per time.Duration) (wait time.Duration, err error)
}

var _ ratelimit.Counter = Counter(nil)

// Limit returns a hook that lets each caller make calls at a rate. Without
// authorization, each address is a caller over HTTP, and all other clients are
// one. Given to [mcp.Server.UseHook], it limits each tool, resource and prompt
// by itself. It panics unless the rate's fields are positive.
//
// A refused call fails with a public error that says when to retry, which for a
// tool is a result with IsError set. A call is charged once, however many rounds
// of asks it has, and also if it becomes a task. A round that is sent again, or
// that follows one which answered nothing, is charged as a new call.
func Limit(rate Rate) mcp.Hook {
	if rate.Count <= 0 || rate.Per <= 0 {
		panic("mcprate.Limit: the Count and Per of the rate must be positive")
	}
	l := &limit{rate: rate, calls: ratelimit.New(rate.Count, rate.Per)}
	return l.hook
}

type limit struct {
	rate  Rate
	calls *ratelimit.Limiter

	once   sync.Once
	rounds *ratelimit.Limiter // allows each round once while its state is valid
}

// placeKey is the key under which a context holds how many limits a run has met.
type placeKey struct{ inv *mcp.Invocation }

func (l *limit) hook(ctx context.Context, inv *mcp.Invocation, next func(context.Context) error) error {
	run, _ := ctx.Value(core.RunKey{}).(core.Run)
	if run.Server == nil {
		return errors.New("a hook passed on a context that is not made from the request's")
	}
	// Two limits of one rate on a feature must not share a count in the backend.
	outer, _ := ctx.Value(placeKey{inv}).(int)
	ctx = context.WithValue(ctx, placeKey{inv}, outer+1)
	place := strconv.Itoa(outer) + " "

	// Completers and listers are not calls.
	if inv.Method == wire.Complete || inv.Method == wire.ListResources || inv.Repeat && l.isPaid(ctx, run, place) {
		return next(ctx)
	}
	key := place + inv.Method + strconv.Quote(mcp.ServerFrom(ctx).Options.Name) + strconv.Quote(inv.Feature.Name) + ratelimit.Sender(run.From)
	if wait := l.calls.Take(ctx, run.Server, key); wait > 0 {
		return mcp.Public(errors.New(inv.Feature.Name + " is limited to " + l.rate.String() + " calls; retry in " + ratelimit.Seconds(wait) + "s"))
	}
	return next(ctx)
}

// isPaid reports whether a repeated run belongs to a call that has been charged.
func (l *limit) isPaid(ctx context.Context, run core.Run, place string) bool {
	if run.Round == "" {
		return true // the server itself went on with the call
	}
	l.once.Do(func() { l.rounds = ratelimit.New(1, run.Server.StateTTL) })
	return l.rounds.Take(ctx, run.Server, "round "+place+l.rate.String()+" "+run.Round) == 0
}
