package mcpotel

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"go.opentelemetry.io/contrib/exporters/autoexport"
	"go.opentelemetry.io/contrib/propagators/autoprop"
	"go.opentelemetry.io/otel"
	otelprometheus "go.opentelemetry.io/otel/exporters/prometheus"
	"go.opentelemetry.io/otel/exporters/stdout/stdoutmetric"
	"go.opentelemetry.io/otel/exporters/stdout/stdouttrace"
	sdkmetric "go.opentelemetry.io/otel/sdk/metric"
	"go.opentelemetry.io/otel/sdk/resource"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	semconv "go.opentelemetry.io/otel/semconv/v1.41.0"
	"go.opentelemetry.io/otel/trace"

	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcphttp"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
	"github.com/mcpgen/mcpgen/runtime/mcpmain"
)

// flushTimeout is how long each signal may delay the exit, if its receiver is down.
const flushTimeout = 3 * time.Second

// Setup returns a setup function for [mcp.Main] or [mcphttp.Main]. That configures
// OpenTelemetry's global providers from the standard OTEL_* variables, calls
// [Instrument], adds trace_id and span_id to the server's log records, and flushes
// before the program exits. Put it before the setup functions whose clean-ups
// should still be traced.
//
// A signal is exported only if a variable names its exporter or an OTLP endpoint.
// With no signal, the server is left as it is. The exporter "console" writes to
// standard error.
//
// Unless opts is nil, Setup also defines the flag --metrics, which serves
// Prometheus's default registry at /metrics, with these metrics in it. That route
// needs no authorization.
func Setup(s *mcp.Server, opts *mcphttp.Options) func() error {
	mcpmain.UseSlog()
	var scraped bool
	if opts != nil {
		mcpmain.Define(mcpmain.Setting{
			Name: "metrics", Type: "boolean", Usage: "serve Prometheus metrics at /metrics, with no authorization",
			Decode: func(d *mcpjson.Decoder) { scraped = d.Bool() },
		})
	}
	return func() error {
		if !exported("TRACES") && !exported("METRICS") && !scraped {
			return nil
		}
		if err := startSDK(mcpmain.Context(), &s.Options, scraped); err != nil {
			return fmt.Errorf("cannot set up OpenTelemetry: %w", err)
		}
		if scraped {
			opts.Handle("GET /metrics", promhttp.HandlerFor(prometheus.DefaultGatherer, promhttp.HandlerOpts{}))
		}
		if s.Options.Logger != nil {
			s.Options.Logger = tracedLogger{s.Options.Logger}
		}
		Instrument(s, &Options{Propagator: otel.GetTextMapPropagator()})
		return nil
	}
}

// exported reports whether the environment asks for a signal. The SDK's own
// default would have every server look for a collector on localhost.
func exported(signal string) bool {
	if strings.EqualFold(os.Getenv("OTEL_SDK_DISABLED"), "true") || exporterName(signal) == "none" {
		return false
	}
	return cmp.Or(exporterName(signal), os.Getenv("OTEL_EXPORTER_OTLP_"+signal+"_ENDPOINT"), os.Getenv("OTEL_EXPORTER_OTLP_ENDPOINT")) != ""
}

func exporterName(signal string) string { return os.Getenv("OTEL_" + signal + "_EXPORTER") }

func startSDK(ctx context.Context, server *mcp.Options, scraped bool) error {
	service := resource.WithAttributes(semconv.ServiceName(cmp.Or(server.Name, filepath.Base(os.Args[0]))))
	version := resource.WithAttributes()
	if server.Version != "" {
		version = resource.WithAttributes(semconv.ServiceVersion(server.Version))
	}
	origin, err := resource.New(ctx, service, version, resource.WithTelemetrySDK(), resource.WithFromEnv())
	if err != nil {
		return err
	}
	otel.SetTextMapPropagator(autoprop.NewTextMapPropagator())
	if err := startMetrics(ctx, origin, scraped); err != nil {
		return err
	}
	return startTraces(ctx, origin)
}

func startTraces(ctx context.Context, origin *resource.Resource) error {
	if !exported("TRACES") {
		return nil
	}
	var (
		exporter sdktrace.SpanExporter
		err      error
	)
	if exporterName("TRACES") == "console" {
		exporter, err = stdouttrace.New(stdouttrace.WithWriter(os.Stderr))
	} else {
		exporter, err = autoexport.NewSpanExporter(ctx)
	}
	if err != nil {
		return fmt.Errorf("OTEL_TRACES_EXPORTER=%s: %w", cmp.Or(exporterName("TRACES"), "otlp"), err)
	}
	provider := sdktrace.NewTracerProvider(sdktrace.WithResource(origin), sdktrace.WithBatcher(exporter))
	otel.SetTracerProvider(provider)
	flushOnExit(provider.Shutdown)
	return nil
}

func startMetrics(ctx context.Context, origin *resource.Resource, scraped bool) error {
	options := []sdkmetric.Option{sdkmetric.WithResource(origin)}
	if scraped {
		reader, err := otelprometheus.New()
		if err != nil {
			return fmt.Errorf("--metrics: %w", err)
		}
		options = append(options, sdkmetric.WithReader(reader))
	}
	if exported("METRICS") {
		reader, err := newMetricReader(ctx)
		if err != nil {
			return fmt.Errorf("OTEL_METRICS_EXPORTER=%s: %w", cmp.Or(exporterName("METRICS"), "otlp"), err)
		}
		options = append(options, sdkmetric.WithReader(reader))
	}
	if len(options) > 1 {
		provider := sdkmetric.NewMeterProvider(options...)
		otel.SetMeterProvider(provider)
		flushOnExit(provider.Shutdown)
	}
	return nil
}

func newMetricReader(ctx context.Context) (sdkmetric.Reader, error) {
	if exporterName("METRICS") != "console" {
		return autoexport.NewMetricReader(ctx)
	}
	exporter, err := stdoutmetric.New(stdoutmetric.WithWriter(os.Stderr))
	if err != nil {
		return nil, err
	}
	return sdkmetric.NewPeriodicReader(exporter), nil
}

func flushOnExit(shutdown func(context.Context) error) {
	mcpmain.OnExit(func() {
		ctx, cancel := context.WithTimeout(context.Background(), flushTimeout)
		defer cancel()
		handle(shutdown(ctx))
	})
}

// A tracedLogger ties records to their spans.
type tracedLogger struct{ next mcp.Logger }

func (l tracedLogger) InfoContext(ctx context.Context, message string, args ...any) {
	l.next.InfoContext(ctx, message, withSpan(ctx, args)...)
}

func (l tracedLogger) WarnContext(ctx context.Context, message string, args ...any) {
	l.next.WarnContext(ctx, message, withSpan(ctx, args)...)
}

func (l tracedLogger) ErrorContext(ctx context.Context, message string, args ...any) {
	l.next.ErrorContext(ctx, message, withSpan(ctx, args)...)
}

func withSpan(ctx context.Context, args []any) []any {
	span := trace.SpanContextFromContext(ctx)
	if !span.IsValid() {
		return args
	}
	return append(slices.Clip(args), "trace_id", span.TraceID().String(), "span_id", span.SpanID().String())
}
