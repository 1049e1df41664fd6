package corpus

import (
	"fmt"
	"io"
	"reflect"
	"slices"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/mcpgen/mcpgen/internal/rawschema"
	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// underProfile returns the same tool on a server with a schema profile.
func underProfile(t *testing.T, full *tool, profile string) *tool {
	twin := *full
	twin.relay = new(Relay)
	twin.server = mcp.NewServer(mcp.Options{Strict: full.server.Options.Strict, Schemas: profile, ErrorLog: io.Discard})
	RegisterMCP(twin.server, twin.relay)
	for listed := range request(t, twin.server, "tools/list", "{}").Get("tools").Elements() {
		if name, _ := listed.Get("name").Text(); name == full.Name {
			twin.Input = listed.Get("inputSchema")
		}
	}
	return &twin
}

// requireSameCall has two tools take arguments that should mean the same. It
// reports whether they were accepted.
func requireSameCall(t *testing.T, got *tool, sent any, want *tool, meant any) bool {
	t.Helper()
	_, gotFailure := got.call(t, marshal(t, sent), nil)
	_, wantFailure := want.call(t, marshal(t, meant), nil)
	if !reflect.DeepEqual(got.relay.Got, want.relay.Got) || gotFailure != wantFailure {
		t.Fatalf("%s gave %+v %s\nbut under full %s gave %+v %s", marshal(t, sent), got.relay.Got, gotFailure, marshal(t, meant), want.relay.Got, wantFailure)
	}
	return got.relay.Got != nil
}

func eachToolInBothModes(t *testing.T, test func(*testing.T, *tool)) {
	for _, strict := range []bool{false, true} {
		t.Run(fmt.Sprint("strict=", strict), func(t *testing.T) { eachTool(t, strict, test) })
	}
}

func TestPortableRefusesNoValidValueAndDecodesAsFull(t *testing.T) {
	eachToolInBothModes(t, func(t *testing.T, full *tool) {
		portable := underProfile(t, full, "portable")
		own, listed, g := compile(t, full.Input), compile(t, portable.Input), newInstances(full.random)
		accepted := 0
		for i := range rounds / 2 {
			value := g.of([]*jsonschema.Schema{own, listed}[i%2], 0)
			valid, refusal := own.Validate(value) == nil, listed.Validate(value)
			if valid && refusal != nil {
				t.Fatalf("%s is valid, but: %v", marshal(t, value), refusal)
			}
			if requireSameCall(t, portable, value, full, value) {
				accepted++
			} else if valid {
				t.Fatalf("%s was refused", marshal(t, value))
			}
		}
		if accepted < rounds/50 {
			t.Errorf("only %d values were accepted", accepted)
		}
	})
}

func TestUnderOpenAIStrictNullDecodesAsAbsentDoesUnderFull(t *testing.T) {
	converted := 0
	eachToolInBothModes(t, func(t *testing.T, full *tool) {
		strict := underProfile(t, full, "openai-strict")
		if slices.Equal(strict.Input, underProfile(t, full, "portable").Input) {
			return
		}
		converted++
		own, shape := compile(t, full.Input), compile(t, withoutWorded(full.Input))
		listed, g, accepted := compile(t, strict.Input), newInstances(full.random), 0
		for range rounds / 8 {
			sent := g.of(listed, 0)
			if listed.Validate(sent) != nil {
				continue
			}
			meant := withoutOptionalNulls(shape, sent)
			if err := shape.Validate(meant); err != nil {
				t.Fatalf("%s follows the listed schema, but: %v", marshal(t, sent), err)
			}
			if requireSameCall(t, strict, sent, full, meant) {
				accepted++
			} else if own.Validate(meant) == nil {
				t.Fatalf("%s was refused", marshal(t, sent))
			}
		}
		if accepted < rounds/50 {
			t.Errorf("only %d values were accepted", accepted)
		}
	})
	if converted < 20 && !t.Failed() {
		t.Errorf("only %d tools were converted", converted/2)
	}
}

// withoutWorded removes the constraints that strict mode can say only in words.
func withoutWorded(raw mcpjson.Raw) mcpjson.Raw {
	if raw.Kind() != mcpjson.Object {
		return raw
	}
	schema := rawschema.Open(raw)
	if schema.Get("$ref") != nil {
		return schema.Take("$ref").Raw()
	}
	schema.Take("uniqueItems", "contentEncoding")
	if slices.Contains([]string{"uri", "uri-reference", "regex"}, schema.Text("format")) {
		schema.Take("format")
	}
	schema.Rewrite(func(_ rawschema.Step, child mcpjson.Raw) mcpjson.Raw { return withoutWorded(child) })
	return schema.Raw()
}

// withoutOptionalNulls follows the tool's own schema, as the server does not.
func withoutOptionalNulls(s *jsonschema.Schema, value any) any {
	if s.Ref != nil {
		return withoutOptionalNulls(s.Ref, value)
	}
	for _, branch := range s.AnyOf {
		if meant := withoutOptionalNulls(branch, value); branch.Validate(meant) == nil {
			return meant
		}
	}
	if list, ok := value.([]any); ok && s.Items2020 != nil {
		meant := []any{}
		for _, item := range list {
			meant = append(meant, withoutOptionalNulls(s.Items2020, item))
		}
		return meant
	}
	object, ok := value.(map[string]any)
	if !ok {
		return value
	}
	meant := map[string]any{}
	for name, member := range object {
		if property := s.Properties[name]; property == nil {
			meant[name] = member
		} else if member != nil || slices.Contains(s.Required, name) {
			meant[name] = withoutOptionalNulls(property, member)
		}
	}
	return meant
}
