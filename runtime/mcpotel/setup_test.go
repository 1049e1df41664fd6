//go:build unix

package mcpotel_test

import (
	"bufio"
	"context"
	"encoding/hex"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"

	"go.opentelemetry.io/otel/baggage"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	collectmetrics "go.opentelemetry.io/proto/otlp/collector/metrics/v1"
	collecttraces "go.opentelemetry.io/proto/otlp/collector/trace/v1"
	otlptrace "go.opentelemetry.io/proto/otlp/trace/v1"
	"google.golang.org/protobuf/proto"

	"github.com/mcpgen/mcpgen/runtime/mcpclient"
	"github.com/mcpgen/mcpgen/runtime/mcpotel"
)

// program returns the server as a command. Its environment is only what is given,
// so that nothing is exported to a receiver that the test did not start.
func program(t *testing.T, env []string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(t.Context(), 3*patience)
	t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, os.Args[0], args...)
	cmd.Env = append(env, "RUN_SERVER=1")
	return cmd
}

// serveHTTP returns the server's base URL. stop ends it, and returns its log.
func serveHTTP(t *testing.T, env []string, args ...string) (url string, stop func() string) {
	cmd := program(t, env, append(args, "--http", ":0")...)
	pipe, err := cmd.StderrPipe()
	must(t, err)
	must(t, cmd.Start())
	log := bufio.NewReader(pipe)
	first, _ := log.ReadString('\n')
	if url = regexp.MustCompile(`http://127\.0\.0\.1:\d+`).FindString(first); url == "" {
		t.Fatalf("the server said %q", first)
	}
	return url, func() string {
		must(t, cmd.Process.Signal(syscall.SIGTERM))
		rest, _ := io.ReadAll(log)
		if err := cmd.Wait(); err != nil {
			t.Fatalf("%v: %s", err, rest)
		}
		return string(rest)
	}
}

// A receiver takes OTLP over HTTP.
type receiver struct {
	mu        sync.Mutex
	spans     []*otlptrace.Span
	resources []string
	metrics   []string
}

func (rc *receiver) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	rc.mu.Lock()
	defer rc.mu.Unlock()
	var traces collecttraces.ExportTraceServiceRequest
	var metrics collectmetrics.ExportMetricsServiceRequest
	body, err := io.ReadAll(r.Body)
	message := map[string]proto.Message{"/v1/traces": &traces, "/v1/metrics": &metrics}[r.URL.Path]
	if err != nil || message == nil || proto.Unmarshal(body, message) != nil {
		w.WriteHeader(http.StatusBadRequest)
	}
	for _, resource := range traces.ResourceSpans {
		for _, a := range resource.Resource.Attributes {
			rc.resources = append(rc.resources, a.Key+"="+a.Value.GetStringValue())
		}
		for _, scope := range resource.ScopeSpans {
			rc.spans = append(rc.spans, scope.Spans...)
		}
	}
	for _, resource := range metrics.ResourceMetrics {
		for _, scope := range resource.ScopeMetrics {
			for _, m := range scope.Metrics {
				rc.metrics = append(rc.metrics, m.Name)
			}
		}
	}
}

// ancestry returns the spans from the root of a trace down to the one of a name.
func (rc *receiver) ancestry(name string) (path []string, traceID string) {
	for i := slices.IndexFunc(rc.spans, func(s *otlptrace.Span) bool { return s.Name == name }); i >= 0; {
		span := rc.spans[i]
		path = slices.Insert(path, 0, strings.TrimPrefix(span.Kind.String(), "SPAN_KIND_")+" "+span.Name)
		traceID = hex.EncodeToString(span.TraceId)
		i = slices.IndexFunc(rc.spans, func(s *otlptrace.Span) bool {
			return slices.Equal(s.SpanId, span.ParentSpanId) && slices.Equal(s.TraceId, span.TraceId)
		})
	}
	return path, traceID
}

func TestOneTraceRunsFromTheClientIntoATaskAndIsFlushedAtExit(t *testing.T) {
	rc := new(receiver)
	collector := httptest.NewServer(rc)
	defer collector.Close()
	// With these delays, only the flush at exit can send anything.
	url, stop := serveHTTP(t, []string{
		"OTEL_EXPORTER_OTLP_ENDPOINT=" + collector.URL, "OTEL_RESOURCE_ATTRIBUTES=team=shop",
		"OTEL_BSP_SCHEDULE_DELAY=3600000", "OTEL_METRIC_EXPORT_INTERVAL=3600000",
	}, "--log-format", "json")

	exporter, err := otlptracehttp.New(t.Context(), otlptracehttp.WithEndpointURL(collector.URL+"/v1/traces"))
	must(t, err)
	provider := sdktrace.NewTracerProvider(sdktrace.WithBatcher(exporter))
	c, err := mcpclient.Dial(t.Context(), url+"/mcp", &mcpclient.Options{
		Interceptors: []mcpclient.Interceptor{mcpotel.Interceptor(&mcpotel.Options{TracerProvider: provider})},
	})
	must(t, err)
	bag, err := baggage.Parse("tenant=acme")
	must(t, err)
	result, err := c.CallTool(baggage.ContextWithBaggage(t.Context(), bag), "export", nil, nil)
	if err != nil || result.Text() != "acme" {
		t.Errorf("got %+v (%v), want the baggage", result, err)
	}
	must(t, c.Close())
	must(t, provider.Shutdown(t.Context()))
	log := stop()

	rc.mu.Lock()
	defer rc.mu.Unlock()
	path, traceID := rc.ancestry("query")
	if want := []string{"CLIENT tools/call export", "SERVER tools/call export", "INTERNAL execute_tool export", "INTERNAL query"}; !slices.Equal(path, want) {
		t.Errorf("the trace is %q, want %q", path, want)
	}
	for _, want := range []string{"service.name=shop", "service.version=1.2.3", "team=shop", "mcp.server.operation.duration", "mcpgen.task.run.duration"} {
		if got := slices.Concat(rc.resources, rc.metrics); !slices.Contains(got, want) {
			t.Errorf("%s is not among %q", want, got)
		}
	}
	if !strings.Contains(log, `"trace_id":"`+traceID+`"`) {
		t.Errorf("trace %s is not in the log: %s", traceID, log)
	}
}

func scrape(t *testing.T, url string) (text string, series int) {
	response, err := http.Get(url + "/metrics")
	must(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	must(t, err)
	return string(body), len(regexp.MustCompile(`(?m)^[^#]`).FindAll(body, -1))
}

func TestMetricsPassPromtoolAndUnknownNamesAddNoSeries(t *testing.T) {
	url, stop := serveHTTP(t, nil, "--metrics")
	defer stop()
	c, err := mcpclient.Dial(t.Context(), url+"/mcp", nil)
	must(t, err)
	defer c.Close()
	for _, tool := range []string{"ok", "fail", "export"} {
		_, err := c.CallTool(t.Context(), tool, nil, nil)
		must(t, err)
	}
	askForUnknown := func(name string) {
		_, toolErr := c.Do(t.Context(), "tools/call", map[string]any{"name": name}, nil)
		_, promptErr := c.GetPrompt(t.Context(), name, nil, nil)
		_, resourceErr := c.ReadResource(t.Context(), "app://"+name, nil)
		_, methodErr := c.Do(t.Context(), name, nil, nil)
		if toolErr == nil || promptErr == nil || resourceErr == nil || methodErr == nil {
			t.Fatalf("%s exists", name)
		}
	}
	askForUnknown("first") // errors as such have their series
	_, before := scrape(t, url)
	for i := range 1000 {
		askForUnknown("unknown" + strconv.Itoa(i))
	}
	text, after := scrape(t, url)
	if after != before {
		t.Errorf("%d series became %d", before, after)
	}
	for _, want := range []string{
		`mcp_server_operation_duration_seconds_count\{error_type="-32602",gen_ai_operation_name="execute_tool",mcp_method_name="tools/call",.*\} 1001`,
		`mcp_server_operation_duration_seconds_bucket\{error_type="tool_error",.*gen_ai_tool_name="fail",.*le="300"\} 1`,
		`mcpgen_task_run_duration_seconds_count\{.*gen_ai_tool_name="export",mcpgen_outcome="ok".*\} 1`,
	} {
		if !regexp.MustCompile(want).MatchString(text) {
			t.Errorf("nothing matches %s", want)
		}
	}

	promtool, err := exec.LookPath("promtool")
	if err != nil && os.Getenv("CI") != "true" {
		t.Skip("promtool is not installed")
	}
	must(t, err)
	check := exec.CommandContext(t.Context(), promtool, "check", "metrics")
	check.Stdin = strings.NewReader(text)
	if out, err := check.CombinedOutput(); err != nil {
		t.Errorf("promtool: %v\n%s", err, out)
	}
}

func runStdio(t *testing.T, env ...string) (stdout, stderr string, err error) {
	var out, errOut strings.Builder
	cmd := program(t, env)
	cmd.Stdin = strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"ok","_meta":{` +
		`"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}}}` + "\n")
	cmd.Stdout, cmd.Stderr = &out, &errOut
	err = cmd.Run()
	return out.String(), errOut.String(), err
}

func TestConsoleExportersStayOffStandardOutput(t *testing.T) {
	stdout, stderr, err := runStdio(t, "OTEL_TRACES_EXPORTER=console", "OTEL_METRICS_EXPORTER=console")
	if err != nil || strings.Count(stdout, "\n") != 1 || !strings.HasPrefix(stdout, `{"jsonrpc"`) {
		t.Errorf("stdout has %s (%v)", stdout, err)
	}
	for _, want := range []string{`"tools/call ok"`, `"pipe"`, "mcp.server.operation.duration"} {
		if !strings.Contains(stderr, want) {
			t.Errorf("%s is not in %s", want, stderr)
		}
	}
}

func TestDisabledSDKExportsNothing(t *testing.T) {
	if _, stderr, err := runStdio(t, "OTEL_TRACES_EXPORTER=console", "OTEL_SDK_DISABLED=true"); err != nil || stderr != "" {
		t.Errorf("stderr has %s (%v)", stderr, err)
	}
}

func TestUnknownExporterStopsTheStart(t *testing.T) {
	if _, stderr, err := runStdio(t, "OTEL_TRACES_EXPORTER=otpl"); err == nil || !strings.Contains(stderr, "OTEL_TRACES_EXPORTER=otpl") {
		t.Errorf("stderr has %s (%v)", stderr, err)
	}
}
