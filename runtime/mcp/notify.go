package mcp

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/mcpgen/mcpgen/runtime/internal/core"
	"github.com/mcpgen/mcpgen/runtime/internal/session"
	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// Progress tells the client how far a request has come, if it asked to know.
// A total of zero means unknown. A report is dropped unless done is greater
// than before, or once the request is answered. In a task, the message becomes
// the task's status.
func Progress(ctx context.Context, done, total float64, message string) {
	r := runFrom(ctx)
	r.withCall(func(c *core.Call) {
		x := r.stateLocked()
		if x.task != nil {
			x.task.SetStatus(message)
			return
		}
		kind := c.Msg.ProgressToken.Kind()
		if kind != mcpjson.String && kind != mcpjson.Number || x.progressed && done <= x.progress || math.IsNaN(done-done) {
			return
		}
		x.progress, x.progressed = done, true
		r.notify(wire.Progress, func(b *wire.Builder) {
			b.ID("progressToken", c.Msg.ProgressToken)
			b.Float("progress", done)
			if total > 0 {
				b.Float("total", total)
			}
			if r.rev.Has(wire.ProgressMessage) {
				b.Optional("message", message)
			}
		})
	})
}

// A LogLevel is the severity of a log message.
type LogLevel string

// The log levels, least severe first.
const (
	LogDebug     LogLevel = "debug"
	LogInfo      LogLevel = "info"
	LogNotice    LogLevel = "notice"
	LogWarning   LogLevel = "warning"
	LogError     LogLevel = "error"
	LogCritical  LogLevel = "critical"
	LogAlert     LogLevel = "alert"
	LogEmergency LogLevel = "emergency"
)

var errLogLevel = invalidParams("the log level must be debug, info, notice, warning, error, critical, alert or emergency")

// rank returns -1 for what is not a level.
func (l LogLevel) rank() int {
	return slices.Index([]LogLevel{LogDebug, LogInfo, LogNotice, LogWarning, LogError, LogCritical, LogAlert, LogEmergency}, l)
}

// Log sends the client a log message, if it wants that level. A client that
// has not said gets [LogInfo] and above before revision 2026-07-28, and nothing
// from then on. Tasks cannot log.
func Log(ctx context.Context, level LogLevel, message string) {
	runFrom(ctx).log(level, func(b *wire.Builder) { b.String("data", message) })
}

// LogData is like [Log] for any JSON value, with the name of a logger if that
// is not empty.
func LogData(ctx context.Context, level LogLevel, logger string, data mcpjson.Raw) {
	runFrom(ctx).log(level, func(b *wire.Builder) {
		b.Optional("logger", logger)
		b.Raw("data", data)
	})
}

func (r *run) log(level LogLevel, data func(*wire.Builder)) {
	r.withCall(func(c *core.Call) {
		wanted := LogLevel(wire.Text(c.Msg.LogLevel))
		if !r.rev.Modern() {
			wanted = cmp.Or(LogLevel(r.from.Session.State().LogLevel), LogInfo)
		}
		if wanted != "" && level.rank() >= wanted.rank() {
			r.notify(wire.LogMessage, func(b *wire.Builder) {
				b.String("level", string(level))
				data(b)
			})
		}
	})
}

// notify is called with the lock held, so that nothing follows the answer.
func (r *run) notify(method string, params func(*wire.Builder)) {
	if r.call.Peer == nil || r.call.Ctx.Withdrawn() {
		return
	}
	if message, err := wire.Notification(method, params); err != nil {
		r.server.Log("cannot send " + method + ": " + err.Error())
	} else {
		_ = r.call.Peer.Send(message) // the handler goes on without a listener
	}
}

func (r *run) setLevel(ctx context.Context, _ *Request) (Result, error) {
	level := wire.Text(r.call.Msg.Param("level"))
	if LogLevel(level).rank() < 0 {
		return nil, errLogLevel
	}
	// Hosts ask for debug as they connect, and give up if that fails. A client
	// that asks for less than it will be sent must be told.
	if r.from.SessionPerRequest && LogLevel(level).rank() > LogInfo.rank() {
		return nil, needsSession(CodeInvalidParams, "a log level above info")
	}
	return reply{}, r.from.Session.Update(ctx, func(s *session.State) error {
		s.LogLevel = level
		return nil
	})
}
