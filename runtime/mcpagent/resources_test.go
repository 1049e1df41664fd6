package mcpagent

import (
	"context"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/mcpgen/mcpgen/internal/modeltest"
	"github.com/mcpgen/mcpgen/internal/uritmpl"
	"github.com/mcpgen/mcpgen/runtime/mcp"
)

// library serves each text as doc://NAME. Only completion tells their names.
func library(t *testing.T, texts map[string]string) ([]Server, *sync.Map) {
	var shelf sync.Map
	for name, text := range texts {
		shelf.Store(name, text)
	}
	names := func(context.Context, string) (all []string, _ error) {
		for name := range shelf.Range {
			all = append(all, name.(string))
		}
		slices.Sort(all)
		return all, nil
	}
	s := mcp.NewServer(mcp.Options{Name: "library"})
	template := mcp.Resource{URI: "doc://{name}", Name: "doc", Complete: map[string]mcp.Completer{"name": names}}
	mcp.Must(s.AddResource(template, func(_ context.Context, req *mcp.Request) (*mcp.ResourceResult, error) {
		name, _ := req.Arguments.Get("name").Text()
		text, ok := shelf.Load(name)
		if !ok {
			return nil, fs.ErrNotExist
		}
		return &mcp.ResourceResult{Contents: []mcp.ResourceContents{{Blob: []byte(text.(string))}}}, nil
	}))
	return connect(t, s), &shelf
}

func answers(n int) []http.HandlerFunc { return slices.Repeat([]http.HandlerFunc{say("ok")}, n) }

func TestWordsChooseResourcesInAnyScript(t *testing.T) {
	var resources []candidate
	for _, name := range []string{"finance", "art", "医疗", "新能源汽车", "茶", "スポーツ", "경제", "กีฬา", "Économie", "ΚΟΣΜΟΣ", "खेल", "battery"} {
		resources = append(resources, candidate{Resource: mcp.Resource{URI: "news://" + escape(name), Description: "The stories of this week."}})
	}
	resources = append(resources, candidate{Resource: mcp.Resource{URI: "file:///a.md", Name: "handbook", Description: "Rules for holidays and expenses."}})
	for question, want := range map[string]string{
		"Any FINANCE news this week?":   "news://finance",
		"ｆｉｎａｎｃｅ, art":                  "news://art news://finance",
		"start the party":               "",
		"What are the news stories?":    "",
		"最近医疗行业有什么新闻？":                  "news://医疗",
		"新能源和医疗的news":                   "news://医疗 news://新能源汽车",
		"我想喝茶":                          "news://茶",
		"有什么新的医生":                       "",
		"今週のｽﾎﾟｰﾂはどう":                   "news://スポーツ",
		"경제는 어때요":                       "news://경제",
		"ข่าวกีฬาวันนี้":                "news://กีฬา",
		"l'e\u0301conomie":              "news://Économie",
		"ο κοσμος":                      "news://ΚΟΣΜΟΣ",
		"आज के खेल":                     "news://खेल",
		"better batteries":              "news://battery",
		"what are the rules of a game?": "",
		"the rules on my holiday":       "file:///a.md",
	} {
		var got []string
		for _, r := range byWords(question, resources, 3) {
			got = append(got, uritmpl.Normalize(r.URI))
		}
		if slices.Sort(got); strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %q", question, got, want)
		}
	}
}

func TestPatternsFillInTemplates(t *testing.T) {
	servers, _ := library(t, map[string]string{"a/b c": "one", "money": "two", "picture": "\x00\xff"})
	f := start(t, Options{Servers: servers, Resources: ResourceOptions{Strategy: ByKeyword, Patterns: []Pattern{
		{regexp.MustCompile(`<(?P<name>.+?)>`), "doc://${name}"},
		{regexp.MustCompile(`银行|(?i:banks?)`), "doc://money"},
		{regexp.MustCompile(`elsewhere`), "other://x"},
	}}}, answers(2)...)
	f.ask("<a/b c>, 银行 and money")
	equal(t, f.model.Last().Texts("user"), []string{
		"<resource uri=\"doc://a%2Fb%20c\">\none\n</resource>\n\n<resource uri=\"doc://money\">\ntwo\n</resource>\n\n<a/b c>, 银行 and money",
	})
	f.ask("<absent> picture elsewhere")
	equal(t, f.attached, nil)
	f.warned("not attaching doc://absent")
	f.warned("doc://picture: it has no text")
	f.warned("other://x: no server has it")
}

func TestAttachmentsShareABudget(t *testing.T) {
	servers, _ := library(t, map[string]string{"long": strings.Repeat("长", 100), "short": "1234", "third": "unwanted"})
	f := start(t, Options{Servers: servers, Resources: ResourceOptions{Strategy: ByKeyword, MaxBytes: 12, MaxCount: 2}}, say("ok"))
	f.ask("long short third")
	equal(t, f.model.Last().Texts("user"), []string{
		"<resource uri=\"doc://long\">\n长长\n[cut short: 6 of 300 bytes shown]\n</resource>\n\n" +
			"<resource uri=\"doc://short\">\n1234\n</resource>\n\nlong short third",
	})
	f.warned("doc://long was cut from 300 to 8 bytes")
}

func TestTheModelChoosesOnlyWhatAServerHas(t *testing.T) {
	servers, _ := library(t, map[string]string{"医疗": "vaccines", "money": "rates"})
	f := start(t, Options{Servers: servers, Resources: ResourceOptions{Strategy: ByModel, MaxCandidates: 1}},
		say("<think>Not [\"doc://money\"].</think>```json\n[\"doc://医疗\", \"other://x\"]\n```"), say("ok"), say("No idea."), say("ok"))
	f.ask("health?")
	equal(t, f.attached, []string{"doc://医疗"})
	equal(t, f.shown.String(), "ok")
	if rules := f.model.Requests()[0].Texts("system")[0]; !strings.Contains(rules, `"doc://money"`) || !strings.Contains(rules, `"doc://{name}"`) {
		t.Errorf("the model was told:\n%s", rules)
	}
	f.ask("other?")
	equal(t, f.attached, nil)
	f.warned("other://x, which the model chose")
	f.warned("only the first 1 are candidates")
	f.warned("did not answer with a list")
}

func TestEmbeddingsAreKeptAndRefreshed(t *testing.T) {
	servers, shelf := library(t, map[string]string{"a": "the bank's rates", "b": "a vaccine", "c": "wheat", "d": "\x00"})
	model := modeltest.Start(t, answers(6)...)
	model.SetTopics("bank loan", "vaccine doctor", "wheat")
	dir := filepath.Join(t.TempDir(), "index")
	opts := Options{Servers: servers, Resources: ResourceOptions{Strategy: ByEmbedding, IndexDir: dir}}
	check := func(f *fixture, question, want string, embedded ...string) {
		t.Helper()
		f.ask(question)
		equal(t, strings.Join(f.attached, " "), want)
		equal(t, model.Embedded(), append([]string{question}, embedded...))
	}

	check(startWith(t, opts, model), "a loan?", "doc://a", "doc a\nthe bank's rates", "doc b\na vaccine", "doc c\nwheat")
	f := startWith(t, opts, model)
	check(f, "a doctor?", "doc://b")
	check(f, "hello", "")
	shelf.Store("c", "a loan")
	shelf.Delete("a")
	check(f, "a loan?", "doc://c", "doc c\na loan")
	model.SetTopics("doctor vaccine", "loan")
	check(f, "a doctor?", "doc://b", "doc b\na vaccine", "doc c\na loan")
	equal(t, f.warnings, nil)

	files, _ := filepath.Glob(filepath.Join(dir, "*"))
	if len(files) != 1 || os.WriteFile(files[0], []byte("damaged"), 0o666) != nil {
		t.Fatalf("the index is %v", files)
	}
	f = startWith(t, opts, model)
	check(f, "a doctor?", "doc://b", "doc b\na vaccine", "doc c\na loan")
	f.warned("embedding everything again")
}

func TestALongResourceGivesItsRelevantPassages(t *testing.T) {
	var long strings.Builder
	for i := range 3000 {
		if fmt.Fprintf(&long, "Line %d says nothing.\n", i); i == 2000 {
			long.WriteString("The vaccine works.\n")
		}
	}
	servers, _ := library(t, map[string]string{"long": long.String()})
	f := start(t, Options{Servers: servers, Resources: ResourceOptions{Strategy: ByEmbedding, MaxBytes: 2000}}, say("ok"))
	f.model.SetTopics("vaccine doctor")
	f.ask("doctor" + strings.Repeat("?", 9000))
	attached, _, _ := strings.Cut(f.model.Last().Texts("user")[0], "</resource>")
	if !strings.Contains(attached, "The vaccine works.") || !strings.Contains(attached, "[...]") || len(attached) > 2000 {
		t.Errorf("attached %d bytes:\n%s", len(attached), attached)
	}
}
