package e2e

import (
	"slices"
	"testing"
)

// A program can link only what its packages reach.
func TestOnlyAClientThatImportsOAuthLinksIt(t *testing.T) {
	all := packages(t, "linux", "Deps")
	for _, part := range []string{"golang.org/x/oauth2", "github.com/go-jose/go-jose/v4", "github.com/rogpeppe/go-internal/lockedfile"} {
		if !slices.Contains(all["./runtime/mcpoauth"], part) {
			t.Errorf("mcpoauth no longer reaches %s", part)
		}
		for _, client := range []string{"./runtime/mcpclient", "./runtime/mcptest", "./runtime/mcpagent"} {
			if deps := all[client]; len(deps) == 0 || slices.Contains(deps, part) || slices.Contains(deps, "./runtime/mcpoauth") {
				t.Errorf("%s is missing, or reaches mcpoauth or %s", client, part)
			}
		}
	}
}
