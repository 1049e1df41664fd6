package gen_test

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// callOnce starts a server for one call, and returns the text of its result.
func callOnce(t *testing.T, command []string, tool, arguments string) string {
	cmd := exec.CommandContext(t.Context(), command[0], command[1:]...)
	cmd.Stderr = t.Output()
	cmd.Stdin = strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"` + tool + `","arguments":` + arguments +
		`,"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}}}` + "\n")
	answer, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	for block := range mcpjson.Raw(answer).Get("result").Get("content").Elements() {
		text, _ := block.Get("text").Text()
		return text
	}
	return string(answer)
}

func TestFrozenCodeGainsTheRepairsAndTheBudget(t *testing.T) {
	t.Parallel()
	dir, bin := newModule(t, frozenFiles(t, "../testdata/compat/1")), t.TempDir()
	goCommand(t, dir, "build", "-ldflags=-s -w", "-o", bin, "./calculator", "./gotypes")
	const defaults = `{"mood":"odd","code":"en","emails":["a@example.com","b@example.com"],"note":null`
	for _, c := range []struct{ command, tool, sent, want string }{
		{"calculator", "add", `{"a":20,"b":22,"wait_for_previous":true}`, "42"},
		{"calculator", "add", `{"sessionId":"s","action":"sendMessage","chatInput":"add","a":20,"b":22,"toolCallId":"c"}`, "42"},
		{"calculator", "add", `{"a":20,"b":22,"dry_run":true}`, "Invalid arguments for add:\n- dry_run: unknown argument; must be one of \"a\", \"b\""},
		{"calculator", "add", `{"a":20,"b":""}`, "Invalid arguments for add:\n- b: must be an integer, got \"\""},
		{"calculator --ignore-arguments why,b", "add", `{"a":20,"why":"asked","b":22}`, "42"},
		{"gotypes", "tag", `{"mood":"odd","note":null,"strict":"","code":"null","emails":"","step":"null","config":""}`, defaults + "}"},
		{"gotypes", "tag", `{"mood":"odd","note":null,"config":[]}`, defaults + `,"config":{}}`},
		{"gotypes", "grow", `[]`, "0"},
		{"gotypes", "grow", `{"random_string":"x"}`, "0"},
		{"gotypes", "grow", `{"tree":{"left":""},"trees":[[]]}`, "1"},
		{"gotypes", "grow", `{"trees":[{"kids":[` + strings.Repeat("{},", 5<<20) + `{}]}]}`,
			"Invalid arguments for grow:\n- arguments: would take more than the limit of 134217728 bytes once decoded (Options.MaxDecodedBytes); send less"},
		{"gotypes", "generic", `{"words":{"items":[]},"grid":{"items":[` + strings.Repeat("[100,-100],", 10_000_000/11) + `[0,0]]}}`, `{"words":{"items":[]}}`},
	} {
		command := strings.Fields(c.command)
		command[0] = filepath.Join(bin, command[0])
		if got := callOnce(t, command, c.tool, c.sent); got != c.want {
			t.Errorf("%s %s %.200s:\n got %.400s\nwant %s", c.command, c.tool, c.sent, got, c.want)
		}
	}
}
