package hosts

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/cmd/mcpgen/internal/hostfile"
)

var awkward = []string{`C:\Program Files\it's "here"\a.exe`, "", "$HOME `id` $(id)", "a\nb", "*", "~", "#x", "a=b", "<&>;|", "サーバー"}

func TestUpdatingKeepsWhatTheUserAdded(t *testing.T) {
	const before = `[mcp_servers.s]
command = "old" # built by make
args = []
env_vars = ["A"]
startup_timeout_sec = 5
enabled_tools = ["x"]

[mcp_servers.s.env]
TZ = "UTC" # mine
`
	f, err := hostfile.Parse("a.toml", []byte(before))
	if err == nil {
		err = host("codex").Update(f, Server{Name: "s", Command: []string{"new"}, Env: map[string]string{"B": "${B}", "C": "c"}, Slow: true})
	}
	if err != nil {
		t.Fatal(err)
	}
	if want := strings.NewReplacer(`"old"`, "'new'", `["A"]`, "['A', 'B']").Replace(before) + "C = 'c'\n"; string(f.Bytes()) != want {
		t.Errorf("got\n%s\nwant\n%s", f.Bytes(), want)
	}
}

func TestWordsSurviveEachHostsFile(t *testing.T) {
	for _, h := range All {
		snippet, err := h.Snippet(Server{Name: "s", Command: awkward})
		if err != nil {
			t.Fatal(err)
		}
		file, err := hostfile.Parse(h.ProjectFile, snippet)
		if err != nil {
			t.Fatal(err)
		}
		if got := h.Find(file, "s").Command; !slices.Equal(got, awkward) {
			t.Errorf("%s: got %q", h.Name, got)
		}
	}
}

func TestWordsSurviveAShell(t *testing.T) {
	sh, err := exec.LookPath("sh")
	if err != nil {
		t.Skip("there is no sh")
	}
	out, err := exec.Command(sh, "-c", CommandLine("linux", append([]string{"printf", `%s\0`}, awkward...)...)).Output()
	if got := strings.Split(strings.TrimSuffix(string(out), "\x00"), "\x00"); err != nil || !slices.Equal(got, awkward) {
		t.Errorf("got %q (%v)", got, err)
	}
}

func TestWordsAreQuotedForPowerShell(t *testing.T) {
	got := CommandLine("windows", "claude", "--env", `C:\a\b.exe`, "--", `C:\it's ‘$x’`, "1e3", "-a.b", "a,b", "@a")
	if want := `claude --env C:\a\b.exe '--' 'C:\it''s ‘‘$x’’' '1e3' '-a.b' 'a,b' '@a'`; got != want {
		t.Errorf("\n got %s\nwant %s", got, want)
	}
}
