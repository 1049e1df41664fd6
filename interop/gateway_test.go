package interop

import (
	"testing"

	"github.com/mcpgen/mcpgen/interop/internal/judge"
)

// The suite spends most of its time waiting for tasks, so the gateways run side by side,
// and beside the package's other parallel tests.
func TestTheConformanceServerPassesThroughServeInBothEras(t *testing.T) {
	t.Parallel()
	mcpgen, server := judge.Build(t, "cmd/mcpgen"), judge.Build(t, "examples/conformance")
	t.Run("modern upstream on stdio", func(t *testing.T) {
		t.Parallel()
		judge.RequireConformance(t, judge.Gateway(t, mcpgen, "--", server).URL)
	})
	// Here the gateway holds a call open while its caller answers. The scenarios of
	// 2026-07-28 want things that such an upstream cannot say: see docs/gateway.md.
	t.Run("handshake upstream over HTTP", func(t *testing.T) {
		t.Parallel()
		const revision = "2025-11-25"
		url := judge.Gateway(t, mcpgen, "--protocol", revision, "--url", judge.Serve(t, server).URL).URL
		report := judge.RunSuite(t, "server", "--requirements", revision, "--url", url)
		report.Require(t, judge.Scenarios(t, "server", revision), "server-sse-polling")
		requireSkills(t, url)
	})
}
