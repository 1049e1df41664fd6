// Package chat is the dialogue of the chat command: it reads questions and
// slash commands, shows what the model does, and asks before tools run.
package chat

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/mcpgen/mcpgen/cmd/mcpgen/internal/terminal"
	"github.com/mcpgen/mcpgen/internal/pausable"
	"github.com/mcpgen/mcpgen/runtime/mcpagent"
)

// ErrReported means that a line failed, and that the user has been told why.
var ErrReported = errors.New("a question failed")

// A Session is one run of the command.
type Session struct {
	// Agent holds the agent's options, all but its functions.
	Agent mcpagent.Options
	// Out gets the model's words. All else goes to Terminal.
	Out      io.Writer
	Terminal *terminal.Terminal
	// Attended is true if a person types the input, and so can approve a call.
	Attended bool
	// Yes approves every call.
	Yes bool
	// JSON gives Out a report for each line, in place of the model's words.
	JSON bool
	// History, if set, is the file that the conversation is read from and saved in.
	History string
	// Timeout, if set, limits the answer to each line.
	Timeout time.Duration
	// Interrupts stop the answer under way or, if there is none, the session.
	Interrupts <-chan os.Signal

	agent   *mcpagent.Agent
	words   io.Writer // Out, made safe
	midLine bool      // the model's last words did not end their line
	lost    error     // the first failure to write them
	trusted map[toolID]bool
	report  *report // of the line being answered
	saved   []byte  // what the history file should hold
}

func (s *Session) start() (err error) {
	s.words, s.trusted = terminal.NewWriter(s.Out), map[toolID]bool{}
	if s.JSON {
		s.words = io.Discard
	}
	if s.agent, err = mcpagent.New(s.watched(s.Agent)); err != nil || s.History == "" {
		return err
	}
	return s.restore()
}

// Once answers one question or command.
func (s *Session) Once(ctx context.Context, line string) error {
	if err := s.start(); err != nil {
		return err
	}
	if err := s.answer(ctx, strings.TrimSpace(line)); !errors.Is(err, errQuit) {
		return err
	}
	return nil
}

// Loop answers each line of input. It goes on after a failure, which unattended
// it remembers to return as [ErrReported].
func (s *Session) Loop(ctx context.Context) (failure error) {
	if err := s.start(); err != nil {
		return err
	}
	prompt := ""
	if s.Attended {
		prompt = "> "
		s.Terminal.Notef("Talking to %s. /help lists the commands, Ctrl-C stops a reply and Ctrl-D leaves.", s.Agent.Endpoint.Model)
	}
	for {
		reading, stop := s.interruptible(ctx)
		line, err := s.Terminal.ReadLine(reading, prompt)
		stop()
		if errors.Is(err, io.EOF) || errors.Is(err, context.Canceled) && ctx.Err() == nil {
			return failure
		} else if err != nil {
			return err
		}
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		switch err := s.answer(ctx, line); {
		case err == nil:
		case errors.Is(err, errQuit):
			return failure
		case ctx.Err() != nil || s.lost != nil:
			return err
		default:
			s.Terminal.Notef("mcpgen: %v", err)
			if !s.Attended {
				failure = ErrReported
			}
		}
	}
}

// interruptible returns a context that the next interrupt ends.
func (s *Session) interruptible(ctx context.Context) (_ context.Context, stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	done := make(chan struct{})
	go func() {
		defer close(done)
		select {
		case <-s.Interrupts:
			cancel()
		case <-ctx.Done():
		}
	}()
	return ctx, func() { cancel(); <-done }
}

// answer deals with one line, and then saves and reports what came of it.
func (s *Session) answer(ctx context.Context, line string) error {
	s.report = newReport(line)
	before := s.agent.Usage()
	err := s.run(ctx, line)
	if errors.Is(err, errQuit) {
		return err
	}
	if s.History != "" {
		err = errors.Join(err, s.save())
	}
	if s.JSON {
		s.lost = s.printReport(before, err)
		err = errors.Join(err, s.lost)
	}
	return err
}

func (s *Session) run(ctx context.Context, line string) (err error) {
	ctx, stop := s.interruptible(ctx)
	defer stop()
	if s.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = pausable.WithTimeout(ctx, s.Timeout, context.DeadlineExceeded)
		defer cancel()
	}
	if m := commandSyntax.FindStringSubmatch(line); m != nil {
		err = s.command(ctx, m[1], m[2])
	} else {
		s.report.Answer, err = s.agent.Ask(ctx, line)
	}
	s.endLine()

	switch {
	case err == nil:
		return s.lost
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return fmt.Errorf("--timeout %v ran out", s.Timeout)
	case ctx.Err() != nil:
		return errors.New("interrupted")
	case errors.Is(err, mcpagent.ErrStepLimit):
		return fmt.Errorf("%w; --max-steps raises it", err)
	}
	return errors.Join(err, s.lost)
}
