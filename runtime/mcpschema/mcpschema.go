// Package mcpschema enforces the JSON Schemas of a tool that is added by hand.
//
// Generated tools check their arguments as they decode them. [mcp.Server.AddTool]
// only publishes a schema, and leaves the checking to the handler. This package
// does that checking, with github.com/santhosh-tekuri/jsonschema, which a program
// links only by importing it.
package mcpschema

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// AddTool is [mcp.Server.AddTool] for a tool whose schemas are enforced.
//
// The handler runs only if the arguments fit t.InputSchema. If they do not, the
// model is told of every fault, up to 20, as it is by a generated tool, and hooks
// see [mcp.OutcomeInvalidArguments]. Arguments reach the handler as they were
// sent: nothing is repaired, and no default is filled in. If there is a
// t.OutputSchema, a result that does not fit it becomes the tool's error.
//
// [mcp.Options].MaxDecodedBytes limits the arguments as Go values, and separately
// the memory for checking them. Its default allows about 450,000 values.
//
// A schema is of draft 2020-12 unless its "$schema" names another. Formats are
// enforced, and patterns are in Go's syntax. Numbers are compared as 64-bit
// integers or floats. A later [mcp.Server.EditTool] changes what is published,
// and not what is enforced.
//
// Besides the server's reasons, AddTool fails if a schema is not valid, or refers
// to anything outside itself: nothing is read from files or the network.
func AddTool(s *mcp.Server, t mcp.Tool, handler mcp.ToolHandler) error {
	if handler == nil {
		return s.AddTool(t, nil)
	}
	input, err := compile(t.InputSchema)
	if err != nil {
		return fmt.Errorf("tool %q: InputSchema: %w", t.Name, err)
	}
	output, err := compile(t.OutputSchema)
	if err != nil {
		return fmt.Errorf("tool %q: OutputSchema: %w", t.Name, err)
	}
	return s.AddTool(t, func(ctx context.Context, req *mcp.Request) (*mcp.ToolResult, error) {
		if err := input.check(req.Decoder()); err != nil {
			return nil, err
		}
		result, err := handler(ctx, req)
		if err == nil && t.OutputSchema != nil && (result == nil || !result.IsError) {
			err = output.checkResult(result)
		}
		return result, err
	})
}

// check returns nil or an *mcpjson.Faults. The decoder bounds the memory and the
// numbers, and refuses a repeated key, of which a handler might read the one that
// was not checked.
func (s *schema) check(d *mcpjson.Decoder) error {
	value := d.Any("")
	if err := d.Err(); err != nil {
		return err
	}
	if !reserve(d, checkingCost(value, 0)) {
		return d.Err()
	}
	if failure, ok := s.compiled.Validate(value).(*jsonschema.ValidationError); ok { //nolint:errorlint // never wrapped
		return report(value, s.faults(failure, value))
	}
	return nil
}

func (s *schema) checkResult(result *mcp.ToolResult) error {
	var structured mcpjson.Raw
	switch {
	case result != nil && result.Structured != nil:
		structured = result.Structured
	case result != nil && result.Value != nil:
		structured = fmt.Appendf(nil, `{"result":%s}`, []byte(result.Value))
	default:
		return errors.New("the tool has an output schema, but returned no structured result")
	}
	var d mcpjson.Decoder
	d.Reset(structured, mcpjson.Strict)
	if faults := s.check(&d); faults != nil {
		// Not wrapped, as it would then count as a fault of the arguments.
		return errors.New("the tool's result does not fit its output schema:\n" + strings.ReplaceAll(faults.Error(), "- arguments: ", "- "))
	}
	return nil
}
