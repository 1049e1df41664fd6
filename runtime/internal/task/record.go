package task

import (
	"maps"
	"strconv"
	"strings"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

const (
	kind = "task"
	// formatVersion is stored in every record. Later releases must read it.
	formatVersion = 1
	pollInterval  = 500 * time.Millisecond
	// maxStatusBytes cuts a status message, which every renewal writes again.
	maxStatusBytes = 16 << 10
)

// The statuses of a task.
const (
	working       = "working"
	inputRequired = "input_required"
	completed     = "completed"
	failed        = "failed"
	cancelled     = "cancelled"
)

// A Record is the stored state of a task.
type Record struct {
	ID     string
	Owner  string
	Tool   string
	Scopes []string
	// CallBytes is the size of the call that the work holds. It is not stored.
	CallBytes int

	version                          int64
	runner                           string // the address to nudge
	status, message                  string
	created, updated, expires, lease time.Time
	doubted                          time.Time // when a reader found the renewal overdue
	dropped                          bool      // the outcome was given up to save memory
	requests, responses              map[string]mcpjson.Raw
	result, failure                  mcpjson.Raw
}

func (r *Record) finished() bool { return r.status != working && r.status != inputRequired }

func (r *Record) set(status, message string) {
	if message = wire.Cut(message, maxStatusBytes); status != r.status || message != r.message {
		r.status, r.message, r.updated = status, message, time.Now()
	}
	if r.finished() {
		r.requests, r.responses = nil, nil
	}
}

// await makes the task wait for those of the requests that have no response.
func (r *Record) await(requests map[string]mcpjson.Raw, message string) {
	r.requests = maps.Clone(requests)
	maps.DeleteFunc(r.requests, func(key string, _ mcpjson.Raw) bool { return r.responses[key] != nil })
	if len(r.requests) > 0 {
		r.set(inputRequired, message)
	} else {
		r.set(working, message)
	}
}

// An outcome is how a task ended.
type outcome struct {
	status, message string
	result, failure mcpjson.Raw
}

// failure returns the outcome of a task that the server itself gives up.
func failure(message string) *outcome {
	var b wire.Builder
	b.Error("", wire.CodeInternalError, message, nil)
	return &outcome{status: failed, message: message, failure: b.B}
}

func (o *outcome) size() int { return len(o.message) + len(o.result) + len(o.failure) }

func (r *Record) end(o *outcome) {
	r.result, r.failure = o.result, o.failure
	r.set(o.status, o.message)
}

func (r *Record) outcome() *outcome { return &outcome{r.status, r.message, r.result, r.failure} }

// newID returns a task's id: its runner's address and its expiry. Should the
// backend lose the record, these say whom to ask for it, and until when.
func newID(address string, expires time.Time) string {
	return address + "." + strconv.FormatInt(expires.Unix(), 36)
}

// unexpired reports whether an id is that of a task which should still exist.
func unexpired(id string) bool {
	parts := strings.Split(id, ".")
	if len(parts) != 3 {
		return false
	}
	expires, err := strconv.ParseInt(parts[2], 36, 64)
	return err == nil && time.Now().Unix() < expires
}

// Write writes the members of the task as a client sees it.
func (r *Record) Write(b *wire.Builder) {
	const layout = "2006-01-02T15:04:05.000Z"
	b.String("taskId", r.ID)
	b.String("status", r.status)
	b.Optional("statusMessage", r.message)
	b.String("createdAt", r.created.UTC().Format(layout))
	b.String("lastUpdatedAt", r.updated.UTC().Format(layout))
	b.Int("ttlMs", r.expires.Sub(r.created).Milliseconds())
	b.Int("pollIntervalMs", pollInterval.Milliseconds())
	if r.status == inputRequired {
		b.Map("inputRequests", r.requests)
	}
	r.writeOutcome(b)
}

func (r *Record) writeOutcome(b *wire.Builder) {
	switch r.status {
	case completed:
		b.Trusted("result", r.result)
	case failed:
		b.Trusted("error", r.failure)
	}
}

func (r *Record) encode() []byte {
	var b wire.Builder
	b.Object("")
	b.Int("v", formatVersion)
	b.String("owner", r.Owner)
	b.String("tool", r.Tool)
	b.Strings("scopes", r.Scopes)
	b.String("runner", r.runner)
	b.String("status", r.status)
	b.String("message", r.message)
	b.Int("created", r.created.UnixMilli())
	b.Int("updated", r.updated.UnixMilli())
	b.Int("expires", r.expires.UnixMilli())
	b.Int("lease", r.lease.UnixMilli())
	if !r.doubted.IsZero() {
		b.Int("doubted", r.doubted.UnixMilli())
	}
	b.Map("requests", r.requests)
	b.Map("responses", r.responses)
	if r.dropped {
		b.Bool("dropped", true)
	} else {
		r.writeOutcome(&b)
	}
	b.End()
	return b.B
}

func decode(id string, data mcpjson.Raw) *Record {
	f := members(data)
	moment := func(key string) time.Time {
		if f[key] == nil {
			return time.Time{}
		}
		ms, _ := f[key].Int()
		return time.UnixMilli(ms)
	}
	version, _ := f["v"].Int()
	return &Record{
		ID: id, Owner: wire.Text(f["owner"]), Tool: wire.Text(f["tool"]), Scopes: wire.Texts(f["scopes"]),
		version: version, runner: wire.Text(f["runner"]), status: wire.Text(f["status"]), message: wire.Text(f["message"]),
		created: moment("created"), updated: moment("updated"), expires: moment("expires"), lease: moment("lease"),
		doubted: moment("doubted"), dropped: f["dropped"] != nil,
		requests: members(f["requests"]), responses: members(f["responses"]),
		result: f["result"], failure: f["error"],
	}
}

// members is called rather than inlined, to keep servers small.
//
//go:noinline
func members(object mcpjson.Raw) map[string]mcpjson.Raw { return maps.Collect(object.Members()) }
