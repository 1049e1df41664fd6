package mcpotel

import (
	"context"
	"errors"

	"go.opentelemetry.io/otel/propagation"
	semconv "go.opentelemetry.io/otel/semconv/v1.41.0"
	"go.opentelemetry.io/otel/semconv/v1.41.0/mcpconv"
	"go.opentelemetry.io/otel/trace"

	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpclient"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// Interceptor returns an interceptor for [mcpclient.Options].Interceptors. It gives
// each request a span, sends the trace context in _meta, and measures the request
// in mcp.client.operation.duration. A call's span covers all its rounds of asks,
// and the task that it may become, whose polls are its children. opts may be nil.
func Interceptor(opts *Options) mcpclient.Interceptor {
	in := newInstruments(opts)
	duration, err := mcpconv.NewClientOperationDuration(in.meter, durationBuckets)
	handle(err)
	in.duration = duration.Inst()

	return func(next mcpclient.Sender) mcpclient.Sender {
		return func(ctx context.Context, req *mcpclient.Request) (mcpjson.Raw, error) {
			ctx, op := in.begin(ctx, req.Method, req.Name(), trace.WithSpanKind(trace.SpanKindClient))
			defer op.end(ctx)
			op.attributes = append(op.attributes, semconv.McpProtocolVersion(req.Protocol()))

			carrier := propagation.MapCarrier{}
			in.propagator.Inject(ctx, carrier)
			for key, value := range carrier {
				req.Meta[key] = value
			}
			result, err := next(ctx, req)
			op.received(result, err)
			return result, err
		}
	}
}

// received notes how a client's request ended.
func (op *operation) received(result mcpjson.Raw, err error) {
	op.proven = err == nil
	switch refusal, refused := errors.AsType[*mcp.Error](err); {
	case refused:
		// Its message is left out, as it may quote the arguments.
		op.failWithCode(refusal.Code)
	case errors.Is(err, context.Canceled):
		op.errorType = cancelled
	case errors.Is(err, context.DeadlineExceeded):
		op.errorType = timedOut
	case err != nil:
		op.errorType = other
	case op.method == callTool && string(result.Get("isError")) == "true":
		op.errorType = toolError
	}
}
