package terminal

import (
	"context"
	"fmt"

	"golang.org/x/term"
)

// Interactive reports whether the input is a terminal, where someone can answer.
func (t *Terminal) Interactive() bool { return t.echoes }

// Attended also needs the output to be one. A question that nobody expects, and
// that goes to a file, would look like a hang.
func (t *Terminal) Attended() bool { return t.echoes && Columns(t.out) > 0 }

// ReadSecret is [Terminal.ReadLine], but what is typed does not appear.
func (t *Terminal) ReadSecret(ctx context.Context, prompt string) (string, error) {
	if !t.echoes {
		return t.ReadLine(ctx, prompt)
	}
	if err := hold(ctx, t.reading); err != nil {
		return "", err
	}
	defer func() { <-t.reading }()
	state, err := term.GetState(t.fd)
	if err != nil {
		return "", err
	}
	t.setAsking(true)
	defer t.setAsking(false)
	fmt.Fprint(t, Safe(prompt))
	defer fmt.Fprintln(t)

	typed := make(chan typedLine, 1)
	go func() {
		text, err := term.ReadPassword(t.fd)
		typed <- typedLine{string(text), err}
	}()
	select {
	case line := <-typed:
		return line.text, line.err
	case <-ctx.Done():
		_ = term.Restore(t.fd, state) // the read cannot be interrupted
		return "", ctx.Err()
	}
}
