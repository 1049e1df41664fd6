package dev

import (
	"context"
	"errors"
	"strings"
	"sync"
	"time"

	"github.com/mcpgen/mcpgen/runtime/mcp"
)

// A gate holds the state of the package comment, and keeps requests waiting while
// that is BUILDING.
type gate struct {
	wake chan struct{} // there is a change that no build has begun on

	mu       sync.Mutex
	settled  chan struct{} // closed when BUILDING ends; nil in other states
	failure  error         // of the last build that finished
	giveUp   context.CancelFunc
	isClosed bool
}

func newGate() *gate {
	g := &gate{wake: make(chan struct{}, 1), giveUp: func() {}}
	g.changed()
	return g
}

// changed enters BUILDING, and cancels the build that is under way.
func (g *gate) changed() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.changedLocked()
}

func (g *gate) changedLocked() {
	if g.isClosed {
		return
	}
	if g.settled == nil {
		g.settled = make(chan struct{})
	}
	g.giveUp()
	select {
	case g.wake <- struct{}{}:
	default:
	}
}

// awaitChange waits for a change, and then until there has been none for quiet. It
// reports false if ctx ends first.
func (g *gate) awaitChange(ctx context.Context, quiet time.Duration) bool {
	var rested <-chan time.Time
	for {
		select {
		case <-g.wake:
			rested = time.After(quiet)
		case <-rested:
			return true
		case <-ctx.Done():
			return false
		}
	}
}

// begin returns the context of a build, which the next change cancels.
func (g *gate) begin(ctx context.Context) context.Context {
	g.mu.Lock()
	defer g.mu.Unlock()
	select {
	case <-g.wake: // this build covers it
	default:
	}
	ctx, g.giveUp = context.WithCancel(ctx)
	return ctx
}

// settle ends BUILDING with the outcome of a build, unless a change has cancelled that.
func (g *gate) settle(build context.Context, failure error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if build.Err() == nil {
		g.settleLocked(failure)
	}
}

func (g *gate) settleLocked(failure error) {
	g.failure = failure
	if g.settled != nil {
		close(g.settled)
		g.settled = nil
	}
}

// startPatience is how long requests wait for a server to start. Hosts give up on theirs
// after 30 or 60 s, and would never hear of one that hangs.
const startPatience = 10 * time.Second

var errStarting = errors.New("the server is built and running, but has not answered yet: " +
	"its start-up is slow or stuck, or it does not serve on standard input")

// duringStart returns the result of start. If that is slow, it calls slow, and ends
// BUILDING with errStarting in the meantime.
func (g *gate) duringStart(build context.Context, start func() error, slow func()) error {
	done := make(chan error, 1)
	go func() { done <- start() }()
	select {
	case err := <-done:
		return err
	case <-time.After(startPatience):
		slow()
		g.settle(build, errStarting)
		return <-done
	}
}

// close fails the calls that wait, and later ones.
func (g *gate) close() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.isClosed = true
	g.settleLocked(errors.New("mcpgen dev is stopping"))
}

// await waits until BUILDING is over, and returns why the state is BROKEN, or nil. With
// retry it first builds again if BROKEN: the cause may be no file, but a database that
// was down. A server that is still starting is left to do so.
func (g *gate) await(ctx context.Context, retry bool) error {
	g.mu.Lock()
	if retry && g.settled == nil && g.failure != nil && !errors.Is(g.failure, errStarting) {
		g.changedLocked()
	}
	settled := g.settled
	g.mu.Unlock()
	if settled != nil {
		select {
		case <-settled:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.failure
}

// middleware answers for the server while it is BROKEN. It comes before the look-up of a
// feature, so that a call of a tool that the broken edit added also gets the diagnostics.
func (g *gate) middleware(next mcp.Handler) mcp.Handler {
	return func(ctx context.Context, req *mcp.Request) (mcp.Result, error) {
		switch method := req.Method; {
		case method == "ping" || strings.HasPrefix(method, "tasks/") || req.Params().Get("requestState") != nil:
			// These need no build, or continue a call that is in flight.
		case method == "tools/call":
			wasBroken := req.Name == statusTool && g.isBroken()
			if err := g.await(ctx, true); err != nil {
				return failedCall(err), ctx.Err()
			} else if wasBroken {
				return mcp.TextResult("The server builds and runs now. List its tools again."), nil
			}
		case method == "resources/read" || method == "prompts/get":
			if err := g.await(ctx, true); err != nil {
				return nil, &mcp.Error{Code: mcp.CodeInternalError, Message: err.Error()}
			}
		default:
			_ = g.await(ctx, false) // the last good build answers
		}
		return next(ctx, req)
	}
}

func (g *gate) isBroken() bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.failure != nil
}

// statusTool is offered until a first build has run, as there is nothing else to call.
const statusTool = "mcpgen_diagnostics"

func offerStatusTool(s *mcp.Server) {
	tool := mcp.Tool{
		Name: statusTool, Hints: mcp.ToolHints{ReadOnly: true},
		Description: "Says why this server does not build or start. Its own tools appear once it does.",
	}
	// The middleware answers its calls. Adding it fails only if it is there already.
	_ = s.AddTool(tool, func(context.Context, *mcp.Request) (*mcp.ToolResult, error) { return nil, nil })
}
