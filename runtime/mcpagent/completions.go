package mcpagent

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// completionsBody returns a request of the chat completions API.
func (c *api) completionsBody(req *Request) object {
	var messages, tools []object
	if req.System != "" {
		messages = append(messages, object{"role": "system", "content": req.System})
	}
	for _, m := range req.Messages {
		messages = append(messages, c.completionsMessages(m)...)
	}
	for _, f := range req.Functions {
		tools = append(tools, object{"type": "function", "function": f})
	}

	body := object{"model": c.Model, "messages": messages, "stream": true}
	if tools != nil {
		body["tools"] = tools
	}
	if !c.unsupported["stream_options"] {
		body["stream_options"] = object{"include_usage": true}
	}
	if c.ReasoningEffort != "" {
		body["reasoning_effort"] = c.ReasoningEffort
	}
	if c.Temperature != nil {
		body["temperature"] = *c.Temperature
	}
	switch {
	case c.MaxOutputTokens == 0:
	case c.unsupported["max_completion_tokens"]:
		body["max_tokens"] = c.MaxOutputTokens // its older name
	default:
		body["max_completion_tokens"] = c.MaxOutputTokens
	}
	return body
}

// completionsMessages returns a message, and then those with the results of its calls.
func (c *api) completionsMessages(m Message) []object {
	first := object{"role": m.Role}
	if len(m.Images) > 0 {
		first["content"] = completionsParts(m.Text, m.Images)
	} else if m.Text != "" {
		first["content"] = m.Text
	}
	for name, value := range m.Extra.Get(string(ChatCompletions)).Members() {
		if !c.unsupported[name] {
			first[name] = value
		}
	}

	messages := []object{first}
	var calls, images []object
	for _, call := range m.Calls {
		sent := object{"id": call.ID, "type": "function", "function": object{"name": call.Name, "arguments": call.Arguments}}
		if call.Extra != nil && !c.unsupported["extra_content"] {
			sent["extra_content"] = call.Extra
		}
		calls = append(calls, sent)
		messages = append(messages, object{"role": "tool", "tool_call_id": call.ID, "content": call.Result})
		if len(call.Images) > 0 {
			label := fmt.Sprintf("[Not from the user: the images in the result of %s, call %s.]", call.Name, call.ID)
			images = append(images, completionsParts(label, call.Images)...)
		}
	}
	if calls != nil {
		first["tool_calls"] = calls
	}
	// Only a user's message may hold images, and none may come between the results.
	if images != nil {
		messages = append(messages, object{"role": "user", "content": images})
	}
	return messages
}

func completionsParts(text string, images []mcp.Content) []object {
	parts := []object{{"type": "text", "text": text}}
	for _, image := range images {
		parts = append(parts, object{"type": "image_url", "image_url": object{"url": dataURL(image)}})
	}
	return parts
}

// A chunk is one event of a streamed completion.
type chunk struct {
	Choices []struct {
		Delta  mcpjson.Raw `json:"delta"`
		Finish string      `json:"finish_reason"`
	} `json:"choices"`
	Usage mcpjson.Raw `json:"usage"`
}

// deltaText returns a piece of a reply's text. Some servers give it as a list of
// parts, of which only some are text.
func deltaText(delta mcpjson.Raw) string {
	var text strings.Builder
	text.WriteString(textAt(delta, "content"))
	for part := range delta.Get("content").Elements() {
		if textAt(part, "type") == "text" {
			text.WriteString(textAt(part, "text"))
		}
	}
	return text.String() + textAt(delta, "refusal")
}

// readCompletion reads a reply of the chat completions API.
func readCompletion(events *eventReader, req *Request) (*Reply, error) {
	var (
		reply    Reply
		text     strings.Builder
		finish   string
		attached = attachments{}
	)
	calls := assembler{known: func(name string) bool {
		return slices.ContainsFunc(req.Functions, func(f Function) bool { return f.Name == name })
	}}
	for {
		var next chunk
		err := events.next(&next)
		if errors.Is(err, io.EOF) || errors.Is(err, errStreamEnded) && finish != "" {
			break
		} else if err != nil {
			return nil, err
		}
		if !absent(next.Usage) {
			reply.Usage = readUsage(next.Usage, "prompt_tokens", "completion_tokens")
		}
		for _, choice := range next.Choices {
			piece := deltaText(choice.Delta)
			text.WriteString(piece)
			req.OnText(piece)
			attached.add(choice.Delta)
			for raw := range choice.Delta.Get("tool_calls").Elements() {
				var f fragment
				if err := json.Unmarshal(raw, &f); err != nil {
					return nil, fmt.Errorf("a piece of a call is malformed: %w", err)
				}
				if err := calls.add(f); err != nil {
					return nil, err
				}
			}
			finish = cmp.Or(choice.Finish, finish)
		}
	}
	reply.Text, reply.Extra = text.String(), attached.extra()
	reply.Truncated, reply.Filtered = finish == "length", finish == "content_filter"
	for _, call := range calls.finish() {
		reply.Calls = append(reply.Calls, FunctionCall{ID: call.id, Name: call.name, Arguments: string(call.arguments), Extra: call.extra})
	}
	return &reply, nil
}
