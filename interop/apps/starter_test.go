package apps

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/interop/internal/judge"
)

// buildStarter makes a project with "init --app", and builds it to serve HTTP too.
func buildStarter(t *testing.T) string {
	run := func(dir string, args ...string) {
		cmd := exec.CommandContext(t.Context(), "go", args...)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "GOWORK=off")
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("go %s: %v\n%s", strings.Join(args, " "), err, out)
		}
	}
	dir := filepath.Join(t.TempDir(), "dice")
	run(judge.Path("."), "tool", "mcpgen", "init", dir, "--app", "--replace", ".")
	main := filepath.Join(dir, "main.go")
	source, err := os.ReadFile(main)
	if err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(main, []byte(strings.Replace(string(source), "//mcp:server ", "//mcp:server http ", 1)), 0o666); err != nil {
		t.Fatal(err)
	}
	run(dir, "generate")
	run(dir, "test")
	run(dir, "build")
	return filepath.Join(dir, "dice")
}

func testStarter(t *testing.T, b *browser, starter string) {
	const (
		dice  = `[...document.querySelectorAll("#dice span")].map((die) => Number(die.textContent))`
		shown = dice + `.length + " " + (` + message + ` === "Total: " + ` + dice + `.reduce((a, b) => a + b, 0))`
	)
	b.show(t, judge.Serve(t, starter).URL, "roll_dice", `{count: 5}`)
	b.waitFor(t, shown, "5 true")
	b.waitUntilFitted(t)
	b.picture(t, "dice-light-wide")

	b.evaluate(t, b.view, message+` = ""`) // the next roll may fall as this one did
	b.press(t, "Tab", "Enter")
	b.waitFor(t, shown, "5 true")

	b.changeContext(t, `{theme: "dark"}`)
	b.waitFor(t, `getComputedStyle(document.body).color`, "rgb(255, 255, 255)")
	b.resize(t, 320)
	b.waitFor(t, `innerWidth + " " + document.documentElement.scrollWidth`, "320 320")
	b.waitUntilFitted(t)
	b.picture(t, "dice-dark-narrow")
	if b.errors != nil {
		t.Errorf("the page logged %s", b.errors)
	}
}
