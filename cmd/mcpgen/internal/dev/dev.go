package dev

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/mcpgen/mcpgen/cmd/mcpgen/internal/terminal"
	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpclient"
	"github.com/mcpgen/mcpgen/runtime/mcpproxy"
)

// quietTime is how long files must rest before a build, as a save is often several writes.
const quietTime = 20 * time.Millisecond

// Config says what to serve.
type Config struct {
	// Dir is where the go command and the server run.
	Dir string
	// Package names a package main, as the go command does.
	Package string
	// Tags are build tags.
	Tags []string
	// Args are the server's arguments.
	Args []string
	// Log gets reports, and the server's standard error. It must be safe for concurrent use.
	Log io.Writer
}

// A reloader keeps the latest build of a package running behind a server.
type reloader struct {
	Config
	server  *mcp.Server
	proxy   *mcpproxy.Proxy
	gate    *gate
	watcher *watcher
	builder *builder
	env     []string // added to the server's

	// Only the goroutine of loop uses these.
	running  *program // nil if none has started, or the last one failed to
	reported string   // the failure that the log has last shown
}

// Run calls serve with a server that stands for the package, and keeps that up to
// date until serve returns. It then ends its processes and removes its files. A package
// that does not build is no error, but one that is missing or is no program is.
func Run(ctx context.Context, config Config, serve func(*mcp.Server) error) (err error) {
	r := &reloader{Config: config, gate: newGate()}
	if r.builder, err = newBuilder(ctx, config); err != nil {
		return err
	}
	defer r.builder.close()
	if r.watcher, err = newWatcher(r.gate.changed, r.warn); err != nil {
		return err
	}
	defer r.watcher.close()

	r.server = mcp.NewServer(mcp.Options{Name: "mcpgen", ErrorLog: config.Log, ShutdownTimeout: 2 * time.Second})
	r.server.Use(r.gate.middleware, explainCrash)
	if r.proxy, err = mcpproxy.New(r.server, "", &mcpproxy.Options{Identify: true, Warn: r.warn}); err != nil {
		return err
	}
	defer r.proxy.Close()
	// With one key for all builds, a question that one asked can be answered to the next.
	if os.Getenv("MCP_STATE_KEY") == "" {
		var key [32]byte
		rand.Read(key[:])
		r.env = []string{"MCP_STATE_KEY=" + hex.EncodeToString(key[:])}
	}

	ctx, stop := context.WithCancel(ctx)
	var looping sync.WaitGroup
	defer looping.Wait()
	defer stop()
	looping.Go(func() { r.loop(ctx) })
	return serve(r.server)
}

// loop builds after each change, until ctx ends.
func (r *reloader) loop(ctx context.Context) {
	defer r.gate.close()
	for r.gate.awaitChange(ctx, quietTime) {
		attempt := r.gate.begin(ctx)
		began := time.Now()
		swapped, err := r.reload(attempt)
		if attempt.Err() != nil && !swapped {
			continue // a swap is reported even if a save has overtaken it
		}
		r.report(swapped, err, time.Since(began))
		if err != nil && r.running == nil {
			r.proxy.Suspend(err) // also after a start that a save cancelled, whose requests still wait
			r.offerStatus()
		}
		r.watcher.setBroken(err != nil)
		r.gate.settle(attempt, err)
	}
}

// reload builds the package, and swaps the server unless the program is the same.
func (r *reloader) reload(ctx context.Context) (swapped bool, err error) {
	next, err := r.builder.build(ctx, r.watcher)
	if err != nil {
		return false, fmt.Errorf("the server does not build:\n%w", err)
	}
	if r.running != nil && r.running.sum == next.sum {
		next.remove()
		return false, nil
	}
	r.proxy.Hold()
	r.running.remove()
	r.running = nil
	command := mcpclient.Command{Path: next.path, Args: r.Args, Env: r.env, Dir: r.Dir, Stderr: r.Log}
	connect := func() error { return r.proxy.Connect(ctx, start(command)) }
	slow := func() {
		r.logf("%v", errStarting)
		r.offerStatus()
	}
	r.server.RemoveTool(statusTool) // the program may have a tool of that name
	if err := r.gate.duringStart(ctx, connect, slow); err != nil {
		r.proxy.Hold() // or it would keep trying; calls in flight wait for the outcome
		next.remove()
		return false, fmt.Errorf("the server does not start: %w", err)
	}
	r.server.RemoveTool(statusTool) // a slow start has offered it again
	r.running = next
	return true, nil
}

// offerStatus gives clients something to call, if no build has run yet.
func (r *reloader) offerStatus() {
	if r.proxy.Server().Protocol == "" {
		offerStatusTool(r.server)
	}
}

func (r *reloader) report(swapped bool, failure error, took time.Duration) {
	switch {
	case failure != nil && failure.Error() == r.reported:
	case failure != nil:
		r.reported = failure.Error()
		r.logf("%v", failure)
	case swapped:
		r.reported = ""
		r.logf("started %s in %.1f s", r.proxy.Server().Name, took.Seconds())
	default:
		r.reported = ""
		r.logf("the program is unchanged, so it keeps running")
	}
}

func (r *reloader) warn(err error) {
	if !errors.Is(err, context.Canceled) {
		r.logf("warning: %v", err)
	}
}

func (c Config) logf(format string, args ...any) {
	fmt.Fprintln(c.Log, "mcpgen:", terminal.Safe(fmt.Sprintf(format, args...)))
}
