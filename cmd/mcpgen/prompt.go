package main

import (
	"context"

	"github.com/spf13/pflag"
)

func promptCommand() *command {
	return &command{
		name:    "prompt",
		summary: "Fill in a prompt of any MCP server",
		usage:   "[flags] NAME [key=value...] " + serverUsage,
		example: "mcpgen prompt review language=Go --arg-file code=main.go -- go run .",
		setup: func(flags *pflag.FlagSet) runFunc {
			v := newContentVisit(flags)
			v.addArgFileFlag()
			return v.command(v.prompt)
		},
	}
}

func (v *visit) prompt(ctx context.Context, words []string, std streams) error {
	if len(words) == 0 {
		return usagef("name the prompt to fill in")
	}
	name := words[0]
	pairs, err := v.pairs(ctx, words[1:], std.in)
	if err != nil {
		return err
	}
	args := map[string]string{}
	for _, p := range pairs {
		if _, repeated := args[p.Key]; repeated {
			return usagef("%s: given more than once", p.Key)
		}
		if args[p.Key], err = p.Text(); err != nil {
			return usagef("%s: %v", p.Key, err)
		}
	}
	if err := v.connect(ctx); err != nil {
		return err
	}
	if v.json {
		_, err := v.printRaw(ctx, "prompts/get", map[string]any{"name": name, "arguments": args})
		return err
	}
	result, err := v.client.GetPrompt(ctx, name, args, v.options())
	if err != nil {
		return err
	}
	v.term.ClearProgress()
	v.printer.Name = name
	return v.printer.Prompt(result)
}
