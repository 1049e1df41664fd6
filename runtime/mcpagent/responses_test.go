package mcpagent

import (
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/internal/modeltest"
)

func TestReasoningAndPhasesGoBackWithTheirItems(t *testing.T) {
	f := start(t, Options{Endpoint: Endpoint{API: Responses}, Servers: connect(t, toolServer())}, call("echo", "no.such {"), say("1"), say("2"))
	f.ask("one")
	f.ask("two")
	last := f.model.Last()
	equal(t, len(last.Reasoning), 2)
	equal(t, strings.Contains(last.Body, `"phase":"final_answer"`), true)
}

func TestItemsThatTheAPIWouldRefuseAreNotSentBack(t *testing.T) {
	const (
		sealed     = `{"id":"rs_0","type":"reasoning","summary":[],"encrypted_content":"sealed-0"}`
		bare       = `{"id":"rs_0","type":"reasoning","summary":[],"encrypted_content":null}`
		message    = `{"id":"msg_0","type":"message","role":"assistant","content":[{"type":"output_text","text":"ok"}]}`
		completed  = `{"type":"response.completed","response":{"output":[]}}`
		incomplete = `{"type":"response.incomplete","response":{"status":"incomplete","incomplete_details":{"reason":"max_output_tokens"}}}`
	)
	done := modeltest.ItemDone
	for name, c := range map[string]struct {
		events          []string
		answer, warning string
	}{
		"reasoning that has only an id":  {events: []string{done(bare), done(message), completed}, answer: "ok"},
		"reasoning that nothing follows": {events: []string{done(sealed), incomplete}, warning: "limit on length"},
		"text that is in no item":        {events: []string{done(sealed), modeltest.TextDelta("ok"), incomplete}, answer: "ok"},
		"items only at the end":          {events: []string{strings.Replace(completed, "[]", "["+sealed+","+message+"]", 1)}, answer: "ok"},
		"a filtered reply":               {events: []string{strings.Replace(incomplete, "max_output_tokens", "content_filter", 1)}, warning: "content filter"},
	} {
		t.Run(name, func(t *testing.T) {
			f := start(t, Options{Endpoint: Endpoint{API: Responses}}, modeltest.Events(c.events...), say("2"))
			equal(t, f.ask("one"), c.answer)
			equal(t, f.shown.String(), c.answer)
			f.warned(c.warning)
			f.ask("two")
			equal(t, len(f.model.Last().Texts("assistant")), 1)
		})
	}
}

func TestAFailedResponseSaysWhyAndRunsNoCall(t *testing.T) {
	begun := modeltest.ItemDone(`{"type":"function_call","call_id":"c","name":"echo","arguments":"{}"}`)
	for last, want := range map[string]string{
		`{"type":"error","code":"server_error","message":"busy"}`:                       "during its reply: busy",
		`{"type":"error","error":{"message":"nested"}}`:                                 "during its reply: nested",
		`{"type":"response.failed","response":{"error":{"message":"bad image"}}}`:       "during its reply: bad image",
		`{"type":"response.failed","response":{"error":null}}`:                          "no reason",
		`{"type":"response.completed","response":{"output":` + array(2000, "{}") + `}}`: "limit of 1024 items",
		`{"type":"response.in_progress"}`:                                               "ended before it was complete",
		modeltest.Done:                                                                  "ended before it was complete",
	} {
		opts := Options{Endpoint: Endpoint{API: Responses}, OnCall: func(Call) { t.Error("a call was made") }}
		_ = start(t, opts, modeltest.Events(begun, last)).fail("go", want)
	}
}

func TestCurrentModelsGetTheirToolsWithNoOption(t *testing.T) {
	f := start(t, Options{Endpoint: Endpoint{Model: "gpt-6-astra"}, Servers: connect(t, toolServer())}, call("echo"), say("ok"))
	equal(t, f.ask("go"), "ok")
	equal(t, f.model.Last().URL, "/v1/responses")

	f = start(t, Options{Endpoint: Endpoint{Model: "gpt-6-sol", ReasoningEffort: "none"}, Servers: connect(t, toolServer())}, say("ok"))
	f.ask("go")
	equal(t, f.model.Last().URL, "/v1/chat/completions")

	f = start(t, Options{Endpoint: Endpoint{Model: "gpt-6-astra", API: ChatCompletions}, Servers: connect(t, toolServer())})
	_ = f.fail("go", "use /v1/responses")
}

func TestTheAPIFollowsTheURLAndTheModel(t *testing.T) {
	for e, want := range map[Endpoint]API{
		{APIKey: "k", Model: "gpt-6.3-astra"}:                           Responses,
		{APIKey: "k", Model: "gpt-6.3-astra", API: ChatCompletions}:     ChatCompletions,
		{APIKey: "k", Model: "gpt-4o"}:                                  "",
		{BaseURL: "http://model.invalid/v1", Model: "gpt-6.3-astra"}:    "",
		{BaseURL: "http://model.invalid/v1/responses/?a=1", Model: "m"}: Responses,
	} {
		got, err := e.withDefaults()
		equal(t, err, nil)
		equal(t, got.API, want)
	}
}
