package stream

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/core"
	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// methods is a core.Protocol whose results are what its functions return.
type methods struct {
	core.Protocol
	byName map[string]func(*core.Call) string
}

func (m methods) Answer(c *core.Call) {
	c.Refuse(wire.CodeInternalError, "internal error", nil) // stays if the goroutine ends
	result := m.byName[c.Msg.Method](c)
	c.Code, c.Out = 0, wire.Builder{B: c.Out.B[:0]}
	c.Out.Envelope(c.Msg.ID)
	c.Out.B = append(append(append(c.Out.B, `,"result":"`...), result...), '"') // escaping is slow under the race detector
	c.Out.End()
}

// A client is the other end of a connection, in a synctest bubble. It reads
// only when a test says so.
type client struct {
	t       *testing.T
	in      *io.PipeWriter
	out     *bufio.Reader
	unread  *io.PipeReader
	writes  atomic.Int64
	served  chan error
	pending chan string
	lastID  int
}

type countingWriter struct {
	io.Writer
	count *atomic.Int64
}

func (w countingWriter) Write(p []byte) (int, error) {
	w.count.Add(1)
	return w.Writer.Write(p)
}

// connect runs a test against a server that has the default limits, unless
// configure changes them.
func connect(t *testing.T, configure func(*core.Server), byName func() map[string]func(*core.Call) string, test func(*client)) {
	synctest.Test(t, func(t *testing.T) {
		server := &core.Server{Protocol: methods{byName: byName()}, MaxMessageBytes: 16 << 20, MaxDepth: 256, MaxCalls: 1024, DrainTimeout: time.Hour}
		if configure != nil {
			configure(server)
		}
		inR, inW := io.Pipe()
		outR, outW := io.Pipe()
		c := &client{t: t, in: inW, out: bufio.NewReader(outR), unread: outR, served: make(chan error, 1), pending: make(chan string, 100)}
		ctx, stop := context.WithCancel(t.Context())
		go func() {
			c.served <- Serve(ctx, Config{Server: server, Source: NewLines(inR, server.MaxMessageBytes), Writer: countingWriter{outW, &c.writes}, Suffix: "\n"})
			outW.Close()
		}()
		go func() {
			for lines := range c.pending {
				_, _ = io.WriteString(inW, lines) // fails once the test is over
			}
			inW.Close()
		}()
		test(c)
		stop()
		close(c.pending)
		inR.Close()
		outR.Close()
		time.Sleep(time.Minute) // lets the handlers that sleep return
	})
}

// send sends n requests in one write, without waiting for them to be read.
func (c *client) send(method string, n int) {
	var lines strings.Builder
	for range n {
		c.lastID++
		fmt.Fprintf(&lines, `{"jsonrpc":"2.0","id":%d,"method":%q}`+"\n", c.lastID, method)
	}
	c.pending <- lines.String()
}

func (c *client) cancel(id int) {
	c.pending <- fmt.Sprintf(`{"jsonrpc":"2.0","method":%q,"params":{"requestId":%d}}`+"\n", wire.Cancelled, id)
}

// expect reads n answers, which must each hold part, and returns their ids.
func (c *client) expect(n int, part string) map[int64]bool {
	c.t.Helper()
	ids := map[int64]bool{}
	for range n {
		line, err := c.out.ReadString('\n')
		if err != nil || !strings.Contains(line, part) {
			c.t.Fatalf("read %.200q (%v), want it to hold %q", line, err, part)
		}
		id, _ := mcpjson.Raw(line[:min(len(line), 100)]).Get("id").Int()
		ids[id] = true
	}
	if len(ids) != n {
		c.t.Fatalf("%d answers had %d ids", n, len(ids))
	}
	return ids
}
