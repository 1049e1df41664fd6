package mcpotel

import (
	"context"
	"errors"
	"strconv"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/metric"
	"go.opentelemetry.io/otel/propagation"
	semconv "go.opentelemetry.io/otel/semconv/v1.41.0"
	"go.opentelemetry.io/otel/semconv/v1.41.0/mcpconv"
	"go.opentelemetry.io/otel/trace"

	"github.com/mcpgen/mcpgen/runtime/mcp"
)

// Instrument gives each request to a server a span, and measures it in
// mcp.server.operation.duration. Each run of a task's body is a child of the span
// that started the task, and is measured in mcpgen.task.run.duration. Handlers
// find the span and the baggage in their context. opts may be nil.
//
// A span's parent is the one that the request's _meta names, and the span of the
// HTTP request is then a link. Without the first, the second is the parent.
//
// It adds middleware and a hook, so call it before adding those whose work the
// spans should cover. Mounted servers are covered by the one that they are in.
func Instrument(s *mcp.Server, opts *Options) {
	in := &server{instruments: newInstruments(opts)}
	duration, err := mcpconv.NewServerOperationDuration(in.meter, durationBuckets)
	handle(err)
	in.duration = duration.Inst()
	in.taskDuration, err = in.meter.Float64Histogram("mcpgen.task.run.duration", durationBuckets,
		metric.WithUnit("s"), metric.WithDescription("The duration of one run of a task's body."))
	handle(err)
	s.Use(in.middleware)
	s.UseHook(in.hook)
}

type server struct {
	*instruments
	taskDuration metric.Float64Histogram
}

func (in *server) middleware(next mcp.Handler) mcp.Handler {
	return func(ctx context.Context, req *mcp.Request) (result mcp.Result, err error) {
		ctx, options := in.extract(ctx)
		ctx, op := in.begin(ctx, req.Method, req.Name, append(options, trace.WithSpanKind(trace.SpanKindServer))...)
		id, ok := req.ID().Text()
		if !ok {
			id = string(req.ID())
		}
		op.span.SetAttributes(semconv.JSONRPCRequestID(cut(id)))
		op.attributes = append(transport(ctx), semconv.McpProtocolVersion(mcp.ClientFrom(ctx).Protocol))

		err = errors.New("middleware panicked") // unless next returns
		defer func() {
			op.answered(ctx, result, err)
			op.end(ctx)
		}()
		return next(context.WithValue(ctx, in, op), req)
	}
}

// extract returns a context that has the request's parent span and baggage.
func (in *server) extract(ctx context.Context) (context.Context, []trace.SpanStartOption) {
	meta := mcp.Meta(ctx)
	inMeta, inHeader := propagation.MapCarrier{}, propagation.MapCarrier{}
	for _, key := range in.propagator.Fields() {
		inMeta[key], _ = meta.Get(key).Text()
		inHeader[key] = mcp.Header(ctx, key)
	}
	if !trace.SpanContextFromContext(ctx).IsValid() {
		ctx = in.propagator.Extract(ctx, inHeader)
	}
	ambient := trace.SpanContextFromContext(ctx)
	ctx = in.propagator.Extract(ctx, inMeta)
	if !ambient.IsValid() || ambient.Equal(trace.SpanContextFromContext(ctx)) {
		return ctx, nil
	}
	return ctx, []trace.SpanStartOption{trace.WithLinks(trace.Link{SpanContext: ambient})}
}

// transport describes the connection. Every message over HTTP has a content type.
func transport(ctx context.Context) []attribute.KeyValue {
	if mcp.Header(ctx, "Content-Type") != "" {
		return []attribute.KeyValue{semconv.NetworkTransportTCP, semconv.NetworkProtocolName("http")}
	}
	return []attribute.KeyValue{semconv.NetworkTransportPipe}
}

// answered notes how a server answered.
func (op *operation) answered(ctx context.Context, result mcp.Result, err error) {
	op.proven = err == nil || op.outcome != ""
	// Once a handler has run, a message may quote arguments or secrets.
	op.description = string(op.outcome)
	tool, _ := result.(*mcp.ToolResult)
	own := ownError(err)
	switch {
	case op.outcome == mcp.OutcomeCancelled:
		op.errorType = cancelled
	case own != nil && own.Code == mcp.CodeResourceNotFound && mcp.ClientFrom(ctx).Protocol >= "2026-07-28":
		op.failWithCode(mcp.CodeInvalidParams)
	case own != nil:
		op.failWithCode(own.Code)
		// That names what is unknown. Any other may be a custom method's or middleware's.
		if op.outcome == "" && own.Code == mcp.CodeInvalidParams && isStandard(op.method) {
			op.description = own.Message
		}
	case err != nil:
		op.failWithCode(mcp.CodeInternalError)
	case tool != nil && tool.IsError:
		op.errorType = toolError
	}
}

// ownError returns the protocol error that err becomes, or nil.
func ownError(err error) *mcp.Error {
	if own, ok := errors.AsType[*mcp.Error](err); ok && own != nil && !own.Received {
		return own
	}
	return nil
}

func (in *server) hook(ctx context.Context, inv *mcp.Invocation, next func(context.Context) error) error {
	if inv.TaskID != "" {
		return in.runTask(ctx, inv, next)
	}
	err := next(ctx)
	if op, ok := ctx.Value(in).(*operation); ok {
		op.outcome = inv.Outcome
	}
	return err
}

// runTask gives a task's body a span of its own, as the request's has ended.
func (in *server) runTask(ctx context.Context, inv *mcp.Invocation, next func(context.Context) error) error {
	name, attributes := "execute_tool", []attribute.KeyValue{semconv.GenAIOperationNameExecuteTool}
	if tool := inv.Feature.Name; in.tools.admit(tool, true) {
		name, attributes = name+" "+tool, append(attributes, semconv.GenAIToolName(tool))
	}
	start := time.Now()
	ctx, span := in.tracer.Start(ctx, name, trace.WithAttributes(attributes...), trace.WithAttributes(taskKey.String(inv.TaskID)))
	defer span.End()

	err := next(ctx)
	attributes = append(attributes, outcomeKey.String(string(inv.Outcome)))
	if errorType := in.taskErrorType(inv.Outcome, err); errorType != "" {
		attributes = append(attributes, semconv.ErrorTypeKey.String(errorType))
		span.SetStatus(codes.Error, string(inv.Outcome))
	}
	span.SetAttributes(attributes...)
	in.taskDuration.Record(ctx, time.Since(start).Seconds(), metric.WithAttributes(attributes...))
	return err
}

// taskErrorType returns what error.type would be if the run were not in a task.
func (in *server) taskErrorType(outcome mcp.Outcome, err error) string {
	switch own := ownError(err); {
	case outcome == mcp.OutcomeOK || outcome == mcp.OutcomeInputRequired:
		return ""
	case outcome == mcp.OutcomeCancelled:
		return cancelled
	case own != nil && in.codes.admit(strconv.Itoa(own.Code), true):
		return strconv.Itoa(own.Code)
	}
	return toolError
}
