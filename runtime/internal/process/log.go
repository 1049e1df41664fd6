package process

import (
	"context"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// A Logger has the methods of mcp.Logger.
type Logger interface {
	InfoContext(ctx context.Context, message string, args ...any)
	WarnContext(ctx context.Context, message string, args ...any)
	ErrorContext(ctx context.Context, message string, args ...any)
}

// The levels, numbered as in log/slog.
const (
	LevelDebug = -4
	LevelInfo  = 0
	LevelWarn  = 4
	LevelError = 8
)

// NewLogger makes the logger that --log-level and --log-format ask for. Packages
// that link log/slog replace it with one built on that.
var NewLogger = func(level int, json bool) Logger { return &lineLogger{w: os.Stderr, level: level, json: json} }

// A lineLogger writes the lines that log/slog's handlers would, for the strings
// and numbers that the runtime logs. log/slog itself would bring encoding/json
// into every stdio server.
type lineLogger struct {
	level int
	json  bool

	mu sync.Mutex
	w  io.Writer
}

func (l *lineLogger) InfoContext(_ context.Context, message string, args ...any) {
	l.write(LevelInfo, "INFO", message, args)
}

func (l *lineLogger) WarnContext(_ context.Context, message string, args ...any) {
	l.write(LevelWarn, "WARN", message, args)
}

func (l *lineLogger) ErrorContext(_ context.Context, message string, args ...any) {
	l.write(LevelError, "ERROR", message, args)
}

func (l *lineLogger) write(level int, levelName, message string, args []any) {
	if level < l.level {
		return
	}
	args = append([]any{"time", time.Now().Format("2006-01-02T15:04:05.000Z07:00"), "level", levelName, "msg", message}, args...)
	var pairs []string
	for i := 0; i+1 < len(args); i += 2 {
		pairs = append(pairs, l.pair(fmt.Sprint(args[i]), args[i+1]))
	}
	line := strings.Join(pairs, " ")
	if l.json {
		line = "{" + strings.Join(pairs, ",") + "}"
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	_, _ = io.WriteString(l.w, line+"\n") // there is nowhere else to report to
}

func (l *lineLogger) pair(key string, value any) string {
	text := fmt.Sprint(value)
	switch value.(type) {
	case int, float64:
	default:
		if l.json {
			text = string(mcpjson.AppendString(nil, text))
		} else if text == "" || strings.ContainsFunc(text, needsQuotes) {
			text = strconv.Quote(text)
		}
	}
	if l.json {
		return string(mcpjson.AppendString(nil, key)) + ":" + text
	}
	return key + "=" + text
}

func needsQuotes(r rune) bool {
	return r == ' ' || r == '=' || r == '"' || r == '\uFFFD' || !strconv.IsPrint(r)
}
