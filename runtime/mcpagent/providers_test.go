package mcpagent

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/internal/modeltest"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

func TestSettingsAreSentAndUsageIsCounted(t *testing.T) {
	onEachAPI(t, func(t *testing.T, e Endpoint) {
		plain := start(t, Options{Endpoint: e}, say("ok"))
		plain.ask("go")
		last := plain.model.Last()
		equal(t, last.Effort == "" && last.Temperature == nil && last.MaxOutputTokens == nil, true)

		e.ReasoningEffort, e.Temperature, e.MaxOutputTokens = "low", new(0.0), 500
		f := start(t, Options{Endpoint: e, Servers: connect(t, toolServer())}, call("echo"), say("ok"))
		f.ask("go")
		last = f.model.Last()
		equal(t, []any{last.Effort, last.Temperature, last.MaxOutputTokens}, []any{"low", new(0.0), new(500)})
		f.Reset()
		equal(t, f.Usage(), Usage{InputTokens: 200, CachedTokens: 60, OutputTokens: 40, ReasoningTokens: 10})
	})
}

func TestAQueryInTheURLGoesWithEveryRequest(t *testing.T) {
	onEachAPI(t, func(t *testing.T, e Endpoint) {
		e.BaseURL = "/?api-version=2026-01-01&to=a/"
		f := start(t, Options{Endpoint: e}, say("ok"))
		f.ask("go")
		_, query, _ := strings.Cut(f.model.Last().URL, "?")
		equal(t, query, "api-version=2026-01-01&to=a/")
		_, err := f.api.embed(t.Context(), "m", []string{"text"})
		equal(t, err, nil)
	})
}

func TestWhatAProviderAttachesToAMessageGoesBackWithIt(t *testing.T) {
	details := func(blocks string) string { return modeltest.Delta(`{"reasoning_details":[` + blocks + `]}`) }
	f := start(t, Options{}, modeltest.Events(
		modeltest.Delta(`{"reasoning_content":"h","reasoning":null,"channel":"analysis"}`),
		modeltest.Delta(`{"reasoning_content":"m","extra_content":{"google":{"thought_signature":"g"}}}`),
		details(`{"type":"reasoning.text","text":"Let ","signature":"","index":0}`),
		details(`{"type":"reasoning.text","text":"me","index":0},{"type":"reasoning.text","signature":"s1","index":0}`),
		details(`{"type":"reasoning.text","text":"Again","index":0}`),
		details(`{"type":"reasoning.summary","summary":"a","index":0},{"type":"reasoning.summary","summary":"b","index":0}`),
		details(`{"type":"reasoning.encrypted","data":"x"},{"type":"reasoning.encrypted","data":"y"}`),
		modeltest.Words("1"), modeltest.Done,
	), say("2"))
	f.ask("one")
	f.ask("two")
	sent := slices.Collect(mcpjson.Raw(f.model.Last().Body).Get("messages").Elements())[1]
	equal(t, string(sent), `{"content":"1","extra_content":{"google":{"thought_signature":"g"}},"reasoning_content":"hm","reasoning_details":[`+
		`{"index":0,"signature":"s1","text":"Let me","type":"reasoning.text"},{"index":0,"text":"Again","type":"reasoning.text"},`+
		`{"index":0,"summary":"ab","type":"reasoning.summary"},`+
		`{"type":"reasoning.encrypted","data":"x"},{"type":"reasoning.encrypted","data":"y"}],"role":"assistant"}`)
}

func TestAnOptionalMemberThatIsRefusedIsLeftOut(t *testing.T) {
	refuse := func(message string) http.HandlerFunc { return modeltest.Fail(400, "", message) }
	f := start(t, Options{Endpoint: Endpoint{MaxOutputTokens: 50}},
		refuse("Unrecognized request arguments: stream_options, max_completion_tokens"),
		modeltest.Events(modeltest.Delta(`{"reasoning":"hm","content":"1"}`), modeltest.Done),
		refuse("reasoning_content must be passed back"),
		refuse("property 'reasoning' is unsupported"), say("2"),
		refuse("property 'reasoning' is unsupported"))
	f.ask("one")
	_ = f.fail("two", "must be passed back")
	f.ask("two")
	equal(t, f.model.Last().Body, `{"max_tokens":50,"messages":[{"content":"one","role":"user"},{"content":"1","role":"assistant"},`+
		`{"content":"two","role":"user"}],"model":"stand-in","stream":true}`)
	_ = f.fail("three", "is unsupported")
}

func TestEveryProvidersOverflowDropsOldTurns(t *testing.T) {
	const gemini = "The input token count (1200000) exceeds the maximum number of tokens allowed (1048576)."
	for name, full := range map[string]http.HandlerFunc{
		"Gemini": modeltest.Fail(400, "", gemini),
		"Gemini, in an array": func(w http.ResponseWriter, _ *http.Request) {
			http.Error(w, fmt.Sprintf(`[{"error":{"code":400,"message":%q}}]`, gemini), http.StatusBadRequest)
		},
		"Bedrock":     modeltest.Fail(400, "", "Input is too long for requested model."),
		"xAI":         modeltest.Fail(400, "", "This model's maximum prompt length is 131072"),
		"a proxy":     modeltest.Fail(413, "", ""),
		"in a stream": modeltest.Events(`{"type":"error","error":{"code":"context_length_exceeded","message":"no"}}`),
	} {
		t.Run(name, func(t *testing.T) {
			onEachAPI(t, func(t *testing.T, e Endpoint) {
				f := start(t, Options{Endpoint: e}, say("1"), full, say("2"))
				f.ask("one")
				f.ask("two")
				equal(t, f.model.Last().Texts("user"), []string{"two"})
			})
		})
	}
	equal(t, overflowed(&APIError{StatusCode: 429, Message: "over the model token limit for this minute"}), false)
}
