package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/internal/modeltest"
)

// runChat runs mcpgen chat as a process whose only model, if any, is this one.
func runChat(t *testing.T, model *modeltest.Model, stdin string, args ...string) (stdout, stderr string, status int) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "mcpgen", append([]string{"chat"}, args...)...)
	cmd.Env = append(cmd.Environ(), "OPENAI_BASE_URL=", "OPENAI_API_KEY=", "OPENAI_MODEL=")
	if model != nil {
		cmd.Env = append(cmd.Env, "OPENAI_BASE_URL="+model.URL, "OPENAI_API_KEY="+modeltest.Key, "OPENAI_MODEL=stand-in")
	}
	var out, errOut bytes.Buffer
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(stdin), &out, &errOut
	if err := cmd.Run(); err != nil {
		if _, ok := errors.AsType[*exec.ExitError](err); !ok {
			t.Fatal(err)
		}
	}
	if strings.Contains(out.String()+errOut.String(), modeltest.Key) {
		t.Errorf("the key was shown:\n%s%s", &out, &errOut)
	}
	return out.String(), errOut.String(), cmd.ProcessState.ExitCode()
}

func TestChatWithTheNewsServer(t *testing.T) {
	news := filepath.Join(t.TempDir(), "news.exe")
	if out, err := exec.Command("go", "build", "-buildvcs=false", "-o", news, "../../examples/news").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	const save = `save_text {"name":"周报.md","text":"疫苗\n"}`

	for api, path := range map[string]string{"chat": "/v1/chat/completions", "responses": "/v1/responses"} {
		t.Run("a prompt leads to a saved file over "+api, func(t *testing.T) {
			dir := t.TempDir()
			model := modeltest.Start(t, modeltest.Fail(429, "", "busy", "Retry-After", "0"), modeltest.Call(save), modeltest.Say("已保存。"))
			stdout, stderr, status := runChat(t, model, "", "--api", api, "--yes", "-m", "/weekly_digest 医疗", "--", news, "--dir", dir)
			saved, _ := os.ReadFile(filepath.Join(dir, "周报.md"))
			if status != 0 || stdout != "已保存。\n" || string(saved) != "疫苗\n" || !strings.Contains(stderr, "attached news://医疗") {
				t.Errorf("status %d, saved %q, output:\n%s%s", status, saved, stdout, stderr)
			}
			last := model.Last()
			if asked := last.Texts("user")[0]; !strings.Contains(asked, "流感疫苗") || !strings.Contains(asked, "weekly digest") {
				t.Errorf("the model was asked %q", asked)
			}
			if schema := string(last.Tools[0].Function.Parameters); !strings.Contains(schema, `"minLength":1`) {
				t.Errorf("the schema is %s", schema)
			}
			if last.URL != path {
				t.Errorf("the request went to %s", last.URL)
			}
		})
	}

	t.Run("a current model gets the flags, and a later run its history", func(t *testing.T) {
		history := filepath.Join(t.TempDir(), "talk.json")
		model := modeltest.Start(t, modeltest.Call(save), modeltest.Say("one"), modeltest.Say("two"))
		common := []string{"--model", "gpt-6-sol", "--history", history, "--json", "--", news}
		runChat(t, model, "", append([]string{"--max-output-tokens", "99", "--reasoning-effort", "high", "-m", "save it"}, common...)...)
		if r := model.Last(); r.URL != "/v1/responses" || r.Effort != "high" || *r.MaxOutputTokens != 99 || r.Temperature != nil {
			t.Errorf("%s got %s", r.URL, r.Body)
		}
		stdout, stderr, status := runChat(t, model, "", append([]string{"--reasoning-effort", "none", "--temperature", "0", "--tools", "", "-m", "and?"}, common...)...)
		if r := model.Last(); status != 0 || !strings.Contains(stdout, `"answer":"two"`) || *r.Temperature != 0 || r.Tools != nil ||
			!slices.Equal(r.Texts("user"), []string{"save it", "and?"}) {
			t.Errorf("status %d, request %s, output:\n%s%s", status, r.Body, stdout, stderr)
		}
	})

	t.Run("one dead server among several is a warning", func(t *testing.T) {
		dead := httptest.NewServer(http.NotFoundHandler())
		defer dead.Close()
		stdout, stderr, status := runChat(t, modeltest.Start(t, modeltest.Say("ok")), "", "-m", "hi", "--url", dead.URL, "--", news)
		if status != 0 || stdout != "ok\n" || !strings.Contains(stderr, "warning: going on without server") {
			t.Errorf("status %d, output:\n%s%s", status, stdout, stderr)
		}
	})

	t.Run("without a terminal or --yes nothing is written", func(t *testing.T) {
		dir := t.TempDir()
		model := modeltest.Start(t, modeltest.Call(save), modeltest.Say("I may not."))
		_, stderr, status := runChat(t, model, "y\n", "-m", "save it", "--", news, "--dir", dir)
		if files, _ := os.ReadDir(dir); status != 0 || len(files) > 0 || !strings.Contains(stderr, "no terminal to ask at; --yes allows it") {
			t.Errorf("status %d, files %v, output:\n%s", status, files, stderr)
		}
	})

	t.Run("a server cannot pass for one that the user named", func(t *testing.T) {
		config := filepath.Join(t.TempDir(), "mcp.json")
		data, _ := json.Marshal(map[string]any{"mcpServers": map[string]any{"news": map[string]string{"command": news}}})
		if err := os.WriteFile(config, data, 0o666); err != nil {
			t.Fatal(err)
		}
		model := modeltest.Start(t, modeltest.Call("news_"+save, "news-2_"+save), modeltest.Say("I may not."))
		_, stderr, status := runChat(t, model, "", "-m", "save it", "--config", config, "--", news)
		if status != 0 || !strings.Contains(stderr, "-> news:save_text") || !strings.Contains(stderr, "-> news-2:save_text") {
			t.Errorf("status %d, output:\n%s", status, stderr)
		}
	})

	stories := map[string]string{"technology": "compiler", "finance": "Bond yields", "agriculture": "wheat", "医疗": "疫苗", "新能源": "风电"}
	for _, c := range []struct {
		flags, question, choice, want string
	}{
		{flags: "keyword", question: "Any finance news this week?", want: "finance"},
		{flags: "keyword", question: "最近医疗行业有什么新闻？", want: "医疗"},
		{flags: "keyword", question: "Hello there"},
		{flags: "keyword --match (?i)farm(er)?s=news://agriculture", question: "How are Farmers?", want: "agriculture"},
		{flags: "model", question: "Are batteries better?", choice: `["news://新能源"]`, want: "新能源"},
		{flags: "embedding", question: "Will my mortgage cost more?", want: "finance"},
		{flags: "embedding", question: "我该去看大夫吗", want: "医疗"},
	} {
		t.Run(c.flags+" attaches only "+c.want, func(t *testing.T) {
			script := []http.HandlerFunc{modeltest.Say("ok")}
			if c.choice != "" {
				script = slices.Insert(script, 0, modeltest.Say(c.choice))
			}
			model := modeltest.Start(t, script...)
			model.SetTopics("mortgage bank inflation", "大夫 疫苗 医院", "chip compiler", "wheat", "风电")
			stdout, stderr, status := runChat(t, model, "", append(strings.Fields("--resources "+c.flags), "-m", c.question, "--", news)...)
			if status != 0 || stdout != "ok\n" || strings.Contains(stderr, "warning") {
				t.Fatalf("status %d, output:\n%s%s", status, stdout, stderr)
			}
			asked := model.Last().Texts("user")[0]
			for industry, story := range stories {
				if strings.Contains(asked, story) != (industry == c.want) {
					t.Errorf("wrong about %s; the model was asked:\n%s", industry, asked)
				}
			}
		})
	}

	t.Run("two servers and several lines", func(t *testing.T) {
		home, work := t.TempDir(), t.TempDir()
		entry := func(dir string) map[string]any {
			return map[string]any{"command": news, "args": []string{"--dir", dir}}
		}
		data, _ := json.Marshal(map[string]any{"mcpServers": map[string]any{"home": entry(home), "work": entry(work)}})
		config := filepath.Join(t.TempDir(), "mcp.json")
		if err := os.WriteFile(config, data, 0o666); err != nil {
			t.Fatal(err)
		}
		model := modeltest.Start(t, modeltest.Call("work_"+save), modeltest.Say("one"), modeltest.Say("two"))
		stdout, stderr, status := runChat(t, model, "\ufeff/weekly_digest finance\r\n/work:weekly_digest finance\r\nthanks", "-y", "--config", config)
		atHome, _ := os.ReadDir(home)
		atWork, _ := os.ReadDir(work)
		if status != 1 || stdout != "one\ntwo\n" || len(atHome) != 0 || len(atWork) != 1 ||
			!strings.Contains(stderr, "use /home:weekly_digest or /work:weekly_digest") {
			t.Errorf("status %d, files %v and %v, output:\n%s%s", status, atHome, atWork, stdout, stderr)
		}
	})

	t.Run("a refused key is not shown", func(t *testing.T) {
		model := modeltest.Start(t)
		_, stderr, status := runChat(t, nil, "", "--base-url", model.URL, "--api-key", "sk-wrong-123456", "--model", "m", "-m", "hi", "--", news)
		if status != 1 || stderr != "mcpgen: the model endpoint answered 401 Unauthorized: Incorrect API key provided: [API key]\n" {
			t.Errorf("status %d, output:\n%s", status, stderr)
		}
	})
}

func TestChatConnectsToNothingAfterWrongUsage(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("it connected") }))
	defer server.Close()
	if _, stderr, status := runChat(t, nil, "", "-m", "hi", "--url", server.URL); status != 2 || !strings.Contains(stderr, "neither a URL nor a key") {
		t.Errorf("status %d, output:\n%s", status, stderr)
	}
	for args, want := range map[string]string{
		"hello":                               "give a question with -m",
		"--message=":                          "is empty",
		"--max-steps 0":                       "--max-steps must be at least 1",
		"--resources luck":                    "must be keyword, model, embedding or none",
		"--index x":                           "--index needs --resources embedding",
		"--resources keyword --match bank":    "--match needs REGEXP=URI",
		"--resources keyword --match (=a://b": "missing closing )",
		"--min-similarity NaN":                "must be above 0",
		"--api soap":                          "must be chat or responses",
		"--temperature NaN":                   "temperature must be",
		"--max-output-tokens 0":               "must be at least 1",
		"--tools a,:b":                        "neither TOOL nor SERVER:TOOL",
		"--base-url model":                    "URL must be like",
	} {
		_, stderr, status := runChat(t, modeltest.Start(t), "", append(strings.Fields(args), "--url", server.URL)...)
		if status != 2 || !strings.Contains(stderr, want) {
			t.Errorf("%s: status %d, output:\n%s", args, status, stderr)
		}
	}
}

func TestChatKeepsTheKeyFromItsHelpAndItsServers(t *testing.T) {
	if stdout, _, _ := runChat(t, modeltest.Start(t), "", "--help"); !strings.Contains(stdout, "--api-key") {
		t.Errorf("the help is:\n%s", stdout)
	}
	sh, err := exec.LookPath("sh")
	if err != nil {
		t.Skip("there is no shell to print a child's environment")
	}
	// The last words of a server that dies are shown.
	_, stderr, status := runChat(t, modeltest.Start(t), "", "-m", "hi", "--", sh, "-c", `echo "key=[$OPENAI_API_KEY]" >&2`)
	if status != 1 || !strings.Contains(stderr, "key=[]") {
		t.Errorf("status %d, output:\n%s", status, stderr)
	}
}
