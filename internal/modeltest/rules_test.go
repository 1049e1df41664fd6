package modeltest

import (
	"strings"
	"testing"
)

const gif = "data:image/gif;base64,R0lGODlh"

func TestInvalidRequestsAreRefused(t *testing.T) {
	const (
		call   = `{"role":"assistant","tool_calls":[{"id":"c","type":"function","function":{"name":"add","arguments":"{}"}}]},`
		answer = `{"role":"tool","tool_call_id":"c","content":"3"},`
		tool   = `{"type":"function","function":{"name":"sum","parameters":{"type":"object","properties":{}}}}`
		valid  = `{"model":"m","stream":true,"tools":[` + tool + `],"messages":[` + call + answer + `{"role":"user","content":"hi"}]}`
	)
	if _, err := parseRequest([]byte(valid)); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ old, new, want string }{
		{`"model":"m",`, ``, "model is missing"},
		{tool, ``, "not 1 to 128"},
		{tool, tool + "," + tool, "repeated"},
		{`"sum"`, `"a.b"`, "does not match"},
		{`"sum"`, `"` + strings.Repeat("a", 65) + `"`, "does not match"},
		{`,"properties":{}`, ``, "with properties"},
		{`"properties":{}`, `"properties":{},"oneOf":[]`, "top level"},
		{`"properties":{}`, `"properties":{"a":{"type":"array"}}`, "without items"},
		{answer, ``, "before it is unanswered"},
		{`,{"role":"user","content":"hi"}`, `,` + strings.TrimSuffix(call, ","), "at the end is unanswered"},
		{call, ``, "no open call"},
		{answer, answer + answer, "no open call"},
		{`,"content":"3"`, ``, "content is missing"},
		{`"content":"3"`, `"content":{"result":3}`, "cannot unmarshal"},
		{`"id":"c"`, `"id":""`, "is empty"},
		{`"add"`, `"a b"`, "does not match"},
		{`"{}"`, `"{"`, "not JSON"},
		{`"user"`, `"person"`, "unknown"},
		{`"stream"`, `"max_output_tokens":99,"stream"`, "unknown field"},
		{`"stream"`, `"temperature":2.5,"stream"`, "between 0 and 2"},
		{`"stream"`, `"reasoning_effort":"huge","stream"`, "is unknown"},
		{`"3"`, `[{"type":"image_url","image_url":{"url":"` + gif + `"}}]`, "role tool cannot have"},
		{`"hi"`, `[{"type":"image_url","image_url":"` + gif + `"}]`, "cannot unmarshal"},
		{`"hi"`, `[{"type":"image_url","image_url":{"url":"data:image/png;base64,R0lGODlh"}}]`, "not valid image/png"},
	} {
		if _, err := parseRequest([]byte(strings.Replace(valid, c.old, c.new, 1))); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("with %s for %s: got %v, want %q", c.new, c.old, err, c.want)
		}
	}
	if _, err := parseInputs([]byte(`{"model":"m","input":["a",""]}`)); err == nil {
		t.Error("an empty input was accepted")
	}
}

func TestInvalidRequestsOfTheResponsesAPIAreRefused(t *testing.T) {
	const (
		reasoning = `{"type":"reasoning","id":"rs_1","summary":[],"encrypted_content":"sealed-1"},`
		call      = `{"type":"function_call","id":"fc_1_0","call_id":"c","name":"add","arguments":"{}"},`
		answer    = `{"type":"function_call_output","call_id":"c","output":[{"type":"input_image","image_url":"` + gif + `"}]},`
		function  = `"name":"sum","strict":false,"parameters":{"type":"object","properties":{}}`
		valid     = `{"model":"m","stream":true,"store":false,"tools":[{"type":"function",` + function + `}],"input":[` +
			reasoning + call + answer + `{"role":"user","content":"hi"}]}`
	)
	if _, err := parseResponsesRequest([]byte(valid)); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ old, new, want string }{
		{`"input"`, `"messages"`, "unknown field"},
		{`"stream"`, `"reasoning_effort":"low","stream"`, "unknown field"},
		{`"stream"`, `"max_output_tokens":15,"stream"`, "minimum of 16"},
		{`"stream"`, `"include":["all"],"stream"`, "include cannot"},
		{`"store":false,`, ``, "store must be false"},
		{function, `"function":{` + function + `}`, "unknown field"},
		{`"strict":false,`, ``, "is strict"},
		{`"sum"`, `"a.b"`, "does not match"},
		{reasoning, ``, "without its reasoning item"},
		{reasoning, reasoning + reasoning, "without the item that followed"},
		{call, call + call, "is repeated"},
		{`"summary":[],`, ``, "needs an id and a summary"},
		{`"sealed-1"`, `null`, "not stored"},
		{`"sealed-1"`, `"sea-1"`, "cannot be verified"},
		{answer, ``, "unanswered"},
		{reasoning + call, ``, "no open call"},
		{`"input_image"`, `"image_url"`, "cannot have a part"},
		{`"user","content":"hi"`, `"assistant","content":[{"type":"input_text","text":"hi"}]`, "cannot have a part"},
		{`"user"`, `"tool"`, "the role tool"},
	} {
		if _, err := parseResponsesRequest([]byte(strings.Replace(valid, c.old, c.new, 1))); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("with %s for %s: got %v, want %q", c.new, c.old, err, c.want)
		}
	}
}
