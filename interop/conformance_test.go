package interop

import (
	"testing"

	"github.com/mcpgen/mcpgen/interop/internal/judge"
)

func TestOneProcessPassesTheConformanceSuiteInBothEras(t *testing.T) {
	server := judge.Serve(t, judge.Build(t, "examples/conformance"))
	judge.RequireConformance(t, server.URL)
	t.Run("skills", func(t *testing.T) { requireSkills(t, server.URL) })
}

// requireSkills runs the scenarios of the Skills extension, which are in no requirement set.
func requireSkills(t *testing.T, url string) {
	for _, name := range []string{"enumeration", "manifest", "directory"} {
		scenario := "sep-2640-skills-" + name
		judge.RunSuite(t, "server", "--scenario", scenario, "--url", url).RequireWhole(t, scenario)
	}
}
