package modeltest

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
)

// An item is one of the input of a request of the Responses API.
type item struct {
	Type, ID, Role, Phase, Status string
	Name, Arguments               string
	CallID                        string `json:"call_id"`
	Content, Output, Summary      json.RawMessage
	Encrypted                     string `json:"encrypted_content"`
}

// parseResponsesRequest checks a request of the Responses API, and returns it in
// the form of a chat completion's, so that tests read both alike.
func parseResponsesRequest(body []byte) (Request, error) {
	var r struct {
		Model, Instructions string
		Input               []item
		Stream              bool
		Store               *bool
		Include             []string
		Temperature         *float64
		Reasoning           struct{ Effort string }
		MaxOutputTokens     *int `json:"max_output_tokens"`
		Tools               []struct {
			Type, Name, Description string
			Parameters              json.RawMessage
			Strict                  *bool
		}
	}
	if err := decodeStrictly(body, &r); err != nil {
		return Request{}, err
	}
	req := Request{Model: r.Model, Stream: r.Stream, Temperature: r.Temperature, Effort: r.Reasoning.Effort, MaxOutputTokens: r.MaxOutputTokens}
	switch {
	case r.Store == nil || *r.Store:
		return req, errors.New("this stand-in stores nothing, so store must be false")
	case r.MaxOutputTokens != nil && *r.MaxOutputTokens < 16:
		return req, errors.New("max_output_tokens is below the minimum of 16")
	case slices.ContainsFunc(r.Include, func(name string) bool { return name != "reasoning.encrypted_content" }):
		return req, fmt.Errorf("include cannot be %q", r.Include)
	}
	for _, f := range r.Tools {
		if f.Strict == nil || *f.Strict {
			return req, fmt.Errorf("%s is strict, which takes a schema with no optional property", f.Name)
		}
		tool := Tool{Type: f.Type}
		tool.Function.Name, tool.Function.Description, tool.Function.Parameters = f.Name, f.Description, f.Parameters
		req.Tools = append(req.Tools, tool)
	}
	if r.Instructions != "" {
		req.Messages = []Message{{Role: "system", Content: &r.Instructions}}
	}
	for i, it := range r.Input {
		if err := errors.Join(checkItem(r.Input, i), req.addItem(it)); err != nil {
			return req, fmt.Errorf("input[%d]: %w", i, err)
		}
	}
	if len(r.Input) == 0 {
		return req, errors.New("input is empty")
	}
	return req, req.check()
}

// checkItem applies the rules for reasoning that is not stored. The items of one
// of the stand-in's replies have ids such as rs_7, msg_7 and fc_7_0.
func checkItem(input []item, i int) error {
	it := input[i]
	_, reply, _ := strings.Cut(it.ID, "_")
	reply, _, _ = strings.Cut(reply, "_")
	before := func(id string) bool {
		return slices.ContainsFunc(input[:i], func(earlier item) bool { return earlier.ID == id })
	}
	switch {
	case it.ID != "" && before(it.ID):
		return fmt.Errorf("the id %s is repeated", it.ID)
	case it.Type != "reasoning" && it.ID != "" && !before("rs_"+reply):
		return fmt.Errorf("%s came without its reasoning item", it.ID)
	case it.Type != "reasoning":
		return nil
	case it.ID == "" || it.Summary == nil:
		return errors.New("a reasoning item needs an id and a summary")
	case it.Encrypted == "":
		return fmt.Errorf("%s is not found, as items are not stored", it.ID)
	case it.Encrypted != "sealed-"+reply:
		return fmt.Errorf("the encrypted content of %s cannot be verified", it.ID)
	case i+1 == len(input) || !strings.HasPrefix(input[i+1].ID, "fc_"+reply) && input[i+1].ID != "msg_"+reply:
		return fmt.Errorf("%s came without the item that followed it", it.ID)
	}
	return nil
}

func (r *Request) addItem(it item) error {
	m := Message{Role: it.Role}
	var err error
	switch it.Type {
	case "reasoning":
		r.Reasoning = append(r.Reasoning, it.ID)
		return nil
	case "function_call":
		if n := len(r.Messages); n == 0 || r.Messages[n-1].Role != "assistant" {
			r.Messages = append(r.Messages, Message{Role: "assistant"})
		}
		call, last := ToolCall{ID: it.CallID, Type: "function"}, &r.Messages[len(r.Messages)-1]
		call.Function.Name, call.Function.Arguments = it.Name, it.Arguments
		last.ToolCalls = append(last.ToolCalls, call)
		return nil
	case "function_call_output":
		m.Role, m.ToolCallID = "tool", it.CallID
		err = m.setContent(it.Output, "input_text", "input_image")
	case "message", "":
		switch it.Role {
		case "tool":
			err = errors.New("no message has the role tool")
		case "assistant":
			err = m.setContent(it.Content, "output_text", "")
		default:
			err = m.setContent(it.Content, "input_text", "input_image")
		}
	default:
		err = fmt.Errorf("the type %q is unknown", it.Type)
	}
	r.Messages = append(r.Messages, m)
	return err
}

// byAPI answers a request of either API.
func byAPI(completions, responses []string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "/responses") {
			Events(responses...)(w, r)
		} else {
			Events(completions...)(w, r)
		}
	}
}

// TextDelta returns the event of the Responses API that carries a piece of text.
func TextDelta(text string) string {
	return `{"type":"response.output_text.delta","output_index":1,"content_index":0,"delta":` + encode(text) + `}`
}

// ItemDone returns the event of the Responses API that carries a finished item.
func ItemDone(item string) string { return `{"type":"response.output_item.done","item":` + item + `}` }

// response returns the events of a reply that reasons, and then has these deltas and items.
func response(id int64, deltas, items []string) []string {
	reasoning := fmt.Sprintf(`{"id":"rs_%d","type":"reasoning","summary":[],"encrypted_content":"sealed-%[1]d"}`, id)
	events := []string{
		`{"type":"response.created","response":{"status":"in_progress","error":null,"output":[]}}`,
		// The API warns that this first form of the item may be incomplete.
		`{"type":"response.output_item.added","item":` + strings.Replace(reasoning, "sealed", "sea", 1) + `}`,
		ItemDone(reasoning),
	}
	events = append(events, deltas...)
	for _, item := range items {
		events = append(events, ItemDone(item))
	}
	return append(events, `{"type":"response.completed","response":{"status":"completed","error":null,"incomplete_details":null,`+
		`"output":[`+strings.Join(append([]string{reasoning}, items...), ",")+`],"usage":{"input_tokens":100,"output_tokens":20,`+
		`"input_tokens_details":{"cached_tokens":30},"output_tokens_details":{"reasoning_tokens":5}}}}`)
}

func sayResponse(text string) []string {
	var deltas []string
	for _, r := range text {
		deltas = append(deltas, TextDelta(string(r)))
	}
	id := lastID.Add(1)
	const message = `{"id":"msg_%d","type":"message","role":"assistant","status":"completed","phase":"final_answer",` +
		`"content":[{"type":"output_text","annotations":[],"text":%s}]}`
	return response(id, deltas, []string{fmt.Sprintf(message, id, encode(text))})
}

func callResponse(calls []string) []string {
	var deltas, items []string
	id := lastID.Add(1)
	for i, call := range calls {
		name, arguments, _ := strings.Cut(call, " ")
		const item = `{"id":"fc_%d_%d","call_id":"call_%[1]d_%[2]d","type":"function_call","status":"completed","name":%s,"arguments":%s}`
		deltas = append(deltas, `{"type":"response.function_call_arguments.delta","delta":`+encode(arguments)+`}`)
		items = append(items, fmt.Sprintf(item, id, i, encode(name), encode(arguments)))
	}
	return response(id, deltas, items)
}
