package chat

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"strings"

	"github.com/mcpgen/mcpgen/cmd/mcpgen/internal/terminal"
	"github.com/mcpgen/mcpgen/runtime/mcpagent"
	"github.com/mcpgen/mcpgen/runtime/mcpclient"
)

// briefColumns is the length of the lines about calls and results.
const briefColumns = 160

type toolID struct {
	server, name string
}

// watched returns the options with the functions that keep the user informed.
func (s *Session) watched(opts mcpagent.Options) mcpagent.Options {
	opts.Approve, opts.OnText = s.approve, s.say
	running := 0
	opts.OnCall = func(call mcpagent.Call) {
		running++
		s.report.addCall(call)
		s.brief("-> %s %s", s.label(call), call.Arguments)
	}
	opts.OnProgress = func(_ mcpagent.Call, p mcpclient.Progress) { s.Terminal.Progress(p) }
	together := false // several calls are under way, so a result must name its own
	opts.OnResult = func(call mcpagent.Call, text string, failed bool) {
		s.report.addResult(call, text, failed)
		if together = together || running > 1; together {
			text = fmt.Sprintf("%s %s: %s", s.label(call), terminal.Fit(string(call.Arguments), briefColumns/4), text)
		}
		running--
		together = together && running > 0
		s.brief("<- %s", text)
	}
	opts.OnAttach = func(_, uri string) { s.attached(uri) }
	opts.Warn = func(err error) {
		s.endLine()
		s.report.Warnings = append(s.report.Warnings, err.Error())
		s.Terminal.Notef("warning: %s", terminal.Line(err.Error()))
	}
	return opts
}

func (s *Session) say(text string) {
	s.midLine = !strings.HasSuffix(text, "\n")
	if _, err := io.WriteString(s.words, text); s.lost == nil {
		s.lost = err
	}
}

// endLine makes way for other output.
func (s *Session) endLine() {
	s.Terminal.ClearProgress()
	if s.midLine {
		s.say("\n")
	}
}

func (s *Session) brief(format string, args ...any) {
	s.endLine()
	fmt.Fprintln(s.Terminal, terminal.Fit(terminal.Line(fmt.Sprintf(format, args...)), briefColumns))
}

// attached names a resource as people read it, without percent-encoding.
func (s *Session) attached(uri string) {
	s.report.Attached = append(s.report.Attached, uri)
	if decoded, err := url.PathUnescape(uri); err == nil {
		uri = decoded
	}
	s.brief("attached %s", uri)
}

func (s *Session) label(call mcpagent.Call) string {
	if len(s.Agent.Servers) > 1 && call.Server != "" {
		return terminal.Line(call.Server + ":" + call.Tool.Name)
	}
	return terminal.Line(call.Tool.Name)
}

func (s *Session) approve(ctx context.Context, call mcpagent.Call) error {
	id, reason := toolID{call.Server, call.Tool.Name}, cmp.Or(call.Reason, "is not read-only")
	switch {
	case s.Yes || s.trusted[id] && call.Reason == "":
		return nil
	case !s.Attended:
		// The input holds questions, and no line of it may pass for a yes.
		return fmt.Errorf("the tool %s, and there is no terminal to ask at; --yes allows it", reason)
	}
	// The user agrees to all of the arguments, so none is cut.
	arguments, err := terminal.JSON(call.Arguments)
	if err != nil {
		return err
	}
	s.Terminal.Notef("%s %s. Its arguments: %s", s.label(call), reason, arguments)
	question := "Run it? [y]es, [N]o, [a]lways: "
	if call.Reason != "" {
		question = "Run it? [y]es, [N]o: "
	}
	answer, err := s.Terminal.ReadLine(ctx, question)
	switch strings.ToLower(strings.TrimSpace(answer)) {
	case "a", "always":
		s.trusted[id] = true
		return nil
	case "y", "yes":
		return nil
	}
	if err != nil {
		return errors.New("the user did not answer")
	}
	return errors.New("the user said no")
}
