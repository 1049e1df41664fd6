package mcp

import (
	"cmp"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/process"
	"github.com/mcpgen/mcpgen/runtime/internal/seal"
	"github.com/mcpgen/mcpgen/runtime/internal/store"
)

// Options configure a [Server]. The zero value of each field is its default.
type Options struct {
	// Name identifies the server to clients. Default: the program's name.
	Name string
	// Version defaults to the version in the program's build information.
	Version     string
	Title       string
	Description string
	Icons       []Icon
	// Instructions tell a model how to use the server.
	Instructions string

	// Strict turns off the repair of arguments for every tool.
	Strict bool
	// Schemas is the profile in which tools/list states input schemas, those of
	// mounted servers too. It never changes what a call must satisfy.
	//   - "full", the default, lists them as they are.
	//   - "portable" keeps to what OpenAI, Gemini and Anthropic all take, and also
	//     says each format, bound, default and pattern in words.
	//   - "openai-strict" suits OpenAI's strict mode: every property is required,
	//     and a null for an optional one is removed before the handler runs. A tool
	//     that cannot be stated so stays portable, and ErrorLog is told why.
	//
	// Any other name is an error when the server starts.
	Schemas string
	// IgnoreArguments names top-level keys that a host adds to calls. They are
	// dropped for every tool that does not declare them, under Strict too.
	IgnoreArguments []string
	// ReadOnly hides every tool that is not marked read-only. A hidden feature
	// is neither listed nor callable.
	ReadOnly bool
	// Toolsets, if not empty, hides the features of every other toolset.
	// Features in no toolset stay. A name that no feature has is an error.
	Toolsets []string
	// Tools, if not empty, hides every tool that it does not name, and ExcludeTools
	// every tool that it does. Each entry is a name or a pattern of [path.Match],
	// such as "get_*". One that matches no tool when the server starts is an error.
	Tools, ExcludeTools []string

	// PageSize is the most entries in one page of a list. Default: 1,000.
	PageSize int
	// ListTTL is how long a client may keep a list. Default: not at all.
	ListTTL time.Duration

	// MaxMessageBytes limits an incoming message. Default: 16 MiB.
	MaxMessageBytes int
	// MaxDecodedBytes limits the memory that one call's arguments, or one form's
	// answer, take as Go values. More is refused as invalid arguments. Default:
	// 8 times MaxMessageBytes, and at least 1 MiB.
	MaxDecodedBytes int
	// MaxDepth limits the nesting of JSON in a message. Default: 256.
	MaxDepth int
	// MaxIDBytes limits a request's id and its progress token, as JSON. Default:
	// 4 KiB.
	MaxIDBytes int
	// MaxUnsentBytes limits the answers that are held for one batch, or for one
	// connection whose client is not reading. No answer is dropped: on a
	// connection, a call waits until there is room for one as large as its
	// feature's recent ones, and in a batch the remaining requests are refused.
	// Default: 64 MiB.
	MaxUnsentBytes int
	// MaxCalls limits the requests running at once on a connection; more wait
	// their turn. It also limits those waiting on the client. Default: 1,024.
	MaxCalls int
	// MaxTasks limits the tasks that are kept, running or not. Beyond it, a tool
	// runs without a task, or fails if it requires one, except that callers who
	// hold few share a reserve of a quarter as many. Default: 10,000.
	MaxTasks int
	// MaxTaskBytes limits the results of tasks in this process's memory: beyond
	// it, the oldest of the caller who holds the most are dropped. It separately
	// limits the calls and answers that running tasks hold, as MaxTasks does
	// their number. Default: 256 MiB.
	MaxTaskBytes int

	// DrainTimeout is how long calls in flight may go on after a connection's
	// input ends. A connection that is full for as long, with no call ending,
	// refuses further requests until one does. Default: 30 s.
	DrainTimeout time.Duration
	// ShutdownTimeout is how long they may go on after the server is told to
	// stop. Default: 2 s for [Server.Serve] and stdio, 20 s for HTTP.
	ShutdownTimeout time.Duration

	// StateKey is the 32 bytes that seal state which travels through clients.
	// Default: the 64 hex digits in MCP_STATE_KEY, or else a random key.
	StateKey []byte
	// StateTTL is how long a client has to answer an ask. Default: 15 min.
	StateTTL time.Duration
	// TaskTTL is how long a task may run and its result is kept, counted from
	// its start. Default: 1 h.
	TaskTTL time.Duration
	// TaskLease is how soon a task fails when its process dies. Default: 15 s.
	TaskLease time.Duration

	// Backend holds the state that replicas share, and needs a StateKey that
	// they share too. The server stays subscribed to it until it is closed.
	// Default: this process's memory.
	Backend Backend

	// ErrorLog receives panics and other faults that no client should see, unless
	// there is a Logger. Default: standard error.
	ErrorLog io.Writer
	// Logger receives those faults, and a record for each finished run of a handler
	// and each refused HTTP request. Records hold no arguments or results, but do
	// hold handlers' errors. Default: none.
	Logger Logger
	// MaskErrors keeps the errors of handlers, hooks and custom methods from clients,
	// who get an id that the log explains. It spares those made by [Public], an
	// [*Error] that was not received, faults in arguments, the runtime's own, such
	// as timeouts, and those of middleware.
	MaskErrors bool
}

func (o Options) withDefaults() (Options, error) {
	if min(o.PageSize, o.MaxMessageBytes, o.MaxDecodedBytes, o.MaxDepth, o.MaxIDBytes, o.MaxUnsentBytes, o.MaxCalls, o.MaxTasks, o.MaxTaskBytes) < 0 ||
		min(o.ListTTL, o.DrainTimeout, o.ShutdownTimeout, o.StateTTL, o.TaskTTL, o.TaskLease) < 0 {
		return o, errors.New("a limit or duration in mcp.Options is negative")
	}
	o.Name = cmp.Or(o.Name, process.Name())
	if o.Version == "" {
		o.Version = process.Version()
	}
	o.PageSize = cmp.Or(o.PageSize, 1000)
	// Limits are added to and doubled, which must survive math.MaxInt for "none".
	o.MaxMessageBytes = min(cmp.Or(o.MaxMessageBytes, 16<<20), math.MaxInt/4)
	o.MaxDecodedBytes = min(cmp.Or(o.MaxDecodedBytes, max(8*min(o.MaxMessageBytes, math.MaxInt/32), 1<<20)), math.MaxInt/4)
	o.MaxDepth = cmp.Or(o.MaxDepth, 256)
	o.MaxCalls = min(cmp.Or(o.MaxCalls, 1024), math.MaxInt32/4)
	o.MaxTasks = cmp.Or(o.MaxTasks, 10_000)
	o.DrainTimeout = cmp.Or(o.DrainTimeout, 30*time.Second)
	o.StateTTL = cmp.Or(o.StateTTL, 15*time.Minute)
	o.TaskTTL = cmp.Or(o.TaskTTL, time.Hour)
	o.TaskLease = cmp.Or(o.TaskLease, 15*time.Second)
	o.ErrorLog = cmp.Or[io.Writer](o.ErrorLog, os.Stderr)
	o.Toolsets = slices.Clone(o.Toolsets)

	var err error
	o.StateKey, err = o.stateKey()
	if o.Backend == nil {
		o.Backend = new(store.Memory)
	}
	return o, err
}

func (o Options) stateKey() ([]byte, error) {
	const size = len(seal.Key{})
	switch env := strings.TrimSpace(os.Getenv("MCP_STATE_KEY")); {
	case o.StateKey != nil:
		if len(o.StateKey) != size {
			return nil, fmt.Errorf("mcp.Options.StateKey must be %d bytes, not %d", size, len(o.StateKey))
		}
		return slices.Clone(o.StateKey), nil
	case env != "":
		key, err := hex.DecodeString(env)
		if err != nil || len(key) != size {
			return nil, errors.New("MCP_STATE_KEY must be 64 hex digits; make one with: openssl rand -hex 32")
		}
		return key, nil
	case o.Backend != nil:
		return nil, errors.New("replicas that share a backend must share a key too: set MCP_STATE_KEY to the same 64 hex digits on each (make one with: openssl rand -hex 32)")
	}
	key := make([]byte, size)
	rand.Read(key)
	return key, nil
}
