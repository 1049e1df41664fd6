package mcpmain

import (
	"encoding/json"
	"log/slog"
	"os"
	"strings"

	"github.com/mcpgen/mcpgen/runtime/internal/process"
)

// UseSlog makes --log-level and --log-format set the default logger of log/slog,
// which package log writes to as well. The program's own records then have the
// server's format, and no secret [Setting] in them. mcphttp.Main calls it;
// mcp.Main does not, so that a stdio server need not link log/slog.
func UseSlog() { process.NewLogger = newSlog }

func newSlog(level int, asJSON bool) process.Logger {
	options := &slog.HandlerOptions{Level: slog.Level(level), ReplaceAttr: redact}
	logger := slog.New(slog.NewTextHandler(os.Stderr, options))
	if asJSON {
		logger = slog.New(slog.NewJSONHandler(os.Stderr, options))
	}
	slog.SetDefault(logger)
	// Package log has no levels, and its last words must never be dropped.
	slog.SetLogLoggerLevel(max(slog.Level(level), slog.LevelInfo))
	return logger
}

func redact(_ []string, a slog.Attr) slog.Attr {
	for _, text := range spellings(a.Value) {
		if clean := process.Redact(text); clean != text {
			return slog.String(a.Key, clean)
		}
	}
	return a
}

// spellings returns the texts that a handler may write for a value.
func spellings(v slog.Value) (texts []string) {
	if v.Kind() == slog.KindString {
		return []string{v.String()}
	}
	if v.Kind() != slog.KindAny {
		return nil
	}
	if data, ok := v.Any().([]byte); ok {
		return []string{string(data)}
	}
	// JSON follows the pointers that fmt shows as addresses.
	texts = []string{v.String()}
	defer func() { _ = recover() }() // slog's handlers survive a method that panics
	var encoded strings.Builder
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(v.Any()) // the handler cannot write such a value either
	return append(texts, strings.TrimSpace(encoded.String()))
}
