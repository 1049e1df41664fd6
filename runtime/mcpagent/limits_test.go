package mcpagent

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/internal/modeltest"
	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpclient"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
	"github.com/mcpgen/mcpgen/runtime/mcptest"
)

// allocated returns the bytes that the whole process allocates while f runs.
func allocated(f func()) int {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return int(after.TotalAlloc - before.TotalAlloc)
}

func atMost(t *testing.T, what string, got, limit int) {
	t.Helper()
	if got > limit {
		t.Errorf("%s: got %d, want at most %d", what, got, limit)
	}
}

// scripted returns a server whose results are answer's, or its own where that is "".
func scripted(t *testing.T, answer func(req *mcpclient.Request) string) []Server {
	intercept := func(next mcpclient.Sender) mcpclient.Sender {
		return func(ctx context.Context, req *mcpclient.Request) (mcpjson.Raw, error) {
			if result := answer(req); result != "" {
				return mcpjson.Raw(result), nil
			}
			return next(ctx, req)
		}
	}
	return []Server{{Client: mcptest.Connect(t, toolServer(), &mcpclient.Options{Interceptors: []mcpclient.Interceptor{intercept}})}}
}

// array returns a JSON array of n items, in which %[1]d stands for the index.
func array(n int, item string) string {
	items := make([]string, n)
	for i := range items {
		items[i] = strings.ReplaceAll(item, "%[1]d", fmt.Sprint(i))
	}
	return "[" + strings.Join(items, ",") + "]"
}

func TestAChunkOfTinyValuesIsRefusedBeforeItIsDecoded(t *testing.T) {
	data := []byte(`{"choices":` + array(maxEventValues+1, "{}") + "}")
	var err error
	atMost(t, "bytes allocated", allocated(func() { err = decodeEvent(data, new(chunk)) }), len(data))
	equal(t, fmt.Sprint(err), "a piece of its reply is over the limit of 200000 JSON values")
}

func TestArgumentsAreNotParsedAgainForEachFragment(t *testing.T) {
	// json.Valid allocates an error for each text that it refuses.
	for _, opening := range []string{`{"a":"`, `{"a":[`, `{]`} {
		a := assembler{known: func(string) bool { return true }}
		var f fragment
		f.Function.Name, f.Function.Arguments = "echo", mcpjson.Raw(quote(opening))
		_ = a.add(f)
		f.Function.Arguments = mcpjson.Raw(`"{}"`)
		_ = a.add(f)
		call := a.calls[0]
		atMost(t, opening+" parses", int(testing.AllocsPerRun(100, func() { call.complete() })), 0)
		equal(t, len(a.calls), 1)
	}
}

func TestANameCannotGrowWithoutEnd(t *testing.T) {
	a := assembler{known: func(string) bool { return false }}
	f := fragment{Index: new(int)}
	for n := 0; a.add(f) == nil; n++ {
		if f.Function.Name = "ab"[n%2:][:1]; n > 2*maxCalls*maxSplitName {
			t.Fatal("no limit was met")
		}
	}
}

// endless is a response's body that counts what is read of it.
type endless struct{ read, status int }

func (e *endless) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = ' '
	}
	e.read += len(p)
	return len(p), nil
}

func (e *endless) RoundTrip(*http.Request) (*http.Response, error) {
	return &http.Response{StatusCode: e.status, Body: io.NopCloser(e)}, nil
}

func TestOnlySoMuchIsReadOfEmbeddingsAndErrors(t *testing.T) {
	for status, limit := range map[int]int{http.StatusOK: maxEmbeddingsBytes, http.StatusForbidden: maxErrorBytes} {
		body := &endless{status: status}
		a, err := New(Options{Endpoint: Endpoint{BaseURL: "http://model.invalid", Model: "m", HTTPClient: &http.Client{Transport: body}}})
		if err != nil {
			t.Fatal(err)
		}
		_, err = a.api.embed(t.Context(), "m", []string{"text"})
		atMost(t, "bytes read", body.read, 2*limit+1024) // a read may be as large as all before it
		refusal, ok := errors.AsType[*APIError](err)
		equal(t, ok && refusal.StatusCode == status || strings.Contains(fmt.Sprint(err), "limit of 8 MiB"), true)
	}
}

func TestAVectorHasALimit(t *testing.T) {
	site := httptest.NewServer(streaming(`{"data":[{"embedding":` + array(maxDimensions+1, "1") + "}]}"))
	defer site.Close()
	a, err := New(Options{Endpoint: Endpoint{BaseURL: site.URL, Model: "m"}})
	if err != nil {
		t.Fatal(err)
	}
	_, err = a.api.embed(t.Context(), "m", []string{"text"})
	equal(t, fmt.Sprint(err), "m gave an embedding over the limit of 16384 dimensions")
}

func TestTheHistoryStaysWithinItsLimitThoughTheEndpointTakesAnything(t *testing.T) {
	call := modeltest.Events(modeltest.Delta(`{"tool_calls":[{"function":{"name":"echo","arguments":"{}"},"extra_content":{"s":"`+
		strings.Repeat("x", 900)+`"}}]}`), modeltest.Finish("tool_calls"))
	script := slices.Concat(slices.Repeat([]http.HandlerFunc{call, say("ok")}, 20), slices.Repeat([]http.HandlerFunc{call}, 4), answers(1))
	f := start(t, Options{Servers: connect(t, toolServer()), MaxHistoryBytes: 3000}, script...)
	for range 20 {
		f.ask("go")
	}
	equal(t, len(f.model.Last().Texts("user")), 3)
	atMost(t, "calls", len(slices.Collect(callsIn(f.history.turns...))), 4)
	f.warned("outgrew 3000 bytes (MaxHistoryBytes): dropped the oldest 1 of 4 turns")

	_ = f.fail("call for ever", "MaxHistoryBytes")
	equal(t, f.ask("go on"), "ok")
	equal(t, strings.Contains(f.model.Last().Texts("assistant")[0], "after these calls"), true)
}

func TestToolsThatKeepChangingLeaveFewNamesAndACalledOneKeepsItsMeaning(t *testing.T) {
	lists := 0
	servers := scripted(t, func(req *mcpclient.Request) string {
		if req.Method != "tools/list" {
			return ""
		}
		if lists++; lists <= 2 {
			return `{"tools":[{"name":"a.b","inputSchema":{}}]}`
		}
		return `{"tools":` + array(100, fmt.Sprintf(`{"name":"t%d_%%[1]d"}`, lists)) + "}"
	})
	f := start(t, Options{Servers: servers}, modeltest.Call("a_b", "{}"), say("ok"))
	f.ask("go")
	for range 50 {
		equal(t, errors.Join(f.limitHistory(), f.tools.refresh(t.Context(), true)), nil)
	}
	atMost(t, "names", max(len(f.tools.names), len(f.tools.taken)), maxSpareNames+2*128)
	equal(t, f.tools.taken["a_b"], true)
}

func TestToolsOverTheLimitAreCountedButNotKept(t *testing.T) {
	f := start(t, Options{Servers: scripted(t, func(req *mcpclient.Request) string {
		return map[string]string{"tools/list": `{"tools":` + array(5000, `{"name":"t%[1]d"}`) + "}"}[req.Method]
	})})
	_ = f.fail("go", "5000 tools, over the limit of 128")
	equal(t, len(f.tools.lists[0]), 128)
}

func TestTemplatesCostBoundedRequestsAndBytes(t *testing.T) {
	requests, long := 0, strings.Repeat("x", maxURIBytes)
	f := start(t, Options{Resources: ResourceOptions{MaxCandidates: 100}, Servers: scripted(t, func(req *mcpclient.Request) string {
		switch req.Method {
		case "resources/templates/list":
			return `{"resourceTemplates":[{"uriTemplate":"x://` + long + `{a}"},` + array(200, `{"uriTemplate":"x://%[1]d/{a}/{b}"}`)[1:] + "}"
		case "completion/complete":
			requests++
			if string(req.Params.Get("argument").Get("name")) == `"b"` {
				return `{"completion":{"values":["` + long + `"]}}`
			}
			return `{"completion":{"values":` + array(100, `"%[1]d"`) + "}}"
		}
		return ""
	})})
	c, err := f.listResources(t.Context())
	equal(t, err, nil)
	equal(t, []int{requests, len(c.templates), len(c.resources)}, []int{200, 99, 0})
	f.warned("after 200 requests (MaxCandidates)")
	_, short := c.find("x://0/a/b")
	_, tooLong := c.find("x://0/a/" + long)
	equal(t, []bool{short, tooLong}, []bool{true, false})
}

func TestOnlySoMuchTextIsEmbedded(t *testing.T) {
	text := strings.Repeat("words ", 100)
	servers, _ := library(t, map[string]string{"a": text, "b": text, "c": text, "d": text})
	f := start(t, Options{Servers: servers, Resources: ResourceOptions{Strategy: ByEmbedding, MaxIndexBytes: 2 * len(text)}}, answers(1)...)
	f.model.SetTopics("words")
	f.ask("words")
	equal(t, len(f.model.Embedded()), 3) // with the question
	f.warned("not searching doc://c and the resources after it")
}

func TestLongTextsCostLittleToChooseBy(t *testing.T) {
	c := candidate{Resource: mcp.Resource{Description: array(100_000, "w%[1]d")}}
	atMost(t, "bytes allocated for a description", allocated(func() { c.match(nil) }), 2<<20)

	for after, want := range map[int]int{maxAnswerBytes - len(`["x://a"]`): 1, maxAnswerBytes: 0} {
		f := start(t, Options{}, modeltest.Events(modeltest.Words(`["x://a"]`+strings.Repeat(".", after)), modeltest.Finish("stop")))
		choices, err := f.chooseByModel(t.Context(), "q", &catalog{resources: []candidate{{Resource: mcp.Resource{URI: "x://a"}}}})
		equal(t, err, nil)
		equal(t, len(choices), want)
	}
}

func TestWarningsAreRememberedOnlySoFar(t *testing.T) {
	f := start(t, Options{})
	for n := range 2 * maxRememberedWarnings {
		f.warnOnce(fmt.Errorf("fault %d", n))
	}
	atMost(t, "warnings remembered", len(f.Agent.warned), maxRememberedWarnings)
}
