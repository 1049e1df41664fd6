package mcp

import (
	"cmp"
	"context"
	"io"
	"os"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/core"
	"github.com/mcpgen/mcpgen/runtime/internal/process"
	"github.com/mcpgen/mcpgen/runtime/internal/stream"
)

// Serve serves one client that sends and receives a JSON-RPC message a line.
// Scopes are not enforced. It returns nil once r or ctx has ended and the calls
// in flight have drained, and an error if the options are wrong or reading or
// writing fails. A Read or Write that is blocked then is left behind: close r
// and w to release it. Tasks go on, as another connection may ask for them.
func (s *Server) Serve(ctx context.Context, r io.Reader, w io.Writer) error {
	endpoint, err := s.Start()
	if err != nil {
		return err
	}
	return serveLines(ctx, endpoint.server(), r, w)
}

func serveLines(ctx context.Context, server *core.Server, r io.Reader, w io.Writer) error {
	return stream.Serve(ctx, stream.Config{
		Server: server, Source: stream.NewLines(r, server.MaxMessageBytes), Writer: w, Suffix: "\n",
		ShutdownTimeout: shutdownTimeout(server),
	})
}

func shutdownTimeout(server *core.Server) time.Duration {
	return cmp.Or(server.ShutdownTimeout, 2*time.Second)
}

// ServeStdio is [Server.Serve] on standard input and output. From then on,
// whatever else writes to standard output, child processes included, lands on
// standard error. At the end, running tasks get [Options.ShutdownTimeout] too.
func (s *Server) ServeStdio(ctx context.Context) error {
	in, err := s.start()
	if err != nil {
		return err
	}
	server := in.core
	stdout, err := process.ClaimStdout()
	if err != nil {
		return err
	}
	if process.OnTerminal() {
		server.Log("this is an MCP server, waiting for a host to send it JSON-RPC on standard input.\n" +
			"To try it, press Ctrl-C and run:\n\n\tgo tool mcpgen list -- " + process.CommandLine() + "\n")
	}
	err = serveLines(ctx, server, os.Stdin, stdout)
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownTimeout(server))
	defer cancel()
	server.DrainTasks(ctx)
	return err
}

// Handle serves one JSON-RPC message and returns the answer, or nil for a
// notification. It suits transports that pair each request with one response:
// there is no handshake and nothing is streamed, and a request without _meta
// is served in the newest revision. Scopes are not enforced. The error is for
// wrong options; a request's failure is in the answer. For more, see [Conn].
func (s *Server) Handle(ctx context.Context, message []byte) ([]byte, error) {
	endpoint, err := s.Start()
	if err != nil {
		return nil, err
	}
	server := endpoint.server()
	var flight core.Flight
	call := &core.Call{Origin: core.Origin{Bare: true}, In: message}
	server.Parse(call)
	flight.Begin(ctx, call)
	core.Isolate(func() { server.Process(call) })
	flight.End(call)
	return call.Out.B, nil
}
