package gen

import (
	"fmt"

	"github.com/mcpgen/mcpgen/gen/internal/emit"
	"github.com/mcpgen/mcpgen/gen/internal/infer"
	"github.com/mcpgen/mcpgen/gen/internal/load"
)

// Client returns the code of a typed client for the server: one file in dir, which
// need not exist. The package has the name that dir's other Go files give it, or
// else dir's own. Nothing on disk changes until [Result.Write].
//
// There is a warning for each schema that is left as raw JSON. It is an error for
// dir to have a file of that name that mcpgen did not write, or to declare Client
// or New.
func (m *Manifest) Client(dir string) (*Result, error) {
	target, err := load.ReadClientDir(dir)
	if err != nil {
		return nil, err
	}
	client, warnings := infer.Client(m.m, target.Package, target.Taken)
	code, err := emit.Client(client)
	if err != nil {
		return nil, fmt.Errorf("generating %s: %w", target.Path, err)
	}
	return &Result{Files: []File{{Path: target.Path, Old: target.Old, New: code}}, Diagnostics: asWarnings(warnings)}, nil
}

// asWarnings makes diagnostics of messages that are about no file.
func asWarnings(messages []string) (diagnostics []Diagnostic) {
	for _, message := range messages {
		diagnostics = append(diagnostics, Diagnostic{Warning: true, Message: message})
	}
	return diagnostics
}
