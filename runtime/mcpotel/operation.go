package mcpotel

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/metric"
	semconv "go.opentelemetry.io/otel/semconv/v1.41.0"
	"go.opentelemetry.io/otel/trace"

	"github.com/mcpgen/mcpgen/runtime/mcp"
)

// The attributes that the conventions lack.
const (
	outcomeKey = attribute.Key("mcpgen.outcome")
	taskKey    = attribute.Key("mcpgen.task.id")
)

// The values of error.type that are not JSON-RPC codes.
const (
	toolError = "tool_error"
	cancelled = "cancelled"
	timedOut  = "timeout"
)

// An operation is one request, on either side: a span and a measurement.
type operation struct {
	in           *instruments
	span         trace.Span
	start        time.Time
	method, name string
	// attributes go on both the span and the measurement, so must be bounded.
	attributes []attribute.KeyValue

	// proven says that the method and the name exist.
	proven      bool
	outcome     mcp.Outcome // of the server's last run of a handler, if any
	errorType   string
	description string
}

// begin starts an operation. name is what the request names, if anything.
func (in *instruments) begin(ctx context.Context, method, name string, options ...trace.SpanStartOption) (context.Context, *operation) {
	op := &operation{in: in, start: time.Now(), method: method, name: name}
	spanName, attributes := op.identity()
	if slices.Contains(resourceMethods, method) {
		attributes = append(attributes, semconv.McpResourceURI(cut(name)))
	}
	ctx, op.span = in.tracer.Start(ctx, spanName, append(options, trace.WithAttributes(attributes...))...)
	return ctx, op
}

// identity returns the span's name and the attributes that say what is asked for,
// as far as that is known to exist.
func (op *operation) identity() (string, []attribute.KeyValue) {
	name := op.in.method(op.method, op.proven)
	attributes := []attribute.KeyValue{semconv.McpMethodNameKey.String(name)}
	switch op.method {
	case callTool:
		attributes = append(attributes, semconv.GenAIOperationNameExecuteTool)
		if op.in.tools.admit(op.name, op.proven) {
			return name + " " + op.name, append(attributes, semconv.GenAIToolName(op.name))
		}
	case getPrompt:
		if op.in.prompts.admit(op.name, op.proven) {
			return name + " " + op.name, append(attributes, semconv.GenAIPromptName(op.name))
		}
	}
	return name, attributes
}

// failWithCode notes a JSON-RPC error.
func (op *operation) failWithCode(code int) {
	op.errorType = strconv.Itoa(code)
	if !op.in.codes.admit(op.errorType, true) {
		op.errorType = other
	}
	op.attributes = append(op.attributes, semconv.RPCResponseStatusCode(op.errorType))
}

func (op *operation) end(ctx context.Context) {
	name, attributes := op.identity()
	attributes = append(attributes, op.attributes...)
	if op.outcome != "" {
		attributes = append(attributes, outcomeKey.String(string(op.outcome)))
	}
	if op.errorType != "" {
		attributes = append(attributes, semconv.ErrorTypeKey.String(op.errorType))
		op.span.SetStatus(codes.Error, cut(op.description))
	}
	op.in.duration.Record(ctx, time.Since(op.start).Seconds(), metric.WithAttributes(attributes...))
	op.span.SetName(name)
	op.span.SetAttributes(attributes...)
	op.span.End()
}

// cut bounds a peer's text, and makes it valid: one bad string would fail the
// export of a whole batch.
func cut(text string) string {
	return strings.Clone(strings.ToValidUTF8(text[:min(len(text), 512)], ""))
}
