// Package terminal talks to the person who runs a command: it asks a server's
// questions, shows progress and logs, and makes a server's text safe to print.
package terminal

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"

	"golang.org/x/term"

	"github.com/mcpgen/mcpgen/runtime/mcpclient"
)

// maxLine limits a line of input.
const maxLine = 16 << 20

// A Terminal is a command's input and its standard error. It is safe for
// concurrent use.
type Terminal struct {
	in     *bufio.Scanner
	echoes bool // what is typed appears, with its line end
	fd     int  // of the input, if it echoes

	dialog  chan struct{} // held for the length of a form
	reading chan struct{} // held for one ReadLine, and guards typed
	typed   chan typedLine

	mu      sync.Mutex
	out     io.Writer
	showing bool // a progress line
	asking  bool
}

type typedLine struct {
	text string
	err  error
}

// New returns a terminal. It reads nothing until it has a question.
func New(in io.Reader, errOut io.Writer) *Terminal {
	t := &Terminal{in: bufio.NewScanner(in), out: errOut, dialog: make(chan struct{}, 1), reading: make(chan struct{}, 1)}
	t.in.Buffer(nil, maxLine)
	if f, ok := in.(*os.File); ok {
		t.fd = int(f.Fd())
		t.echoes = term.IsTerminal(t.fd)
	}
	return t
}

// Columns returns the width of the terminal that w is, or 0 if it is not one.
func Columns(w io.Writer) int {
	f, ok := w.(*os.File)
	if !ok || !term.IsTerminal(int(f.Fd())) {
		return 0
	}
	if columns, _, err := term.GetSize(int(f.Fd())); err == nil && columns > 0 {
		return columns
	}
	return 80
}

// Write prints text that is already safe, in place of any progress line.
func (t *Terminal) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.showing {
		t.showing = false
		fmt.Fprintf(t.out, "\r%*s\r", max(0, Columns(t.out)-1), "")
	}
	return t.out.Write(p)
}

// Notef prints a line, made safe.
func (t *Terminal) Notef(format string, args ...any) {
	fmt.Fprintln(t, Safe(fmt.Sprintf(format, args...)))
}

// Log prints a server's log message.
func (t *Terminal) Log(entry mcpclient.LogEntry) {
	text, ok := entry.Data.Text()
	if !ok {
		text = string(entry.Data)
	}
	t.Notef("[%s] %s", Line(string(entry.Level)+" "+entry.Logger), text)
}

// Progress shows how far a call has come, on one line that the next output
// replaces. It shows nothing unless standard error is a terminal.
func (t *Terminal) Progress(p mcpclient.Progress) {
	t.mu.Lock()
	defer t.mu.Unlock()
	columns := Columns(t.out) - 1
	if columns <= 0 || t.asking {
		return
	}
	line := Fit(progressLine(p), columns)
	fmt.Fprintf(t.out, "\r%s%*s", line, max(0, columns-Width(line)), "")
	t.showing = true
}

func progressLine(p mcpclient.Progress) string {
	const cells = 20
	switch {
	case p.Total > 0:
		part := min(max(p.Done/p.Total, 0), 1)
		return fmt.Sprintf("[%-*s] %3.0f%% %s", cells, strings.Repeat("=", int(part*cells)), part*100, Line(p.Message))
	case p.Done > 0:
		return fmt.Sprintf("[%g] %s", p.Done, Line(p.Message))
	}
	return Line(p.Message)
}

// ClearProgress removes the progress line, if there is one.
func (t *Terminal) ClearProgress() { _, _ = t.Write(nil) }

func (t *Terminal) setAsking(asking bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.asking = asking
}

func hold(ctx context.Context, lock chan struct{}) error {
	select {
	case lock <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// ReadLine prints a prompt and returns the next line without its end. At the
// end of input the error is [io.EOF].
func (t *Terminal) ReadLine(ctx context.Context, prompt string) (string, error) {
	if err := hold(ctx, t.reading); err != nil {
		return "", err
	}
	defer func() { <-t.reading }()
	t.setAsking(true)
	defer t.setAsking(false)
	fmt.Fprint(t, Safe(prompt))

	// A read cannot be interrupted, so one that was given up on is taken over.
	if t.typed == nil {
		typed := make(chan typedLine, 1)
		t.typed = typed
		go func() { typed <- t.scan() }()
	}
	var line typedLine
	select {
	case line = <-t.typed:
		t.typed = nil
	case <-ctx.Done():
		line.err = ctx.Err()
	}
	if prompt != "" && (!t.echoes || line.err != nil) {
		fmt.Fprintln(t)
	}
	return line.text, line.err
}

func (t *Terminal) scan() typedLine {
	switch {
	case t.in.Scan():
		return typedLine{text: strings.TrimPrefix(t.in.Text(), "\ufeff")}
	case errors.Is(t.in.Err(), bufio.ErrTooLong):
		return typedLine{err: fmt.Errorf("a line of input is over the limit of %d MiB", maxLine>>20)}
	case t.in.Err() != nil:
		return typedLine{err: t.in.Err()}
	}
	return typedLine{err: io.EOF}
}

// Confirm asks a question whose answer is no unless the user says yes.
func (t *Terminal) Confirm(ctx context.Context, question string) (bool, error) {
	answer, err := t.ReadLine(ctx, question+" [y/N] ")
	answer = strings.ToLower(strings.TrimSpace(answer))
	return answer == "y" || answer == "yes", err
}
