package e2e

import (
	"os/exec"
	"strings"
	"testing"
)

var calculatorWithSymbols = builder("calculator-symbols", module+"/examples/calculator")

// symbols returns the names of what a program links.
func symbols(t *testing.T, binary string) string {
	out, err := exec.Command("go", "tool", "nm", binary).Output()
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(out), module+"/runtime/", " ")
}

func TestServerLinksOnlyThePartsThatItAsksFor(t *testing.T) {
	stdio, http := symbols(t, calculatorWithSymbols(t)), symbols(t, subject(t))
	for _, part := range []string{" log/slog.", " internal/ratelimit.", " mcpmain.", " mcphttp."} {
		if strings.Contains(stdio, part) || !strings.Contains(http, part) {
			t.Errorf("%s should be in a server with --http, and in no other", part)
		}
	}
	for _, part := range []string{
		" mcpauth.", " mcpredis.", " mcpotel.", " mcprate.Limit", " mcpmain.(*setting)", " internal/process.ReadEnv",
		"go.opentelemetry.io/", "github.com/prometheus/", "github.com/redis/", "github.com/coreos/",
	} {
		if strings.Contains(stdio, part) || strings.Contains(http, part) {
			t.Errorf("%s is linked", part)
		}
	}
}
