package dev

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"

	"github.com/mcpgen/mcpgen/cmd/mcpgen/internal/terminal"
)

// maxShownBytes is how much of one message the traffic log shows.
const maxShownBytes = 4096

// The marks of a message from the client, and of one to it.
const (
	inbound  = "-->"
	outbound = "<--"
)

// ShowStdio returns in and out with each message that passes also written to log.
func ShowStdio(log io.Writer, in io.Reader, out io.Writer) (io.Reader, io.Writer) {
	return io.TeeReader(in, &tap{log: log, mark: inbound}), io.MultiWriter(&tap{log: log, mark: outbound}, out)
}

// ShowHTTP returns middleware that writes each message to log. It shows no headers, as
// those may hold credentials.
func ShowHTTP(log io.Writer) func(http.Handler) http.Handler {
	return func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			response := &tappedResponse{w, &tap{log: log, mark: outbound, events: true}}
			defer response.tap.flush()
			r = r.Clone(r.Context())
			r.Body = &tappedBody{r.Body, &tap{log: log, mark: inbound}}
			next.ServeHTTP(response, r)
		})
	}
}

// A tap logs the lines that are written to it.
type tap struct {
	log    io.Writer
	mark   string
	events bool // lines may be those of server-sent events

	mu   sync.Mutex
	line []byte // its start
	size int
}

func (t *tap) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for part := range bytes.Lines(p) {
		text, ended := bytes.CutSuffix(part, []byte("\n"))
		t.line = append(t.line, text[:min(len(text), maxShownBytes-len(t.line))]...)
		if t.size += len(text); ended {
			t.show()
		}
	}
	return len(p), nil
}

func (t *tap) flush() { _, _ = t.Write([]byte("\n")) }

func (t *tap) show() {
	text, hidden := strings.TrimSpace(strings.ToValidUTF8(string(t.line), "")), t.size-len(t.line)
	t.line, t.size = t.line[:0], 0
	if field, data, ok := strings.Cut(text, ":"); ok && t.events {
		switch field {
		case "data":
			text = strings.TrimSpace(data)
		case "", "event", "id", "retry":
			return
		}
	}
	if hidden > 0 {
		text += fmt.Sprintf("... (%d more bytes)", hidden)
	}
	if text != "" {
		fmt.Fprintf(t.log, "%s %s\n", t.mark, terminal.Line(text))
	}
}

type tappedBody struct {
	io.ReadCloser
	tap *tap
}

func (b *tappedBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	if _, _ = b.tap.Write(p[:n]); err != nil {
		b.tap.flush()
	}
	return n, err
}

type tappedResponse struct {
	http.ResponseWriter
	tap *tap
}

func (w *tappedResponse) Write(p []byte) (int, error) {
	_, _ = w.tap.Write(p)
	return w.ResponseWriter.Write(p)
}

// Unwrap lets [http.ResponseController] flush, and set deadlines.
func (w *tappedResponse) Unwrap() http.ResponseWriter { return w.ResponseWriter }
