package mcpagent

import (
	"context"

	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// A Model writes the next message of a conversation. Implement it, and set
// [Options.Model], for a provider that speaks neither of the APIs of an [Endpoint].
type Model interface {
	// Reply must not change req or what it refers to. It should report a refusal
	// as an [*APIError]. If that has the Code "context_length_exceeded", the agent
	// drops old turns and asks again. It retries after no other error.
	Reply(ctx context.Context, req *Request) (*Reply, error)
}

// A Request is all that a [Model] is told for one reply.
type Request struct {
	// System is the system message. It may be empty.
	System string
	// Messages is the conversation, the oldest first. Each call has its result.
	Messages []Message
	// Functions are the tools that the model may call.
	Functions []Function
	// OnText takes the reply's text piece by piece, on the goroutine that called
	// Reply. A model that does not stream need not call it.
	OnText func(text string)
}

// A Function is a tool as a model is offered it.
type Function struct {
	// Name is unique, and 1 to 64 ASCII letters, digits, underscores and hyphens.
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
	// Parameters is a JSON Schema of type "object".
	Parameters mcpjson.Raw `json:"parameters"`
}

// A Message is the user's or the model's part of a conversation.
type Message struct {
	Role mcp.Role `json:"role"`
	Text string   `json:"text,omitempty"`
	// Images go with a user's text, if [Options.Images] is set.
	Images []mcp.Content `json:"images,omitempty"`
	// Calls and Extra are those of the [Reply] that a model's message was.
	Calls []FunctionCall `json:"calls,omitempty"`
	Extra mcpjson.Raw    `json:"extra,omitempty"`
}

// A FunctionCall is a model's call of a [Function] and, in a [Request], its result.
type FunctionCall struct {
	// ID is replaced if it is empty or another call has it.
	ID   string `json:"id"`
	Name string `json:"name"`
	// Arguments is whatever the model wrote. In a Request it is a JSON object.
	Arguments string `json:"arguments"`
	// Extra is like [Reply.Extra], for one call.
	Extra mcpjson.Raw `json:"extra,omitempty"`

	// Result is what the model is told, and is never empty. The agent sets it and
	// the fields below.
	Result string `json:"result"`
	// Images are those of the result, if [Options.Images] is set: PNG, JPEG, GIF or WebP.
	Images []mcp.Content `json:"images,omitempty"`
	// Failed means that the tool failed or did not run. Result says so too.
	Failed bool `json:"failed,omitempty"`
}

// A Reply is one message of a [Model].
type Reply struct {
	// Text is the whole text, streamed or not.
	Text string
	// Calls are run, and then the model is asked again. With none, Text is the answer.
	Calls []FunctionCall
	// Extra is any JSON value that the provider wants back with this message, such
	// as signed reasoning. The agent keeps it and does not read it.
	Extra mcpjson.Raw
	Usage Usage
	// Truncated means that a limit on length ended the reply, and Filtered that a
	// content filter did.
	Truncated, Filtered bool
}

// Usage counts tokens as the provider reports them. What it does not report is zero.
type Usage struct {
	InputTokens int `json:"inputTokens"`
	// CachedTokens is the part of InputTokens that was read from a cache.
	CachedTokens int `json:"cachedTokens"`
	OutputTokens int `json:"outputTokens"`
	// ReasoningTokens is the part of OutputTokens that was spent on reasoning.
	ReasoningTokens int `json:"reasoningTokens"`
}

func (u *Usage) add(more Usage) {
	u.InputTokens += more.InputTokens
	u.CachedTokens += more.CachedTokens
	u.OutputTokens += more.OutputTokens
	u.ReasoningTokens += more.ReasoningTokens
}
