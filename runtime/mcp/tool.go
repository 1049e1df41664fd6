package mcp

import (
	"context"
	"strings"
	"time"

	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// A Tool describes a function that a model can call.
type Tool struct {
	// Name is 1 to 128 ASCII letters, digits, underscores, hyphens and dots.
	Name        string `json:"name"`
	Title       string `json:"title,omitempty"`
	Description string `json:"description,omitempty"`
	Icons       []Icon `json:"icons,omitempty"`

	// InputSchema is a JSON Schema of type "object"; nil means no arguments.
	// The server publishes it, and the handler enforces it.
	InputSchema mcpjson.Raw `json:"inputSchema"`
	// OutputSchema, if set, is the schema of the structured result.
	OutputSchema mcpjson.Raw `json:"outputSchema,omitempty"`

	Hints ToolHints   `json:"annotations,omitzero"`
	Meta  mcpjson.Raw `json:"_meta,omitempty"` // an object

	// Aliases are former names: callable, but not listed.
	Aliases []string `json:"-"`
	// Toolset is the group that [Options.Toolsets] selects it by.
	Toolset string `json:"-"`
	// Scopes must all be held by the caller, except under [Server.Serve], as on
	// stdio, under [Server.Handle], and for a trusted [Sender].
	Scopes []string `json:"-"`
	// Timeout limits each run of the handler; zero means no limit.
	Timeout time.Duration `json:"-"`
	// Strict turns off the repair of arguments in [Request.Decoder].
	Strict bool `json:"-"`
	// Task says whether calls run as tasks.
	Task TaskMode `json:"-"`
	// Hooks wrap the runs of this tool alone, inside those of every server. The
	// first is outermost. Where the tool is mounted, they see its name with
	// every prefix. Package mcprate has one.
	Hooks []Hook `json:"-"`
}

// ToolHints tell a host what a tool may do, so that it can decide when to ask
// the user. Where a pointer is nil, hosts assume true.
type ToolHints struct {
	ReadOnly    bool  `json:"readOnlyHint,omitempty"`
	Destructive *bool `json:"destructiveHint,omitempty"`
	Idempotent  bool  `json:"idempotentHint,omitempty"`
	OpenWorld   *bool `json:"openWorldHint,omitempty"`
}

// A TaskMode says when a tool runs as a task: in the background, with the
// client polling for its result.
type TaskMode int

// The task modes.
const (
	TaskNever    TaskMode = iota
	TaskOptional          // for clients that support tasks
	TaskRequired          // always; other clients are refused
	TaskManual            // from the point where the handler calls StartTask
)

// A ToolHandler runs a tool. An [*Error] becomes a protocol error, and any
// other error a result with IsError set and the error's text. The result is
// ignored when there is an error; a nil result has empty content.
type ToolHandler func(ctx context.Context, req *Request) (*ToolResult, error)

// A ToolResult is the outcome of a call.
type ToolResult struct {
	Content []Content `json:"content"`
	// Structured is a JSON object. If Content is empty, the same JSON is sent
	// as text too.
	Structured mcpjson.Raw `json:"structuredContent,omitempty"`
	// Value is any JSON value v, for use in place of Structured. It is sent as
	// the object {"result": v} and, if Content is empty, v is the text.
	Value mcpjson.Raw `json:"-"`
	// IsError marks a failure that the model should see and may correct.
	IsError bool        `json:"isError,omitempty"`
	Meta    mcpjson.Raw `json:"_meta,omitempty"` // an object
}

// TextResult returns a result of one text block.
func TextResult(text string) *ToolResult {
	return &ToolResult{Content: []Content{Text(text)}}
}

// Text returns the result's text blocks, joined by newlines.
func (r *ToolResult) Text() string {
	var texts []string
	for i := range r.Content {
		if c := &r.Content[i]; c.Type == ContentText || c.Type == "" {
			texts = append(texts, c.Text)
		}
	}
	return strings.Join(texts, "\n")
}
