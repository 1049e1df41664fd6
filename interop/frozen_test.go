package interop

import (
	"errors"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/gen"
	"github.com/mcpgen/mcpgen/internal/scratch"
	"github.com/mcpgen/mcpgen/interop/internal/judge"
	"github.com/mcpgen/mcpgen/runtime/mcpclient"
)

// The root module's test of the frozen programs leaves this one out, as it needs
// OpenTelemetry.
func TestFrozenProgramWithOtelCountsItsCalls(t *testing.T) {
	dir := t.TempDir()
	err := errors.Join(scratch.ModuleLike("runtime/mcpotel", dir, "example.com/demo"), os.CopyFS(dir, os.DirFS(judge.Path("testdata/compat/2/_traced"))))
	if err != nil {
		t.Fatal(err)
	}
	program, env := filepath.Join(t.TempDir(), "traced"), append(os.Environ(), "GOWORK=off", "GOFLAGS=-buildvcs=false")
	t.Setenv("TRACED_METRICS", "true")
	// Nothing may go to a collector that the environment names.
	t.Setenv("OTEL_TRACES_EXPORTER", "none")
	t.Setenv("OTEL_METRICS_EXPORTER", "none")
	buildAndCall := func(t *testing.T) {
		build := exec.CommandContext(t.Context(), "go", "build", "-ldflags=-s -w", "-o", program)
		build.Dir, build.Env = dir, env
		if out, err := build.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
		if metrics := metricsAfterAdding(t, judge.Serve(t, program).URL); !strings.Contains(metrics, `gen_ai_tool_name="add"`) {
			t.Errorf("the metrics lack the call:\n%s", metrics)
		}
	}
	t.Run("as released", buildAndCall)
	result, err := gen.Generate(t.Context(), gen.Config{Dir: dir, Env: env})
	if err == nil {
		err = result.Write()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Run("generated again", buildAndCall)
}

func metricsAfterAdding(t *testing.T, url string) string {
	c, err := mcpclient.Dial(t.Context(), url, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer c.Close()
	if sum, err := c.CallTool(t.Context(), "add", map[string]int{"a": 20, "b": 22}, nil); err != nil || sum.Text() != "42" {
		t.Fatalf("got %v, %v", sum, err)
	}
	response, err := http.Get(strings.TrimSuffix(url, "/mcp") + "/metrics")
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	metrics, err := io.ReadAll(response.Body)
	if err != nil {
		t.Fatal(err)
	}
	return string(metrics)
}
