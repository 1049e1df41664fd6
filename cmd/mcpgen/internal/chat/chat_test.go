package chat

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/mcpgen/mcpgen/cmd/mcpgen/internal/terminal"
	"github.com/mcpgen/mcpgen/internal/modeltest"
	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpagent"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
	"github.com/mcpgen/mcpgen/runtime/mcpskills"
	"github.com/mcpgen/mcpgen/runtime/mcptest"
)

var say, call = modeltest.Say, modeltest.Call

type fixture struct {
	Session
	model    *modeltest.Model
	out, err strings.Builder
}

// attend returns a session in which a person types these lines.
func attend(t *testing.T, typed string, script ...http.HandlerFunc) *fixture {
	s := mcp.NewServer(mcp.Options{Name: "kit"})
	mcp.Must(s.AddTool(mcp.Tool{Name: "write", InputSchema: mcpjson.Raw(`{"type":"object"}`)},
		func(context.Context, *mcp.Request) (*mcp.ToolResult, error) {
			return mcp.TextResult("done\x1b[2J"), nil
		}))
	languages := func(context.Context, string) ([]string, error) { return []string{"Go", "C"}, nil }
	for _, name := range []string{"review", "help"} {
		mcp.Must(s.AddPrompt(mcp.Prompt{
			Name: name, Description: "Look\x07 it over.",
			Arguments: []mcp.PromptArgument{{Name: "language", Required: true}, {Name: "focus"}},
			Complete:  map[string]mcp.Completer{"language": languages},
		}, func(_ context.Context, req *mcp.Request) (*mcp.PromptResult, error) {
			return &mcp.PromptResult{Messages: []mcp.Message{mcp.UserMessage(mcp.Text(req.Name + string(req.Arguments)))}}, nil
		}))
	}
	f := &fixture{model: modeltest.Start(t, script...)}
	f.Session = Session{Out: &f.out, Terminal: terminal.New(strings.NewReader(typed), &f.err), Attended: true, Agent: mcpagent.Options{
		Endpoint: mcpagent.Endpoint{BaseURL: f.model.URL, APIKey: modeltest.Key, Model: "stand-in"},
		Servers:  []mcpagent.Server{{Name: "kit", Client: mcptest.Connect(t, s, nil)}},
	}}
	return f
}

func (f *fixture) loop(t *testing.T, notes ...string) {
	t.Helper()
	if err := f.Loop(t.Context()); err != nil {
		t.Fatal(err)
	}
	for _, note := range notes {
		if !strings.Contains(f.err.String(), note) {
			t.Errorf("no %q in:\n%s", note, &f.err)
		}
	}
}

func (f *fixture) sent(t *testing.T, role string, want ...string) {
	t.Helper()
	if got := f.model.Last().Texts(role); !slices.Equal(got, want) {
		t.Errorf("the %s messages are %q, want %q", role, got, want)
	}
}

func TestTheUserDecidesWhichCallsRun(t *testing.T) {
	long := strings.Repeat("x", 500)
	f := attend(t, "go\n\nY\nalways\n", call(`write {"a":"`+long+`"}`, "write", "write", "write"), say("ok"))
	f.loop(t, long)
	f.sent(t, "tool", "Declined: the user said no", "done\x1b[2J", "done\x1b[2J", "done\x1b[2J")

	f = attend(t, "go\n", call("write"), say("ok"))
	f.loop(t)
	f.sent(t, "tool", "Declined: the user did not answer")
}

func TestANestedSkillIsApprovedEachTime(t *testing.T) {
	load := call(`load_skill {"skill":"inner"}`)
	f := attend(t, "/help\ngo\na\nn\n", load, load, say("ok"))
	s := mcp.NewServer(mcp.Options{})
	mcp.Must(mcpskills.Add(s, fstest.MapFS{
		"outer/SKILL.md":       {Data: []byte("---\nname: outer\ndescription: Sorts issues.\n---\n")},
		"outer/inner/SKILL.md": {Data: []byte("---\nname: inner\ndescription: Labels them.\n---\n")},
	}, mcpskills.Options{}))
	f.Agent.Servers[0].Client = mcptest.Connect(t, s, nil)
	f.loop(t, "skill outer of kit: Sorts issues.\n", "load_skill loads a skill that is nested in another.", "Run it? [y]es, [N]o: ",
		`<- From the skill "skill://outer/inner/SKILL.md" of the server "kit".`, "<- Declined: the user said no")
}

func TestPipedInputIsNeverAnApproval(t *testing.T) {
	f := attend(t, "go\ny\n", call("write"), say("1"), say("2"))
	f.Attended = false
	f.loop(t, "<- Declined: the tool is not read-only, and there is no terminal")
	f.sent(t, "user", "go", "y")
}

func TestNoControlCharacterReachesTheTerminal(t *testing.T) {
	f := attend(t, "/help\ngo\ny\nagain\n",
		call("write {\"a\":\"\u009b\u202e\"}", "\x1b]0;title\x07"), say("a\x1b[31mb\r\nc\r"), modeltest.Fail(400, "", "no\x1b[H"))
	f.loop(t, `done\x1b[2J`, `no\x1b[H`, `Look\x07`)
	if want := "a\\x1b[31mb\r\nc\r\n"; f.out.String() != want {
		t.Errorf("the reply is %q, want %q", &f.out, want)
	}
	if strings.ContainsAny(f.err.String(), "\x1b\x07\u009b\u202e") {
		t.Errorf("the notes are %q", &f.err)
	}
}

type writerFunc func([]byte)

func (w writerFunc) Write(p []byte) (int, error) {
	w(p)
	return len(p), nil
}

func TestAnInterruptStopsOnlyTheReply(t *testing.T) {
	f := attend(t, "one\ntwo\n", modeltest.Hang("Well"), say("ok"))
	interrupts := make(chan os.Signal, 1)
	f.Interrupts, f.Out = interrupts, writerFunc(func(p []byte) {
		if string(p) == "Well" {
			interrupts <- os.Interrupt
		}
	})
	f.loop(t, "mcpgen: interrupted")
	f.sent(t, "user", "two")
}

func TestATimeoutIsNamed(t *testing.T) {
	f := attend(t, "")
	f.Timeout = time.Nanosecond
	if err := f.Once(t.Context(), "go"); err == nil || err.Error() != "--timeout 1ns ran out" {
		t.Errorf("got %v", err)
	}
}

func TestSlashCommands(t *testing.T) {
	f := attend(t, "forgotten\n/clear\n/help\n/revie\n/review\nGo\n/kit:help C\n/etc/hosts is what?\n/quit\nunread\n", say("1"), say("2"), say("3"), say("4"))
	f.loop(t, "/review language=VALUE [focus=VALUE]", "/kit:help language", "did you mean /review?", "language (Go, C): ")
	f.sent(t, "user", `review{"language":"Go"}`, `help{"language":"C"}`, "/etc/hosts is what?")

	f = attend(t, "/review\n")
	f.Attended = false
	if err := f.Loop(t.Context()); !errors.Is(err, ErrReported) || f.err.String() != "mcpgen: /review needs language=VALUE (Go, C)\n" {
		t.Errorf("got %v and %q", err, &f.err)
	}
}

func TestWordsAreBoundToArguments(t *testing.T) {
	arguments := []mcp.PromptArgument{{Name: "a"}, {Name: "行业"}}
	for line, want := range map[string]string{
		``:                     "map[]",
		`1　医疗`:                 "map[a:1 行业:医疗]",
		`x a="b = 'c'"`:        "map[a:b = 'c' 行业:x]",
		`行业= C:\it's`:          `map[a:C:\it's 行业:]`,
		`"a=1" http://h/?q=1 `: "map[a:a=1 行业:http://h/?q=1]",
		`a=1 a=2`:              "a is given more than once",
		`b=1`:                  "there is no argument b",
		`1 2 3`:                "there are too many values (quote one that has spaces)",
		`a="1`:                 "a quote is not closed",
	} {
		args, err := bind(arguments, line)
		got := fmt.Sprint(args)
		if err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", line, got, want)
		}
	}
}

func TestJSONHasALineForEachQuestion(t *testing.T) {
	f := attend(t, "one\ntwo\n/usage\n/quit\n", call(`write {"n":9007199254740993}`, "write {"), say("a\n\u009b"), modeltest.Fail(400, "", "no"))
	f.JSON, f.Yes = true, true
	f.loop(t, "200 input tokens (60 cached), 40 output tokens (10 of reasoning)")
	const none = `"calls":[],"attached":[],"warnings":[],"usage":{"inputTokens":0,"cachedTokens":0,"outputTokens":0,"reasoningTokens":0}}` + "\n"
	want := `{"question":"one","answer":"a\n\u009b","calls":[` +
		`{"id":"ID","server":"kit","tool":"write","arguments":{"n":9007199254740993},"result":"done\u001b[2J","failed":false},` +
		`{"id":"ID","server":"kit","tool":"write","arguments":null,"result":"Error: the arguments are not valid JSON (unexpected end of JSON input): {","failed":true}],` +
		`"attached":[],"warnings":[],"usage":{"inputTokens":200,"cachedTokens":60,"outputTokens":40,"reasoningTokens":10}}` + "\n" +
		`{"question":"two","answer":"","error":"the model endpoint answered 400 Bad Request: no",` + none +
		`{"question":"/usage","answer":"",` + none
	if got := regexp.MustCompile(`call_\d+`).ReplaceAllString(f.out.String(), "ID"); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestTheHistoryFileIsPrivateAndNoOtherFileIsReplaced(t *testing.T) {
	path := filepath.Join(t.TempDir(), "talk.json")
	remove := func(w http.ResponseWriter, r *http.Request) {
		if err := os.Remove(path); err != nil {
			t.Error(err)
		}
		say("1")(w, r)
	}
	for _, reply := range []http.HandlerFunc{say("0"), remove} {
		f := attend(t, "/clear\none\n", reply)
		f.History = path
		f.loop(t)
		if info, err := os.Stat(path); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
			t.Errorf("got %v, %v", info, err)
		}
	}

	overwrite := func(w http.ResponseWriter, r *http.Request) {
		if err := os.WriteFile(path, []byte("my notes"), 0o600); err != nil {
			t.Error(err)
		}
		say("2")(w, r)
	}
	f := attend(t, "two\n", overwrite)
	f.History = path
	f.loop(t, "not saved: another program has changed")
	f.sent(t, "user", "one", "two")

	err := f.Once(t.Context(), "three")
	if kept, _ := os.ReadFile(path); !strings.Contains(fmt.Sprint(err), "not a saved conversation") || string(kept) != "my notes" {
		t.Errorf("got %v, and the file holds %q", err, kept)
	}
}
