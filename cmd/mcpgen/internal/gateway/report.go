package gateway

import (
	"bytes"
	"context"

	"github.com/mcpgen/mcpgen/cmd/mcpgen/internal/terminal"
	"github.com/mcpgen/mcpgen/runtime/mcp"
)

// A reporter writes for the operator: records if the flags ask for a log, or else lines.
type reporter struct {
	term   *terminal.Terminal
	logger mcp.Logger
}

func (r *reporter) warn(err error) {
	if r.logger != nil {
		r.logger.WarnContext(context.Background(), err.Error())
	} else {
		r.term.Notef("mcpgen: warning: %v", err)
	}
}

// output passes on a line that an upstream wrote.
func (r *reporter) output(u *upstream, line string) {
	switch {
	case r.logger != nil:
		r.logger.InfoContext(context.Background(), "server output", "server", u.spec.Name, "line", line)
	case u.prefix != "":
		r.term.Notef("[%s] %s", u.prefix, line)
	default:
		r.term.Notef("%s", line)
	}
}

// maxLineBytes is how much of a line is held back for its end.
const maxLineBytes = 64 << 10

// A lineWriter cuts a stream into lines, so that those of several upstreams do not mix.
type lineWriter struct {
	line func(string)
	held []byte
}

func (w *lineWriter) Write(p []byte) (int, error) {
	for part := range bytes.Lines(p) {
		w.held = append(w.held, part...)
		if bytes.HasSuffix(part, []byte("\n")) || len(w.held) >= maxLineBytes {
			w.line(string(bytes.TrimRight(w.held, "\r\n")))
			w.held = w.held[:0]
		}
	}
	return len(p), nil
}
