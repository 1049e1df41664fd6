package mcpclient

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// Options configure a [Client]. The zero value of each field is its default,
// and a nil *Options means all the defaults.
type Options struct {
	// Name and Version identify the client. Default: "mcpclient" and "0".
	Name, Version string
	// Protocol pins a revision, such as "2025-06-18". Default: the newest that
	// both sides speak.
	Protocol string

	// Header is sent with every HTTP request, and never to another origin.
	Header http.Header
	// HTTPClient makes the HTTP requests. Its Timeout, if any, also cuts long
	// calls and subscriptions short. Default: [http.DefaultClient].
	HTTPClient *http.Client
	// SSE makes [Dial] use HTTP+SSE without trying Streamable HTTP first.
	SSE bool

	// Interceptors wrap every request that the client sends, the first outermost.
	Interceptors []Interceptor
	// Extensions declares the extensions that the program supports, in every
	// revision. A key is an identifier with a prefix, such as "com.example/audit",
	// and its value is a JSON object of settings, or nil for none. [Client.Do]
	// calls their methods. The tasks extension is the client's own: see NoTasks.
	Extensions map[string]mcpjson.Raw

	// Ask has the user fill in a form. It returns a value that marshals to a
	// JSON object, or nil; fields that it leaves out get their defaults. To say
	// no, it returns [mcp.ErrDeclined] or [mcp.ErrCancelled].
	//
	// The server is told that it may ask only for what has a function here: Ask,
	// AskURL, Sample or Roots. They may be called concurrently. Any other error
	// of theirs, and any at all of Sample or Roots, fails the call in revision
	// 2026-07-28. An older server is sent a refusal instead, which has the error's
	// text only if that is an [*mcp.Error] without Received set.
	Ask func(ctx context.Context, form Form) (any, error)
	// AskURL asks the user to visit a web page. It returns nil if they agree,
	// or else [mcp.ErrDeclined] or [mcp.ErrCancelled].
	AskURL func(ctx context.Context, message, url string) error
	// Sample has the client's model answer.
	Sample func(ctx context.Context, req mcp.SampleRequest) (*mcp.SampleResult, error)
	// Roots lists the folders that the server may work in.
	Roots func(ctx context.Context) ([]mcp.Root, error)
	// NoTasks keeps the server from running calls as tasks. A tool that runs
	// only as one then fails.
	NoTasks bool

	// Log receives the server's log messages, one at a time. The connection
	// waits for it, so it must not call the client.
	Log func(LogEntry)
	// LogLevel is the least severe level that Log wants. Default: info.
	LogLevel mcp.LogLevel
	// Warn is told what the client skipped, such as a malformed tool or a line
	// of output that is not JSON. It is called as Log is. Of one kind it gets at
	// most 20 a minute, and then a count of the others when the minute ends or
	// the client is closed.
	Warn func(error)

	// ConnectTimeout limits connecting, a server's start included, but not the time
	// that package mcpoauth spends signing in. Default: 1 min.
	ConnectTimeout time.Duration
	// ProbeTimeout is how long a server has to answer server/discover before
	// the client tries initialize. Default: 5 s.
	ProbeTimeout time.Duration
	// CloseTimeout is how long each step of [Client.Close] waits. Default: 2 s.
	CloseTimeout time.Duration
	// RetryTimeout is how long a message is retried after it first fails. That is
	// done for status 429 or 503 with Retry-After, unless a tool may have run, and
	// for a task's polls after any network or server error. When time is up, the
	// last error is returned. Default: 1 min. Negative means never.
	RetryTimeout time.Duration
	// MaxMessageBytes limits a message from the server, and also all the pages
	// of one list, or all of the server's unanswered requests, together.
	// Default: 64 MiB.
	MaxMessageBytes int
	// MaxValues limits the JSON values in each of those, since a value of three
	// bytes can decode to 300. What stays JSON is not counted: a tool's structured
	// content, and the result of [Client.Do]. Default: 1,000,000.
	MaxValues int
	// MaxDecodedBytes limits the memory that one result takes in the types of a
	// generated client. Default: 8 times MaxMessageBytes.
	MaxDecodedBytes int
	// MaxAsks limits the asks of one round, and the server's unanswered requests.
	// Default: 1,024.
	MaxAsks int
	// MaxPages limits the pages of one list. Default: 10,000.
	MaxPages int
	// MaxRounds limits how often one call may ask for input. Default: 100.
	MaxRounds int
}

// A Form is a server's question to the user.
type Form struct {
	// Message says what the server wants, and why.
	Message string
	// Schema is the JSON Schema of the answer: an object of strings, numbers,
	// booleans and choices. With no properties, it asks for a confirmation.
	Schema mcpjson.Raw
}

// A LogEntry is a log message from the server. Logger is empty if it names none.
type LogEntry struct {
	Level  mcp.LogLevel `json:"level"`
	Logger string       `json:"logger,omitempty"`
	Data   mcpjson.Raw  `json:"data"` // any JSON value, most often a string
}

// CallOptions configure one request. A nil *CallOptions means none.
type CallOptions struct {
	// Progress is called on the caller's goroutine, before the request returns.
	// If it falls 1,024 reports behind, the oldest are dropped. A message is cut
	// at 8 KiB.
	Progress func(Progress)
	// Meta is added to the request's _meta, in every round of asks. The keys that
	// the client sets itself, such as the progress token, take precedence.
	Meta map[string]any
}

// Progress says how far a request has come. A task reports only a Message.
type Progress struct {
	Done    float64 `json:"progress"`
	Total   float64 `json:"total,omitempty"` // zero if unknown
	Message string  `json:"message,omitempty"`
}

// pin returns the pinned revision, or zero.
func (o *Options) pin() wire.Revision { return wire.ParseRevision(o.Protocol) }

// resolve returns a checked copy of the options with the defaults filled in.
func (o *Options) resolve() (Options, error) {
	var r Options
	if o != nil {
		r = *o
	}
	if r.Protocol != "" && r.pin() == 0 {
		return r, fmt.Errorf("unknown protocol revision %q; use one of %s", r.Protocol, strings.Join(wire.Revisions(wire.Rev20241105), ", "))
	}
	if min(r.ConnectTimeout, r.ProbeTimeout, r.CloseTimeout) < 0 || min(r.MaxMessageBytes, r.MaxValues, r.MaxDecodedBytes, r.MaxAsks, r.MaxPages, r.MaxRounds) < 0 {
		return r, errors.New("a timeout or limit in mcpclient.Options is negative")
	}
	if slices.ContainsFunc(r.Interceptors, func(i Interceptor) bool { return i == nil }) {
		return r, errors.New("an interceptor in mcpclient.Options is nil")
	}
	var err error
	if r.Extensions, err = checkedExtensions(r.Extensions); err != nil {
		return r, err
	}
	r.Name = cmp.Or(r.Name, "mcpclient")
	r.Version = cmp.Or(r.Version, "0")
	r.Header = r.Header.Clone()
	r.HTTPClient = cmp.Or(r.HTTPClient, http.DefaultClient)
	r.LogLevel = cmp.Or(r.LogLevel, "info")
	r.ConnectTimeout = cmp.Or(r.ConnectTimeout, time.Minute)
	r.ProbeTimeout = cmp.Or(r.ProbeTimeout, 5*time.Second)
	r.CloseTimeout = cmp.Or(r.CloseTimeout, 2*time.Second)
	r.MaxMessageBytes = cmp.Or(r.MaxMessageBytes, 64<<20)
	r.RetryTimeout = cmp.Or(r.RetryTimeout, time.Minute)
	r.MaxValues = cmp.Or(r.MaxValues, 1_000_000)
	r.MaxDecodedBytes = cmp.Or(r.MaxDecodedBytes, 8*min(r.MaxMessageBytes, math.MaxInt/8))
	r.MaxAsks = cmp.Or(r.MaxAsks, 1024)
	r.MaxPages = cmp.Or(r.MaxPages, 10_000)
	r.MaxRounds = cmp.Or(r.MaxRounds, 100)
	return r, nil
}

// checkedExtensions returns a copy, never nil, in which each value is an object.
func checkedExtensions(given map[string]mcpjson.Raw) (map[string]mcpjson.Raw, error) {
	checked := map[string]mcpjson.Raw{}
	for id, settings := range given {
		if prefix, name, _ := strings.Cut(id, "/"); prefix == "" || name == "" {
			return nil, fmt.Errorf("the extension %q needs a prefix and a name, like com.example/audit", id)
		}
		if id == wire.TasksExtension {
			return nil, fmt.Errorf("the client declares the extension %s itself, unless NoTasks is set", id)
		}
		var err error
		if checked[id], err = encodeObject(settings); err != nil {
			return nil, fmt.Errorf("the settings of the extension %s: %w", id, err)
		}
	}
	return checked, nil
}
