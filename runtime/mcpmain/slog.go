package mcpmain

import (
	"log/slog"
	"os"

	"github.com/mcpgen/mcpgen/runtime/internal/process"
)

// UseSlog makes --log-level and --log-format set the default logger of log/slog,
// which package log writes to as well. The program's own records then have the
// server's format, and no secret [Setting] in them. mcphttp.Main calls it;
// mcp.Main does not, so that a stdio server need not link log/slog.
func UseSlog() { process.NewLogger = newSlog }

func newSlog(level int, json bool) process.Logger {
	options := &slog.HandlerOptions{Level: slog.Level(level), ReplaceAttr: redact}
	logger := slog.New(slog.NewTextHandler(os.Stderr, options))
	if json {
		logger = slog.New(slog.NewJSONHandler(os.Stderr, options))
	}
	slog.SetDefault(logger)
	// Package log has no levels, and its last words must never be dropped.
	slog.SetLogLoggerLevel(max(slog.Level(level), slog.LevelInfo))
	return logger
}

func redact(_ []string, a slog.Attr) slog.Attr {
	if kind := a.Value.Kind(); kind == slog.KindString || kind == slog.KindAny {
		text := a.Value.String()
		if clean := process.Redact(text); clean != text {
			a.Value = slog.StringValue(clean)
		}
	}
	return a
}
