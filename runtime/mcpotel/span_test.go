package mcpotel_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	sdkmetric "go.opentelemetry.io/otel/sdk/metric"
	"go.opentelemetry.io/otel/sdk/metric/metricdata"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/sdk/trace/tracetest"

	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpclient"
	"github.com/mcpgen/mcpgen/runtime/mcphttp"
	"github.com/mcpgen/mcpgen/runtime/mcpotel"
	"github.com/mcpgen/mcpgen/runtime/mcptest"
)

// ended passes on each span as it ends.
type ended struct {
	tracetest.NoopExporter
	spans chan sdktrace.ReadOnlySpan
}

func (e *ended) ExportSpans(_ context.Context, spans []sdktrace.ReadOnlySpan) error {
	for _, span := range spans {
		e.spans <- span
	}
	return nil
}

func record() (*mcpotel.Options, *ended) {
	e := &ended{spans: make(chan sdktrace.ReadOnlySpan, 1000)}
	return &mcpotel.Options{TracerProvider: sdktrace.NewTracerProvider(sdktrace.WithSyncer(e))}, e
}

// next returns the next span of a name, passing over rounds that only asked.
func (e *ended) next(t *testing.T, name string) sdktrace.ReadOnlySpan {
	t.Helper()
	for {
		if span := receive(t, e.spans); span.Name() == name && value(span, "mcpgen.outcome") != "input_required" {
			return span
		}
	}
}

func value(span sdktrace.ReadOnlySpan, key attribute.Key) string {
	set := attribute.NewSet(span.Attributes()...)
	v, _ := set.Value(key)
	return v.AsString()
}

func TestEachEndOfARunHasItsSpanStatus(t *testing.T) {
	for _, revision := range []string{"2026-07-28", "2025-11-25"} {
		t.Run(revision, func(t *testing.T) { checkSpanStatuses(t, revision) })
	}
}

func checkSpanStatuses(t *testing.T, revision string) {
	s, started := newServer()
	s.Options.ErrorLog = io.Discard
	serverOptions, serverSpans := record()
	clientOptions, clientSpans := record()
	mcpotel.Instrument(s, serverOptions)
	c := mcptest.Connect(t, s, &mcpclient.Options{
		Protocol: revision, Interceptors: []mcpclient.Interceptor{mcpotel.Interceptor(clientOptions)},
		Ask: func(context.Context, mcpclient.Form) (any, error) { return nil, mcp.ErrDeclined },
	})

	for _, want := range []struct{ tool, span, clientSpan, outcome, errorType string }{
		{"ok", "tools/call ok", "tools/call ok", "ok", ""},
		{"fail", "tools/call fail", "tools/call fail", "failed", "tool_error"},
		{"task", "execute_tool task", "tools/call task", "failed", "tool_error"},
		{"ask", "tools/call ask", "tools/call ask", "declined", "tool_error"},
		{"slow", "tools/call slow", "tools/call slow", "timed_out", "tool_error"},
		// The client has had no result that would show these tools to exist.
		{"panic", "tools/call panic", "tools/call", "panicked", "-32603"},
		{"hang", "tools/call hang", "tools/call", "cancelled", "cancelled"},
		{"absent", "tools/call", "tools/call", "", "-32602"},
	} {
		if want.tool == "task" && revision != "2026-07-28" {
			continue
		}
		ctx, cancel := context.WithCancel(t.Context())
		if want.tool == "hang" {
			go func() { <-started; cancel() }()
		}
		_, _ = c.CallTool(ctx, want.tool, map[string]string{"password": "hunter2"}, nil) // the spans tell how it went
		cancel()

		server, client := serverSpans.next(t, want.span), clientSpans.next(t, want.clientSpan)
		for _, span := range []sdktrace.ReadOnlySpan{server, client} {
			whole := fmt.Sprint(span.Status(), attribute.NewSet(span.Attributes()...).MarshalLog(), span.Events())
			if (span.Status().Code == codes.Error) != (want.errorType != "") || value(span, "error.type") != want.errorType || strings.Contains(whole, "hunter2") {
				t.Errorf("%s: the %v span is %s, want %+v", want.tool, span.SpanKind(), whole, want)
			}
		}
		if got := value(server, "mcpgen.outcome"); got != want.outcome || server.SpanContext().TraceID() != client.SpanContext().TraceID() {
			t.Errorf("%s: the outcome is %q, in trace %s and not %s", want.tool, got, server.SpanContext().TraceID(), client.SpanContext().TraceID())
		}
	}
}

func TestErrorsOfMiddlewareAndCustomMethodsAreNotRecorded(t *testing.T) {
	s, _ := newServer()
	options, spans := record()
	mcpotel.Instrument(s, options)
	fails := func(code int) mcp.Handler {
		return func(context.Context, *mcp.Request) (mcp.Result, error) {
			return nil, &mcp.Error{Code: code, Message: "the password is hunter2"}
		}
	}
	must(t, s.AddExtension(mcp.Extension{Name: "com.example/shop", Methods: map[string]mcp.Handler{"shop/fail": fails(mcp.CodeInvalidParams)}}))
	s.Use(func(next mcp.Handler) mcp.Handler {
		return func(ctx context.Context, req *mcp.Request) (mcp.Result, error) {
			if req.Method == "prompts/list" {
				return fails(mcp.CodeInternalError)(ctx, req)
			}
			return next(ctx, req)
		}
	})
	c := mcptest.Connect(t, s, nil)
	for method, name := range map[string]string{"shop/fail": "_OTHER", "prompts/list": "prompts/list"} {
		_, _ = c.Do(t.Context(), method, nil, nil) // the span tells how it went
		if status := spans.next(t, name).Status(); status.Code != codes.Error || status.Description != "" {
			t.Errorf("%s: the status is %v", method, status)
		}
	}
}

func TestMetaIsTheParentAndTheHTTPRequestALink(t *testing.T) {
	const inHeader, inMeta = "11111111111111111111111111111111", "22222222222222222222222222222222"
	s, _ := newServer()
	options, spans := record()
	mcpotel.Instrument(s, options)
	handler, err := mcphttp.New(s, nil)
	must(t, err)
	server := httptest.NewServer(handler)
	defer server.Close()
	c, err := mcpclient.Dial(t.Context(), server.URL, &mcpclient.Options{Header: http.Header{"Traceparent": {"00-" + inHeader + "-1111111111111111-01"}}})
	must(t, err)
	defer c.Close()

	_, err = c.GetPrompt(t.Context(), "plan", nil, &mcpclient.CallOptions{Meta: map[string]any{"traceparent": "00-" + inMeta + "-2222222222222222-01"}})
	must(t, err)
	span := spans.next(t, "prompts/get plan")
	if links := span.Links(); span.Parent().TraceID().String() != inMeta || len(links) != 1 || links[0].SpanContext.TraceID().String() != inHeader {
		t.Errorf("the parent is %v, and the links are %v", span.Parent(), links)
	}
	for key, want := range map[attribute.Key]string{
		"mcp.method.name": "prompts/get", "gen_ai.prompt.name": "plan", "mcp.protocol.version": "2026-07-28", "network.transport": "tcp", "gen_ai.operation.name": "",
	} {
		if got := value(span, key); got != want {
			t.Errorf("%s is %q, want %q", key, got, want)
		}
	}
	if value(span, "jsonrpc.request.id") == "" {
		t.Error("there is no request id")
	}

	for _, malformed := range []any{7, "00-zz", map[string]any{}} {
		_, err = c.GetPrompt(t.Context(), "plan", nil, &mcpclient.CallOptions{Meta: map[string]any{"traceparent": malformed}})
		must(t, err)
		if span := spans.next(t, "prompts/get plan"); span.Parent().TraceID().String() != inHeader || len(span.Links()) > 0 {
			t.Errorf("with %v, the parent is %v", malformed, span.Parent())
		}
	}
}

func TestLabelsAreBoundedEvenIfEveryNameIsAccepted(t *testing.T) {
	reader := sdkmetric.NewManualReader()
	options := &mcpotel.Options{MeterProvider: sdkmetric.NewMeterProvider(sdkmetric.WithReader(reader))}
	s := mcp.NewServer(mcp.Options{})
	mcpotel.Instrument(s, options)
	s.Use(func(next mcp.Handler) mcp.Handler {
		return func(ctx context.Context, req *mcp.Request) (mcp.Result, error) {
			if req.Method == "tools/call" {
				return mcp.TextResult(""), nil
			}
			return next(ctx, req)
		}
	})
	c := mcptest.Connect(t, s, &mcpclient.Options{Interceptors: []mcpclient.Interceptor{mcpotel.Interceptor(options)}})
	for i := range 1200 {
		_, err := c.CallTool(t.Context(), "t"+strconv.Itoa(i), nil, nil)
		must(t, err)
	}

	var data metricdata.ResourceMetrics
	must(t, reader.Collect(t.Context(), &data))
	series := map[string]int{}
	for _, m := range data.ScopeMetrics[0].Metrics {
		series[m.Name] = len(m.Data.(metricdata.Histogram[float64]).DataPoints)
	}
	// 1,000 named tools, all other tools, and server/discover.
	if series["mcp.server.operation.duration"] != 1002 || series["mcp.client.operation.duration"] != 1002 {
		t.Errorf("the series are %v", series)
	}
}
