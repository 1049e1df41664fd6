package skillclient_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/mcpgen/mcpgen/internal/skills"
	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpclient"
	"github.com/mcpgen/mcpgen/runtime/mcpskills/skillclient"
	"github.com/mcpgen/mcpgen/runtime/mcptest"
)

const (
	mainURI = "skill://team/a/SKILL.md"
	text    = "---\nname: a\ndescription: Does it.\n---\nBody.\n"
	front   = `{"description":"Does it.","name":"a"}`
)

func file(uri, content string) string {
	return fmt.Sprintf(`{"uri":%q,"digest":%q,"size":%d}`, uri, skills.Digest([]byte(content)), len(content))
}

func entry(front, files string) string {
	return fmt.Sprintf(`{"uri":%q,"frontmatter":%s,"resources":%s}`, mainURI, front, files)
}

// A peer lists one entry, whatever it is, and serves one content for every file.
type peer struct {
	client   *mcpclient.Client
	listed   []*skillclient.Skill
	reads    atomic.Int32
	warnings string
}

func meet(t *testing.T, entry, content string) *peer {
	t.Helper()
	p, s := new(peer), mcp.NewServer(mcp.Options{})
	answer := func(result string) mcp.Handler {
		return func(context.Context, *mcp.Request) (mcp.Result, error) { return mcp.RawResult(result), nil }
	}
	mcp.Must(s.AddExtension(mcp.Extension{Name: "io.modelcontextprotocol/skills", Methods: map[string]mcp.Handler{
		"skills/list": answer(`{"skills":[` + entry + `]}`), "skills/get": answer(`{"skill":` + entry + `}`),
	}}))
	mcp.Must(s.AddResource(mcp.Resource{URI: "skill://{+path}"}, func(context.Context, *mcp.Request) (*mcp.ResourceResult, error) {
		p.reads.Add(1)
		return &mcp.ResourceResult{Contents: []mcp.ResourceContents{{Text: content}}}, nil
	}))
	p.client = mcptest.Connect(t, s, &mcpclient.Options{Warn: func(err error) { p.warnings += err.Error() }})
	var err error
	if p.listed, err = mcpclient.Collect(skillclient.List(t.Context(), p.client)); err != nil {
		t.Fatal(err)
	}
	return p
}

func TestWhatDiffersFromTheEntryIsWithheld(t *testing.T) {
	files := "[" + file(mainURI, text) + "]"
	for _, c := range []struct{ entry, content, want string }{
		{entry(front, files), text + "!", "it has 45 bytes, not 44"},
		{entry(front, files), strings.Replace(text, "Body", "Bode", 1), "its digest differs"},
		{entry(`{"name":"a","description":"Other."}`, files), text, "its front matter differs"},
		{entry(`{"name":"a","description":"Does it.","license":"MIT"}`, files), text, "its front matter differs"},
		{entry(front, `"dynamic"`), strings.Replace(text, "name", "allowed-tools: all\nname", 1), "its front matter differs"},
		{entry(front, `"dynamic"`), "Body.", "does not begin with front matter"},
	} {
		got, err := meet(t, c.entry, c.content).listed[0].Load(t.Context())
		if got != "" || !errors.Is(err, skillclient.ErrUnverified) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %q and %v, want only %q", got, err, c.want)
		}
	}
}

func TestOtherServersSpellingsVerify(t *testing.T) {
	block := "---\nname: a\nn: 1e3\ndescription: >\n  Does it.\n---\n"
	for _, c := range [][2]string{
		{front, "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n")},
		{`{"name":"a","n":1000,"description":"Does it.\n"}`, block},
		{`{"name":"\u0061","n":1000.0,"description":"Does it."}`, block},
	} {
		if got, err := meet(t, entry(c[0], "["+file(mainURI, c[1])+"]"), c[1]).listed[0].Load(t.Context()); got != c[1] {
			t.Errorf("%s: got %q, %v", c[0], got, err)
		}
	}
}

func TestNothingIsFetchedEarlyOrOutsideTheEntry(t *testing.T) {
	for _, files := range []string{"[" + file(mainURI, text) + "," + file("skill://team/a/x/y%20z.md", text) + "]", `"dynamic"`} {
		p := meet(t, entry(front, files), text)
		outside := []string{"../b/SKILL.md", "/SKILL.md", "", `..\b`}
		if p.listed[0].Files != nil {
			outside = append(outside, "unlisted.md")
		}
		for _, name := range outside {
			if _, err := p.listed[0].ReadFile(t.Context(), name); !errors.Is(err, skillclient.ErrUnverified) {
				t.Errorf("%q: got %v", name, err)
			}
		}
		if _, err := p.listed[0].ReadFile(t.Context(), "./x/y z.md"); err != nil || p.reads.Load() != 1 {
			t.Errorf("got %v after %d reads, want one", err, p.reads.Load())
		}
	}
}

func TestMalformedEntriesAreSkippedWithTheReason(t *testing.T) {
	own := file(mainURI, text)
	many := own
	for i := range skills.MaxFiles {
		many += "," + file(fmt.Sprint("skill://team/a/", i), "")
	}
	for _, c := range [][2]string{
		{entry(`{"name":"a"}`, `"dynamic"`), "lacks a name or a description"},
		{entry(`{"name":"b","description":"D."}`, `"dynamic"`), "does not end in"},
		{entry(front, "null"), "neither a list nor"},
		{entry(front, "[]"), "does not list its SKILL.md"},
		{entry(front, "["+own+","+own+"]"), "twice"},
		{entry(front, "["+own+","+file("skill://team/b/x", "")+"]"), "outside its folder"},
		{entry(front, "["+own+","+file("skill://team/a/%2E%2E/x", "")+"]"), "outside its folder"},
		{entry(front, "["+strings.Replace(own, "sha256", "md5", 1)+"]"), "lacks a size or a SHA-256 digest"},
		{entry(front, "["+strings.Replace(own, ":44", ":16777217", 1)+"]"), "over the limit"},
		{entry(front, "["+many+"]"), "over the limit"},
	} {
		p := meet(t, c[0], text)
		_, err := skillclient.Get(t.Context(), p.client, mainURI)
		if len(p.listed) > 0 || !strings.Contains(p.warnings, c[1]) || !strings.Contains(fmt.Sprint(err), c[1]) {
			t.Errorf("listed %d, warned %q and got %v; want %q", len(p.listed), p.warnings, err, c[1])
		}
	}
}

func TestGetRefusesAnotherSkillsEntry(t *testing.T) {
	_, err := skillclient.Get(t.Context(), meet(t, entry(front, `"dynamic"`), text).client, "skill://other/a/SKILL.md")
	if !strings.Contains(fmt.Sprint(err), "it is about") {
		t.Errorf("got %v", err)
	}
}

func TestAServerWithoutTheExtensionIsNotAsked(t *testing.T) {
	c := mcptest.Connect(t, mcp.NewServer(mcp.Options{}), nil)
	if all, err := mcpclient.Collect(skillclient.List(t.Context(), c)); len(all) > 0 || err != nil {
		t.Errorf("got %v, %v", all, err)
	}
	if _, err := skillclient.Get(t.Context(), c, mainURI); fmt.Sprint(err) != "the server offers no skills" {
		t.Errorf("got %v", err)
	}
}
