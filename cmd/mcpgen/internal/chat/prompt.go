package chat

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/mcpgen/mcpgen/cmd/mcpgen/internal/terminal"
	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpclient"
)

func (s *Session) runPrompt(ctx context.Context, p slashPrompt, line string) error {
	args, err := bind(p.Arguments, line)
	if err != nil {
		return fmt.Errorf("%w; the usage is %s", err, p.usage())
	}
	for _, a := range p.Arguments {
		if _, given := args[a.Name]; a.Required && !given {
			if args[a.Name], err = s.askArgument(ctx, p, a, args); err != nil {
				return err
			}
		}
	}
	result, err := p.server.Client.GetPrompt(ctx, p.Name, args, &mcpclient.CallOptions{Progress: s.Terminal.Progress})
	if err != nil {
		return fmt.Errorf("/%s: %w", p.command, err)
	}
	for _, m := range result.Messages {
		if m.Content.Type == mcp.ContentResource {
			s.attached(m.Content.Resource.URI)
		}
	}
	s.endLine()
	s.report.Answer, err = s.agent.Send(ctx, result.Messages)
	return err
}

// askArgument asks for a missing argument, with the values that the server suggests.
func (s *Session) askArgument(ctx context.Context, p slashPrompt, a mcp.PromptArgument, filled map[string]string) (string, error) {
	hint := ""
	request := mcpclient.CompleteRequest{Prompt: p.Name, Argument: a.Name, Filled: filled}
	if suggested, err := p.server.Client.Complete(ctx, request); err == nil && len(suggested.Values) > 0 {
		hint = " (" + terminal.Fit(strings.Join(suggested.Values, ", "), briefColumns) + ")"
	}
	if s.Attended {
		value, err := s.Terminal.ReadLine(ctx, terminal.Line(a.Name+hint)+": ")
		if value = strings.TrimSpace(value); err == nil && value != "" {
			return value, nil
		}
	}
	return "", fmt.Errorf("/%s needs %s=VALUE%s", p.command, a.Name, hint)
}

// bind gives each word to the argument that it names or, if it names none, to
// the first that is still free.
func bind(arguments []mcp.PromptArgument, line string) (map[string]string, error) {
	words, err := splitWords(line)
	if err != nil {
		return nil, err
	}
	args := map[string]string{}
	var positional []string
	for _, w := range words {
		_, repeated := args[w.key]
		switch {
		case w.key == "":
			positional = append(positional, w.value)
		case repeated:
			return nil, fmt.Errorf("%s is given more than once", w.key)
		case !slices.ContainsFunc(arguments, func(a mcp.PromptArgument) bool { return a.Name == w.key }):
			return nil, fmt.Errorf("there is no argument %s", w.key)
		default:
			args[w.key] = w.value
		}
	}
	for _, a := range arguments {
		if _, given := args[a.Name]; !given && len(positional) > 0 {
			args[a.Name], positional = positional[0], positional[1:]
		}
	}
	if len(positional) > 0 {
		return nil, errors.New("there are too many values (quote one that has spaces)")
	}
	return args, nil
}

type word struct{ key, value string }

// splitWords reads words of the form value or key=value. A quote counts only at
// the start of a value, and a backslash never, so that prose, code and Windows
// paths need no escapes.
func splitWords(line string) (words []word, _ error) {
	notInKey := func(r rune) bool {
		return !unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) && !strings.ContainsRune("_-.", r)
	}
	for line = strings.TrimSpace(line); line != ""; line = strings.TrimSpace(line) {
		var w word
		if i := strings.IndexFunc(line, notInKey); i > 0 && line[i] == '=' {
			w.key, line = line[:i], line[i+1:]
		}
		if strings.HasPrefix(line, `"`) || strings.HasPrefix(line, "'") {
			var closed bool
			if w.value, line, closed = strings.Cut(line[1:], line[:1]); !closed {
				return nil, errors.New("a quote is not closed")
			}
		} else {
			end := strings.IndexFunc(line, unicode.IsSpace)
			if end < 0 {
				end = len(line)
			}
			w.value, line = line[:end], line[end:]
		}
		words = append(words, w)
	}
	return words, nil
}
