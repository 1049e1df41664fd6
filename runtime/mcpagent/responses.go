package mcpagent

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/internal/rawschema"
	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// maxItems limits a reply's output: each call may come with reasoning and a message.
const maxItems = 8 * maxCalls

// responsesBody returns a request of the Responses API. It has the whole
// conversation, so the provider is asked to store none of it.
func (c *api) responsesBody(req *Request) object {
	var input []any
	for _, m := range req.Messages {
		input = append(input, responsesItems(m)...)
	}
	var tools []object
	for _, f := range req.Functions {
		// Strict mode, the default here, would make every optional argument required.
		tools = append(tools, object{"type": "function", "name": f.Name, "description": f.Description, "parameters": f.Parameters, "strict": false})
	}

	body := object{"model": c.Model, "input": input, "stream": true, "store": false}
	if req.System != "" {
		body["instructions"] = req.System
	}
	if tools != nil {
		body["tools"] = tools
	}
	if c.ReasoningEffort != "" {
		body["reasoning"] = object{"effort": c.ReasoningEffort}
		// OpenAI sends it unasked, and a model that does not reason may refuse the asking.
		body["include"] = []string{"reasoning.encrypted_content"}
	}
	if c.Temperature != nil {
		body["temperature"] = *c.Temperature
	}
	if c.MaxOutputTokens != 0 {
		body["max_output_tokens"] = c.MaxOutputTokens
	}
	return body
}

// responsesItems returns a message as items, and then the results of its calls.
// One that came from this API goes back as the items that it was, in their order.
func responsesItems(m Message) (items []any) {
	hasText, calls := false, m.Calls
	original := slices.Collect(m.Extra.Get(string(Responses)).Elements())
	for _, item := range original {
		hasText = hasText || textAt(item, "type") == "message"
	}
	if !hasText && m.Text != "" {
		items = append(items, object{"type": "message", "role": m.Role, "content": responsesContent(m.Text, m.Images)})
	}
	for _, item := range original {
		if textAt(item, "type") != "function_call" {
			items = append(items, item)
		} else if len(calls) > 0 {
			items, calls = append(items, callItem(calls[0], textAt(item, "id"))), calls[1:]
		}
	}
	for _, call := range calls {
		items = append(items, callItem(call, ""))
	}
	for _, call := range m.Calls {
		items = append(items, object{"type": "function_call_output", "call_id": call.ID, "output": responsesContent(call.Result, call.Images)})
	}
	return items
}

func callItem(call FunctionCall, itemID string) object {
	item := object{"type": "function_call", "call_id": call.ID, "name": call.Name, "arguments": call.Arguments}
	if itemID != "" {
		item["id"] = itemID
	}
	return item
}

// responsesContent returns a string or, if there are images, a list of parts.
func responsesContent(text string, images []mcp.Content) any {
	if len(images) == 0 {
		return text
	}
	parts := []object{{"type": "input_text", "text": text}}
	for _, image := range images {
		parts = append(parts, object{"type": "input_image", "image_url": dataURL(image), "detail": "auto"})
	}
	return parts
}

// readResponse reads a reply of the Responses API. Deltas are only shown: the
// reply is made of the finished items.
func readResponse(events *eventReader, req *Request) (*Reply, error) {
	var (
		items    []mcpjson.Raw
		streamed strings.Builder
		textItem string // the index of the item whose text came last
	)
	for {
		var event mcpjson.Raw
		if err := events.next(&event); errors.Is(err, io.EOF) {
			return nil, errStreamEnded
		} else if err != nil {
			return nil, err
		}
		response := event.Get("response")
		switch textAt(event, "type") {
		case "response.output_text.delta", "response.refusal.delta":
			piece, index := textAt(event, "delta"), string(event.Get("output_index"))
			if index != textItem && streamed.Len() > 0 {
				piece = "\n\n" + piece
			}
			textItem = index
			streamed.WriteString(piece)
			req.OnText(piece)
		case "response.output_item.done":
			if items = append(items, event.Get("item")); len(items) > maxItems {
				return nil, errTooManyItems
			}
		case "error":
			return nil, failureIn(event)
		case "response.failed":
			return nil, cmp.Or[error](failureIn(response.Get("error")), &APIError{Message: "it gave no reason"})
		case "response.completed", "response.incomplete":
			// Some servers give the items only here, and some only one by one.
			if all := slices.Collect(response.Get("output").Elements()); len(all) >= len(items) {
				items = all
			}
			if len(items) > maxItems {
				return nil, errTooManyItems
			}
			return replyOf(response, items, streamed.String()), nil
		}
	}
}

var errTooManyItems = fmt.Errorf("its reply is over the limit of %d items", maxItems)

func replyOf(response mcpjson.Raw, items []mcpjson.Raw, streamed string) *Reply {
	reason := textAt(response.Get("incomplete_details"), "reason")
	reply := &Reply{
		Extra:     itemsToReturn(items),
		Usage:     readUsage(response.Get("usage"), "input_tokens", "output_tokens"),
		Filtered:  reason == "content_filter",
		Truncated: reason != "content_filter" && (reason != "" || textAt(response, "status") == "incomplete"),
	}
	var texts []string
	for _, item := range items {
		switch textAt(item, "type") {
		case "function_call":
			arguments, isText := item.Get("arguments").Text()
			if !isText {
				arguments = string(item.Get("arguments"))
			}
			reply.Calls = append(reply.Calls, FunctionCall{ID: textAt(item, "call_id"), Name: textAt(item, "name"), Arguments: arguments})
		case "message":
			var text strings.Builder
			for part := range item.Get("content").Elements() {
				text.WriteString(textAt(part, "text") + textAt(part, "refusal"))
			}
			if text.Len() > 0 {
				texts = append(texts, text.String())
			}
		}
	}
	reply.Text = cmp.Or(strings.Join(texts, "\n\n"), streamed)
	return reply
}

// itemsToReturn returns the [Reply.Extra] that holds a reply's items. Of a call
// it keeps only the place and the item's id, as the agent may mend the rest.
func itemsToReturn(items []mcpjson.Raw) mcpjson.Raw {
	// The API refuses reasoning that nothing follows.
	for len(items) > 0 && textAt(items[len(items)-1], "type") == "reasoning" {
		items = items[:len(items)-1]
	}
	var kept []mcpjson.Raw
	lostReasoning := false
	for _, item := range items {
		members := rawschema.Open(item)
		switch members.Text("type") {
		case "reasoning":
			// With only an id, it would be looked for in the provider's store.
			if lostReasoning = members.Text("encrypted_content") == "" && len(members.List("content")) == 0; lostReasoning {
				continue
			}
		case "function_call":
			members = members.Take("type", "id")
		case "message":
		default:
			continue // no other kind of tool was offered
		}
		if lostReasoning {
			members.Take("id") // which ties the item to that reasoning
		}
		kept = append(kept, members.Raw())
	}
	if kept == nil {
		return nil
	}
	return rawschema.Object{{Name: string(Responses), Value: rawschema.Array(kept)}}.Raw()
}
