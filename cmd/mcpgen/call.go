package main

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"unicode/utf8"

	"github.com/spf13/pflag"

	"github.com/mcpgen/mcpgen/cmd/mcpgen/internal/arguments"
)

func callCommand() *command {
	return &command{
		name:    "call",
		summary: "Call a tool of any MCP server",
		usage:   "[flags] TOOL [key=value...] " + serverUsage,
		details: `Each value gets the type that the tool's schema gives it. Repeat a key to
build an array, write key.field=value to build an object, or give either as JSON.
A value is never a file's name, even with an @: use --arg-file key=FILE for that.
If the tool fails, its message goes to standard error and the exit status is 1.`,
		example: "mcpgen call add a=2 b=3 -- go run .\n" +
			"mcpgen call save_text name=notes.md --arg-file text=draft.md -- go run .\n" +
			`mcpgen call add --args '{"a":2,"b":3}' --url http://localhost:8080/mcp`,
		setup: func(flags *pflag.FlagSet) runFunc {
			v := newContentVisit(flags)
			v.addArgFileFlag()
			literal := flags.String("args", "", "give the arguments as a `JSON` object, or - for standard input")
			return v.command(func(ctx context.Context, args []string, std streams) error {
				return v.call(ctx, args, *literal, std)
			})
		},
	}
}

func (v *visit) call(ctx context.Context, words []string, literal string, std streams) error {
	if len(words) == 0 {
		return usagef("name the tool to call")
	}
	name := words[0]
	if v.flags.Changed("args") && len(words[1:])+len(v.argFiles) > 0 {
		return usagef("give either --args, or key=value arguments and --arg-file, not both")
	}
	pairs, err := v.pairs(ctx, words[1:], std.in)
	if err != nil {
		return err
	}
	var args any = struct{}{}
	if v.flags.Changed("args") {
		args, err = untilInterrupted(ctx, func() (json.RawMessage, error) { return literalArguments(literal, std.in) })
		if err != nil {
			return err
		}
	}
	if err := v.connect(ctx); err != nil {
		return err
	}
	if len(pairs) > 0 {
		if args, err = v.typedArguments(ctx, name, pairs); err != nil {
			return err
		}
	}

	if v.json {
		result, err := v.printRaw(ctx, "tools/call", map[string]any{"name": name, "arguments": args})
		if err == nil && string(result.Get("isError")) == "true" {
			return exitStatus(1)
		}
		return err
	}
	result, err := v.client.CallTool(ctx, name, args, v.options())
	if err != nil {
		return err
	}
	v.term.ClearProgress()
	v.printer.Name = name
	if !result.IsError {
		return v.printer.ToolResult(result)
	}
	v.printer.Out = v.term
	if len(result.Content) == 0 {
		v.term.Notef("mcpgen: %s failed", name)
	}
	if err := v.printer.ToolResult(result); err != nil {
		return err
	}
	return exitStatus(1)
}

func (v *visit) addArgFileFlag() {
	v.flags.StringArrayVar(&v.argFiles, "arg-file", nil, "read an argument's value from a file, as `KEY=FILE`; - is standard input (repeatable)")
}

// pairs returns the arguments that key=value words give, and then those of --arg-file.
func (v *visit) pairs(ctx context.Context, words []string, in io.Reader) ([]arguments.Pair, error) {
	pairs, err := arguments.Pairs(words)
	if err != nil {
		return nil, usagef("%v", err)
	}
	files, err := untilInterrupted(ctx, func() ([]arguments.Pair, error) { return arguments.Files(v.argFiles, in) })
	if err != nil {
		return nil, usagef("--arg-file: %v", err)
	}
	return append(pairs, files...), nil
}

func literalArguments(literal string, in io.Reader) (json.RawMessage, error) {
	const limit = arguments.MaxBytes
	data := []byte(literal)
	if literal == "-" {
		var err error
		if data, err = io.ReadAll(io.LimitReader(in, limit+1)); err != nil {
			return nil, err
		} else if len(data) > limit {
			return nil, usagef("--args is over the limit of %d MiB", limit>>20)
		}
	}
	var object json.RawMessage
	if err := json.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), &object); err != nil {
		return nil, usagef("--args is not JSON: %v", err)
	}
	if object[0] != '{' || !utf8.Valid(object) {
		return nil, usagef(`--args must be a JSON object in UTF-8, such as '{"a":2}'`)
	}
	return object, nil
}

// typedArguments types pairs by the tool's schema. A tool that is not listed
// may still be callable, under a former name, so the server gets to decide.
func (v *visit) typedArguments(ctx context.Context, name string, pairs []arguments.Pair) (map[string]any, error) {
	var schema []byte
	for tool, err := range v.client.Tools(ctx) {
		if err != nil {
			return nil, err
		}
		if tool.Name == name {
			schema = tool.InputSchema
			break
		}
	}
	args, err := arguments.Build(schema, pairs)
	if err != nil {
		return nil, usagef("%v", err)
	}
	return args, nil
}
