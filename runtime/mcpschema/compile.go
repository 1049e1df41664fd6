package mcpschema

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/mcpgen/mcpgen/internal/formats"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// address is where a schema is said to be. It has a path, so that a relative
// reference leads elsewhere, and is refused.
const address = "mcp:///schema"

type schema struct {
	text     mcpjson.Raw
	compiled *jsonschema.Schema
}

// compile takes nil for a schema that allows any object.
func compile(text mcpjson.Raw) (*schema, error) {
	if text == nil {
		text = mcpjson.Raw(`{"type":"object"}`)
	}
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
	if err != nil {
		return nil, err
	}
	c := jsonschema.NewCompiler()
	c.DefaultDraft(jsonschema.Draft2020)
	c.UseLoader(noLoader{})
	c.AssertFormat()
	for _, name := range formats.Names() {
		c.RegisterFormat(format(name))
	}
	if err := c.AddResource(address, document); err != nil {
		return nil, err
	}
	compiled, err := c.Compile(address)
	if load, ok := errors.AsType[*jsonschema.LoadURLError](err); ok {
		return nil, fmt.Errorf("it refers to %q, and nothing outside a schema is loaded: copy that into $defs", strings.TrimPrefix(load.URL, "mcp:///"))
	} else if err != nil {
		return nil, err
	}
	if loop := findLoop(compiled); loop != nil {
		return nil, fmt.Errorf("%q refers to itself without end", strings.TrimPrefix(loop.Location, address))
	}
	return &schema{bytes.Clone(text), compiled}, nil
}

type noLoader struct{}

func (noLoader) Load(string) (any, error) { return nil, errors.ErrUnsupported }

// format judges strings as generated tools do.
func format(name string) *jsonschema.Format {
	f := formats.Find(name)
	return &jsonschema.Format{Name: name, Validate: func(value any) error {
		if text, isText := value.(string); isText {
			if want, ok := f.Check(text); !ok {
				return wrongFormat(want)
			}
		}
		return nil
	}}
}

// A wrongFormat is what a string must be, such as "an email address".
type wrongFormat string

func (w wrongFormat) Error() string { return "must be " + string(w) }
