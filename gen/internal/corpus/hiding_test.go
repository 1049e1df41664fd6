package corpus

import (
	"reflect"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// acceptedBy returns the schema of all that a tool takes, listed or not.
func acceptedBy(t *testing.T, tool *tool) mcpjson.Raw {
	if tool.Name == "hiding" {
		return toolNamed(t, "showing").Input
	}
	return tool.Input
}

func TestHiddenArgumentsAreUnlistedButDecodedUnderEveryProfile(t *testing.T) {
	showing := toolNamed(t, "showing")
	accepted := compile(t, showing.Input)
	for _, profile := range []string{"full", "portable", "openai-strict"} {
		hiding := underProfile(t, toolNamed(t, "hiding"), profile)
		for _, name := range []string{"query", "limit", "heat", "note", "flags", "trace"} {
			if strings.Contains(string(hiding.Input), name) {
				t.Errorf("%s lists %s: %s", profile, name, hiding.Input)
			}
		}
		// The hidden map and Optional are no obstacle to strict mode.
		closed := string(hiding.Input.Get("additionalProperties")) == "false"
		if closed != (profile == "openai-strict") {
			t.Errorf("under %s the object is closed: %v", profile, closed)
		}

		listed, g := compile(t, hiding.Input), newInstances(hiding.random)
		for range rounds / 4 {
			value := g.of(accepted, 0)
			sent := marshal(t, value)
			if err := listed.Validate(value); err != nil && !closed {
				t.Fatalf("a host that checks %s under %s refuses it: %v", sent, profile, err)
			}
			_, failure := hiding.call(t, sent, nil)
			showing.call(t, sent, nil)
			if got, ok := hiding.relay.Got.(Hiding); !ok || !reflect.DeepEqual(Showing(got), showing.relay.Got) {
				t.Fatalf("under %s, %s gave %+v%s, want %+v", profile, sent, got, failure, showing.relay.Got)
			}
		}
	}
}
