package interop

import (
	"testing"

	"github.com/mcpgen/mcpgen/interop/internal/judge"
)

func TestOneProcessPassesTheConformanceSuiteInBothEras(t *testing.T) {
	server := judge.Serve(t, judge.Build(t, "examples/conformance"))
	judge.RequireConformance(t, server.URL)
	// The scenarios of the Skills extension are in no requirement set.
	t.Run("skills", func(t *testing.T) {
		for _, name := range []string{"enumeration", "manifest", "directory"} {
			scenario := "sep-2640-skills-" + name
			judge.RunSuite(t, "server", "--scenario", scenario, "--url", server.URL).RequireWhole(t, scenario)
		}
	})
}
