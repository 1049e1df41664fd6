package e2e

import (
	"slices"
	"testing"
)

func TestOnlyAProgramWithSkillsOrViewsLinksThem(t *testing.T) {
	all := packages(t, "linux", "Deps")
	for _, part := range []string{"./runtime/mcpskills", "./runtime/internal/skillext", "./internal/skills", "go.yaml.in/yaml/v4", "./runtime/mcpapp"} {
		if !slices.Contains(all["./examples/tracker"], part) {
			t.Errorf("the tracker no longer reaches %s", part)
		}
		for _, program := range []string{"./examples/calculator", "./examples/news", "./runtime/mcphttp", "./runtime/mcpclient", "./runtime/mcptest"} {
			if deps := all[program]; len(deps) == 0 || slices.Contains(deps, part) {
				t.Errorf("%s is missing, or reaches %s", program, part)
			}
		}
	}
	if slices.Contains(all["./runtime/mcpskills"], "./runtime/mcpclient") {
		t.Error("a server with skills links the client")
	}
}
