package mcpclient_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"sync"
	"testing"

	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpclient"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// answering returns a client whose every request gets the same result.
func answering(t *testing.T, result string, opts *mcpclient.Options) *mcpclient.Client {
	return modern(func(m message) string { return m.result("%s", result) }).connect(t, opts)
}

func TestTypedCallReadsStructuredContentOrElseText(t *testing.T) {
	text := func(text string) string { return fmt.Sprintf(`{"content":[{"type":"text","text":%q}]}`, text) }
	for _, test := range []struct {
		result  string
		wrapped bool
		want    string
	}{
		{`{"content":"never read","isError":false,"structuredContent":{"a":1}}`, false, `{"a":1}`},
		{`{"structuredContent":{"added":1,"result":[5]}}`, true, `[5]`},
		{`{"structuredContent":{"result":null}}`, true, ``},
		{text(`{"a":1}`), false, `{"a":1}`},
		{text(`5`), true, `5`},
		{text(`{"result":5}`), true, `5`},
		{text(`five`), true, `"five"`},
		{text(`five`), false, `has no structured content, but the text "five"`},
		{`{"structuredContent":{"other":1}}`, true, "generated from:\n- result: is required"},
		{`null`, false, "the result is null"},
	} {
		var got mcpjson.Raw
		call := mcpclient.Typed{Name: "t", Wrapped: test.wrapped, Decode: func(d *mcpjson.Decoder) { got = d.Raw("") }}
		if _, err := answering(t, test.result, nil).CallTyped(t.Context(), call, nil); err != nil {
			wantError(t, err, test.want)
		} else {
			equal(t, string(got), test.want)
		}
	}
}

func TestTypedCallGivesAToolsFailureAsAToolError(t *testing.T) {
	c := answering(t, `{"content":[{"type":"text","text":"no luck"}],"structuredContent":{"code":7},"isError":true}`, nil)
	for _, decode := range []func(*mcpjson.Decoder){nil, func(*mcpjson.Decoder) { t.Error("a failure was decoded") }} {
		_, err := c.CallTyped(t.Context(), mcpclient.Typed{Name: "t", Decode: decode}, nil)
		failure, ok := errors.AsType[*mcpclient.ToolError](err)
		if !ok {
			t.Fatalf("got %v", err)
		}
		equal(t, failure.Error()+" "+string(failure.Result.Structured), `tool t failed: no luck {"code":7}`)
	}
}

func TestTypedResultsOutliveTheBuffersThatLaterAnswersReuse(t *testing.T) {
	c := modern(func(m message) string {
		name := m.at("params", "name")
		return m.result(`{"content":[{"type":"text","text":%q}],"structuredContent":{"a":%[1]q}}`, name)
	}).connect(t, nil)
	var callers sync.WaitGroup
	for caller := range 8 {
		callers.Go(func() {
			var got [50]struct {
				name    string
				decoded mcpjson.Raw
				whole   *mcp.ToolResult
			}
			for i := range got {
				g := &got[i]
				g.name = fmt.Sprintf("t%d-%02d", caller, i)
				_, err := c.CallTyped(t.Context(), mcpclient.Typed{Name: g.name, Decode: func(d *mcpjson.Decoder) { g.decoded = d.Raw("") }}, nil)
				if err == nil {
					g.whole, err = c.CallTyped(t.Context(), mcpclient.Typed{Name: g.name}, nil)
				}
				if err != nil {
					t.Error(err)
					return
				}
			}
			for _, g := range got {
				equal(t, fmt.Sprintf("%s %s %s", g.decoded, g.whole.Structured, g.whole.Text()), fmt.Sprintf(`{"a":%q} {"a":%[1]q} %[1]s`, g.name))
			}
		})
	}
	callers.Wait()
}

func TestTypedCallSeesWhatAnInterceptorChangedInPlace(t *testing.T) {
	rename := func(next mcpclient.Sender) mcpclient.Sender {
		return func(ctx context.Context, req *mcpclient.Request) (mcpjson.Raw, error) {
			result, err := next(ctx, req)
			copy(result, strings.Replace(string(result), "isErrox", "isError", 1))
			return result, err
		}
	}
	c := answering(t, `{"structuredContent":{},"isErrox":true}`, &mcpclient.Options{Interceptors: []mcpclient.Interceptor{rename}})
	_, err := c.CallTyped(t.Context(), mcpclient.Typed{Name: "t", Decode: func(*mcpjson.Decoder) {}}, nil)
	wantError(t, err, "tool t failed")
}

func TestTypedCallNamesBadArgumentsAndOversizedResults(t *testing.T) {
	c := answering(t, `{"structuredContent":[`+strings.Repeat("{},", 1000)+`{}]}`, &mcpclient.Options{MaxDecodedBytes: 100_000})
	_, err := c.CallTyped(t.Context(), mcpclient.Typed{Name: "t", Encode: func(e *mcpjson.Encoder) {
		e.BeginObject()
		e.Key("x")
		e.Float64(math.NaN())
		e.EndObject()
	}}, nil)
	wantError(t, err, "cannot encode the arguments for t at x: NaN")

	_, err = c.CallTyped(t.Context(), mcpclient.Typed{Name: "t", Decode: func(d *mcpjson.Decoder) {
		var list [][1000]byte
		for items := d.Array(); items.Next(); {
			mcpjson.Add(d, &list)
		}
	}}, nil)
	wantError(t, err, "limit of 100000 bytes", "MaxDecodedBytes")
}

func TestRawParametersAreCheckedAndSentOnOneLine(t *testing.T) {
	c := modern(func(m message) string { return m.result("%s", mcpjson.Raw(m).Get("params").Get("a")) }).connect(t, nil)
	result, err := c.Do(t.Context(), "x/y", mcpjson.Raw("{\"a\": {\r\n\"b\": 1\n}}"), nil)
	check(t, err)
	equal(t, string(result), `{"b":1}`)
	_, err = c.Do(t.Context(), "x/y", mcpjson.Raw(`{"a":tru}`), nil)
	wantError(t, err, "the parameters for x/y")
}
