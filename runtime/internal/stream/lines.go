package stream

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"slices"

	"github.com/mcpgen/mcpgen/runtime/internal/core"
	"github.com/mcpgen/mcpgen/runtime/internal/wire"
)

// Lines is a Source of one message a line.
type Lines struct {
	r     *bufio.Reader
	limit int
	err   error
}

// NewLines returns a source that keeps little more than limit bytes of a line:
// enough for the server to see that it is too long.
func NewLines(r io.Reader, limit int) *Lines {
	return &Lines{r: bufio.NewReaderSize(r, 64<<10), limit: limit + len(wire.BOM+"\r\n") + 1}
}

// Ready implements Source.
func (l *Lines) Ready() bool {
	buffered, _ := l.r.Peek(l.r.Buffered())
	return bytes.IndexByte(buffered, '\n') >= 0
}

// Await implements Source.
func (l *Lines) Await() error {
	if l.err == nil {
		_, l.err = l.r.Peek(1)
	}
	return l.err
}

// Next implements Source.
func (l *Lines) Next(c *core.Call) {
	for {
		part, err := l.r.ReadSlice('\n')
		part = part[:min(len(part), l.limit-len(c.In))]
		if len(part) > cap(c.In)-len(c.In) {
			// Doubling leaves less garbage behind a long line than append does.
			c.In = slices.Grow(c.In, min(max(len(part), len(c.In)), l.limit-len(c.In)))
		}
		c.In = append(c.In, part...)
		if err == nil || !errors.Is(err, bufio.ErrBufferFull) {
			l.err = err
			break
		}
	}
	if len(c.In) < l.limit {
		c.In = bytes.TrimSuffix(c.In, []byte("\n"))
		if !bytes.HasSuffix(c.In, []byte("}")) { // TrimRight builds a table, which shows in a small call
			c.In = bytes.TrimRight(c.In, " \t\r\n")
		}
		if string(c.In) == wire.BOM {
			c.In = c.In[:0]
		}
	}
}

// Done implements Source.
func (*Lines) Done(*core.Call) {}
