package mcp

import (
	"context"
	"io"
	"sync"
	"sync/atomic"

	"github.com/mcpgen/mcpgen/runtime/internal/catalog"
	"github.com/mcpgen/mcpgen/runtime/internal/core"
	"github.com/mcpgen/mcpgen/runtime/internal/hub"
	"github.com/mcpgen/mcpgen/runtime/internal/process"
	"github.com/mcpgen/mcpgen/runtime/internal/profile"
	"github.com/mcpgen/mcpgen/runtime/internal/relay"
	"github.com/mcpgen/mcpgen/runtime/internal/seal"
)

// A Server holds tools, resources and prompts, and answers requests about them
// on any number of connections. Its methods are safe for concurrent use.
type Server struct {
	// Options may be changed until the server starts, or one that it is mounted
	// in does.
	Options Options

	catalog  catalog.Catalog[*entry]
	editing  sync.Mutex // orders edits, so that none is lost
	addTasks sync.Once

	// These are set where the server holds an upstream's features for package mcpproxy.
	upstream relay.Upstream
	gateway  gateway

	// Requests read these without a lock. Each is replaced whole, under mu.
	mu        sync.Mutex
	methods   atomic.Pointer[methodTable]
	policy    atomic.Pointer[policy]
	parents   atomic.Pointer[[]*Server] // the servers that it is mounted in
	handler   atomic.Pointer[Handler]   // the outermost middleware, if any
	innermost *atomic.Pointer[Handler]  // what the last middleware calls
	started   atomic.Pointer[instance]

	identity atomic.Pointer[identity] // its own from the start, unless an upstream has given one
}

// NewServer returns a server with no features.
func NewServer(options Options) *Server { return &Server{Options: options} }

// An instance is a server that has started: its options are settled. It is the
// core.Protocol that transports call.
type instance struct {
	*Server
	opts      Options
	schemas   profile.Profile
	core      *core.Server
	tasks     atomic.Value // a *task.Manager, once there is a use for one
	snapshots catalog.Snapshots[listedResource]
	digests   [catalog.Sections]listDigest
	// decodedBytes is what the arguments of runs take, where no transport counts it.
	decodedBytes atomic.Int64
	logMu        sync.Mutex
}

func (s *Server) start() (*instance, error) {
	if in := s.started.Load(); in != nil {
		return in, nil
	}
	opts, err := s.Options.withDefaults()
	if err != nil {
		return nil, err
	}
	schemas, err := profile.Parse(opts.Schemas)
	if err != nil {
		return nil, err
	}
	if err := s.settle(); err != nil {
		return nil, err
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	if in := s.started.Load(); in != nil {
		return in, nil
	}
	s.methods.Store(s.methodTable())
	in := &instance{Server: s, opts: opts, schemas: schemas}
	in.core = &core.Server{
		Protocol:        in,
		MaxMessageBytes: opts.MaxMessageBytes, MaxDepth: opts.MaxDepth, MaxCalls: opts.MaxCalls,
		MaxIDBytes: opts.MaxIDBytes, MaxUnsentBytes: opts.MaxUnsentBytes,
		DrainTimeout: opts.DrainTimeout, ShutdownTimeout: opts.ShutdownTimeout, StateTTL: opts.StateTTL, Logger: opts.Logger,
		Store: opts.Backend, Hub: hub.New(opts.Backend), Key: (*seal.Key)(opts.StateKey),
	}

	s.identity.CompareAndSwap(nil, newIdentity(&in.opts))
	in.logUnconverted()
	s.started.Store(in)
	return in, nil
}

// DrainTasks implements core.Protocol.
func (in *instance) DrainTasks(ctx context.Context) {
	if tasks, ok := in.tasks.Load().(interface{ Drain(context.Context) }); ok {
		tasks.Drain(ctx)
	}
}

// Log implements core.Protocol.
func (in *instance) Log(message string) {
	message = process.Redact(message)
	if in.opts.Logger != nil {
		in.opts.Logger.ErrorContext(context.Background(), message)
		return
	}
	in.logMu.Lock()
	defer in.logMu.Unlock()
	_, _ = io.WriteString(in.opts.ErrorLog, in.opts.Name+": "+message+"\n") // there is nowhere else to report to
}
