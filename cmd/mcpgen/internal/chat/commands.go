package chat

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/cmd/mcpgen/internal/terminal"
	"github.com/mcpgen/mcpgen/internal/suggest"
	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpagent"
	"github.com/mcpgen/mcpgen/runtime/mcpclient"
	"github.com/mcpgen/mcpgen/runtime/mcpskills/skillclient"
)

var errQuit = errors.New("quit")

// commandSyntax leaves a line that starts with a path, such as /etc/hosts, to the model.
var commandSyntax = regexp.MustCompile(`(?s)^/([^\s/]+)(\s.*)?$`)

var builtIn = []string{"help", "clear", "quit", "exit"}

// A slashPrompt is a server's prompt, and the command that runs it.
type slashPrompt struct {
	mcp.Prompt
	server  mcpagent.Server
	command string
}

func (s *Session) command(ctx context.Context, name, rest string) error {
	switch name {
	case "quit", "exit":
		return errQuit
	case "clear":
		s.agent.Reset()
		s.Terminal.Notef("The conversation is forgotten.")
		return nil
	}
	prompts := s.listPrompts(ctx)
	if name == "help" {
		s.help(prompts)
		s.helpSkills(ctx)
		return nil
	}

	commands := append(slices.Clone(builtIn), "usage")
	var sameName []string
	for _, p := range prompts {
		if name == p.command || name == qualified(p) {
			return s.runPrompt(ctx, p, rest)
		}
		if commands = append(commands, p.command); name == p.Name {
			sameName = append(sameName, "/"+p.command)
		}
	}
	if sameName != nil {
		return fmt.Errorf("several servers have that prompt: use %s", strings.Join(sameName, " or "))
	}
	// It comes after the prompts, since a server may have one of this name.
	if name == "usage" {
		u := s.agent.Usage()
		s.Terminal.Notef("%d input tokens (%d cached), %d output tokens (%d of reasoning)", u.InputTokens, u.CachedTokens, u.OutputTokens, u.ReasoningTokens)
		return nil
	}
	if nearest := suggest.Nearest(name, commands); nearest != "" {
		return fmt.Errorf("there is no command /%s; did you mean /%s?", name, nearest)
	}
	return fmt.Errorf("there is no command /%s; /help lists them", name)
}

var notInCommand = regexp.MustCompile(`[\s/]+`)

func qualified(p slashPrompt) string {
	return notInCommand.ReplaceAllString(p.server.Name+":"+p.Name, "_")
}

func (s *Session) listPrompts(ctx context.Context) (prompts []slashPrompt) {
	users := map[string]int{}
	for _, server := range s.Agent.Servers {
		list, err := mcpclient.Collect(server.Client.Prompts(ctx))
		if err != nil && ctx.Err() == nil {
			s.Terminal.Notef("warning: listing the prompts of %s: %v", server.Name, err)
		}
		for _, p := range list {
			command := notInCommand.ReplaceAllString(p.Name, "_")
			prompts = append(prompts, slashPrompt{p, server, command})
			users[command]++
		}
	}
	for i, p := range prompts {
		if users[p.command] > 1 || slices.Contains(builtIn, p.command) {
			prompts[i].command = qualified(p)
		}
	}
	return prompts
}

func (s *Session) help(prompts []slashPrompt) {
	s.Terminal.Notef("/help   list the commands\n/clear  forget the conversation\n/usage  count the tokens used\n/quit   leave")
	for _, p := range prompts {
		s.Terminal.Notef("%s", p.usage())
		if p.Description != "" {
			s.Terminal.Notef("        %s", terminal.Fit(terminal.Line(p.Description), briefColumns))
		}
	}
}

// helpSkills shows the skills that the model can be asked to use.
func (s *Session) helpSkills(ctx context.Context) {
	for _, server := range s.Agent.Servers {
		for skill, err := range skillclient.List(ctx, server.Client) {
			if err != nil {
				s.Terminal.Notef("warning: listing the skills of %s: %v", server.Name, err)
				break
			}
			s.brief("skill %s of %s: %s", skill.Name, server.Name, skill.Description)
		}
	}
}

func (p slashPrompt) usage() string {
	usage := "/" + p.command
	for _, a := range p.Arguments {
		if a.Required {
			usage += " " + a.Name + "=VALUE"
		} else {
			usage += " [" + a.Name + "=VALUE]"
		}
	}
	return terminal.Line(usage)
}
