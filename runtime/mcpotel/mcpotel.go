// Package mcpotel reports spans and metrics to OpenTelemetry, by its semantic
// conventions for MCP. It is a module of its own.
//
// [Setup] is all that a server's main function needs: it configures the SDK from
// the standard OTEL_* variables. A program that configures the SDK itself uses
// [Instrument] for a server and [Interceptor] for a client.
//
// Trace context travels in each request's _meta. Arguments, results and the text
// of handlers' errors are never recorded.
package mcpotel

import (
	"cmp"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/metric"
	"go.opentelemetry.io/otel/propagation"
	semconv "go.opentelemetry.io/otel/semconv/v1.41.0"
	"go.opentelemetry.io/otel/trace"
)

const scope = "github.com/mcpgen/mcpgen/runtime/mcpotel"

// Options say where telemetry goes. The zero value of each field is its default.
type Options struct {
	// TracerProvider defaults to the global one.
	TracerProvider trace.TracerProvider
	// MeterProvider defaults to the global one.
	MeterProvider metric.MeterProvider
	// Propagator reads and writes the trace context in _meta. Default: W3C Trace
	// Context and Baggage, whose keys MCP reserves.
	Propagator propagation.TextMapPropagator
}

// durationBuckets are those that the conventions advise, in seconds.
var durationBuckets = metric.WithExplicitBucketBoundaries(0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 30, 60, 120, 300)

// instruments are what both sides of a connection record with.
type instruments struct {
	tracer     trace.Tracer
	meter      metric.Meter
	propagator propagation.TextMapPropagator
	duration   metric.Float64Histogram // of an operation
	labels
}

func newInstruments(opts *Options) *instruments {
	o := cmp.Or(opts, new(Options))
	in := &instruments{
		tracer:     cmp.Or(o.TracerProvider, otel.GetTracerProvider()).Tracer(scope, trace.WithSchemaURL(semconv.SchemaURL)),
		meter:      cmp.Or(o.MeterProvider, otel.GetMeterProvider()).Meter(scope, metric.WithSchemaURL(semconv.SchemaURL)),
		propagator: o.Propagator,
	}
	if in.propagator == nil {
		in.propagator = propagation.NewCompositeTextMapPropagator(propagation.TraceContext{}, propagation.Baggage{})
	}
	return in
}

// handle passes on the error of making an instrument, which is usable all the same.
func handle(err error) {
	if err != nil {
		otel.Handle(err)
	}
}
