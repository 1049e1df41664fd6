package mcpskills_test

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"path"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpclient"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
	"github.com/mcpgen/mcpgen/runtime/mcpskills"
	"github.com/mcpgen/mcpgen/runtime/mcpskills/skillclient"
	"github.com/mcpgen/mcpgen/runtime/mcptest"
)

// tree has a skill in each folder.
func tree(folders ...string) fstest.MapFS {
	files := fstest.MapFS{}
	for _, folder := range folders {
		files[folder+"/SKILL.md"] = &fstest.MapFile{Data: []byte("---\nname: " + path.Base(folder) + "\ndescription: Does it.\n---\nBody.\n")}
	}
	return files
}

func serve(files fstest.MapFS, opts mcp.Options) *mcp.Server {
	s := mcp.NewServer(opts)
	mcp.Must(mcpskills.Add(s, files, mcpskills.Options{}))
	return s
}

func same[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func list(t *testing.T, c *mcpclient.Client) []*skillclient.Skill {
	t.Helper()
	all, err := mcpclient.Collect(skillclient.List(t.Context(), c))
	if err != nil {
		t.Fatal(err)
	}
	return all
}

// listed returns each skill's name and number of files.
func listed(t *testing.T, c *mcpclient.Client) string {
	t.Helper()
	var names []string
	for _, s := range list(t, c) {
		names = append(names, fmt.Sprint(s.Name, ":", len(s.Files)))
	}
	return strings.Join(names, " ")
}

func isInvalidParams(t *testing.T, c *mcpclient.Client, method string, params map[string]any) {
	t.Helper()
	_, err := c.Do(t.Context(), method, params, nil)
	if refusal, ok := errors.AsType[*mcp.Error](err); !ok || refusal.Code != mcp.CodeInvalidParams {
		t.Errorf("%s %v: got %v, want invalid params", method, params, err)
	}
}

func TestDigestsAreOfTheBytesThatAreServed(t *testing.T) {
	served := map[string]string{
		"SKILL.md": "---\nname: a\ndescription: Does it.\n---\n", "logo.png": "\x89PNG\x00\xff", "empty.txt": "",
		"run.bat": "\uFEFF@echo off\r\n", "a b/50% {x}#語?.txt": "<\u2028\x01>", "it's (1)+[2]&$=@:,;!.txt": "odd",
	}
	for _, protocol := range []string{"2026-07-28", "2025-11-25", "2024-11-05"} {
		files := fstest.MapFS{}
		for name, content := range served {
			files["skills/a/"+name] = &fstest.MapFile{Data: []byte(content)}
		}
		files["skills/a/SKILL.md"].Data = []byte("\uFEFF" + strings.ReplaceAll(served["SKILL.md"], "\n", "\r\n"))
		c := mcptest.Connect(t, serve(files, mcp.Options{}), &mcpclient.Options{Protocol: protocol})
		files["skills/a/run.bat"].Data[3] = '!'

		skill := list(t, c)[0]
		same(t, len(skill.Files), len(served))
		for _, file := range skill.Files {
			content, err := skill.ReadFile(t.Context(), file.Path)
			same(t, err, nil)
			same(t, string(content), served[file.Path])
			same(t, file.Digest, fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(served[file.Path]))))
		}
	}
}

func TestNestedSkillsAreListedFlatAndInPages(t *testing.T) {
	c := mcptest.Connect(t, serve(tree("a", "a/inner", "a-b", "x/y/c"), mcp.Options{PageSize: 1}), nil)
	same(t, listed(t, c), "a-b:1 a:2 inner:1 c:1")
	inner, err := skillclient.Get(t.Context(), c, "skill://a/inner/SKILL.md")
	if err != nil || inner.Name != "inner" {
		t.Errorf("got %v, %v", inner, err)
	}
	isInvalidParams(t, c, "skills/list", map[string]any{"cursor": "nonsense"})
	for _, uri := range []any{nil, 5, "", "skill://a", "skill://b/SKILL.md"} {
		isInvalidParams(t, c, "skills/get", map[string]any{"uri": uri})
	}
}

func TestDirectoriesListTheirDirectChildren(t *testing.T) {
	files := tree("a", "ab")
	for _, name := range []string{"a/my forms/1.md", "a/my forms/eu/2.md", "a/my forms.txt"} {
		files[name] = &fstest.MapFile{}
	}
	c := mcptest.Connect(t, serve(files, mcp.Options{}), nil)
	for uri, want := range map[string]string{
		"skill://a":            `"a" "text/markdown", "my forms.txt" "text/plain", "my forms" "inode/directory", `,
		"skill://a/my%20forms": `"1.md" "text/markdown", "eu" "inode/directory", `,
	} {
		result, err := c.Do(t.Context(), "resources/directory/read", map[string]string{"uri": uri}, nil)
		same(t, err, nil)
		got := ""
		for child := range result.Get("resources").Elements() {
			got += fmt.Sprintf("%s %s, ", child.Get("name"), child.Get("mimeType"))
		}
		same(t, got, want)
	}
	for _, uri := range []string{"", "skill:", "skill:/", "skill://", "skill://a/", "skill://a/SKILL.md", "skill://b"} {
		isInvalidParams(t, c, "resources/directory/read", map[string]any{"uri": uri})
	}
}

func TestToolsetsSelectSkillsThroughAMount(t *testing.T) {
	child, parent := serve(tree("free"), mcp.Options{}), mcp.NewServer(mcp.Options{Toolsets: []string{"shop"}})
	mcp.Must(mcpskills.Add(child, tree("refunds"), mcpskills.Options{Toolset: "shop"}))
	mcp.Must(mcpskills.Add(child, tree("payroll"), mcpskills.Options{Toolset: "staff"}))
	mcp.Must(parent.Mount("child", child))
	c := mcptest.Connect(t, parent, nil)
	same(t, listed(t, c), "free:1 refunds:1")
	_, err := list(t, c)[1].Load(t.Context())
	same(t, err, nil)
	isInvalidParams(t, c, "skills/get", map[string]any{"uri": "skill://payroll/SKILL.md"})
	isInvalidParams(t, c, "resources/directory/read", map[string]any{"uri": "skill://payroll"})
	isInvalidParams(t, c, "resources/read", map[string]any{"uri": "skill://payroll/SKILL.md"})
}

func TestAFailedAddLeavesNoFile(t *testing.T) {
	s := mcp.NewServer(mcp.Options{})
	err := mcpskills.Add(s, fstest.MapFS{"a/SKILL.md": {}}, mcpskills.Options{})
	same(t, fmt.Sprint(err), "cannot add skills: a/SKILL.md:1: it does not begin with front matter")
	same(t, string(mcptest.Connect(t, s, nil).Server().Capabilities["extensions"].Get("io.modelcontextprotocol/skills")), "")

	mcp.Must(s.AddResource(mcp.Resource{URI: "skill://b/SKILL.md"}, func(context.Context, *mcp.Request) (*mcp.ResourceResult, error) { return nil, nil }))
	if err := mcpskills.Add(s, tree("a", "b"), mcpskills.Options{}); err == nil {
		t.Error("a URI that is taken was accepted")
	}
	c := mcptest.Connect(t, s, nil)
	same(t, listed(t, c), "")
	resources, err := mcpclient.Collect(c.Resources(t.Context()))
	same(t, err, nil)
	same(t, len(resources), 1)
}

func TestOnlyModernAnswersHaveCacheHints(t *testing.T) {
	for protocol, want := range map[string]mcpjson.Kind{"2026-07-28": mcpjson.String, "2025-11-25": mcpjson.Raw(nil).Kind()} {
		c := mcptest.Connect(t, serve(tree("a"), mcp.Options{}), &mcpclient.Options{Protocol: protocol})
		result, err := c.Do(t.Context(), "skills/list", nil, nil)
		same(t, err, nil)
		same(t, result.Get("cacheScope").Kind(), want)
	}
}

func TestScopesHideASkillAndSayWhatIsLacking(t *testing.T) {
	s := serve(tree("free"), mcp.Options{})
	mcp.Must(mcpskills.Add(s, tree("payroll"), mcpskills.Options{Scopes: []string{"staff"}}))
	endpoint, err := s.Start()
	mcp.Must(err)
	conn := endpoint.Connect(t.Context(), nil)
	defer conn.Close()
	for _, request := range []string{
		`"skills/list","params":{`, `"skills/get","params":{"uri":"skill://payroll/SKILL.md",`,
		`"resources/directory/read","params":{"uri":"skill://payroll",`, `"resources/read","params":{"uri":"skill://payroll/SKILL.md",`,
	} {
		ask := func(scopes ...string) mcpjson.Raw {
			return conn.Handle(t.Context(), mcp.Sender{Caller: &mcp.Caller{Subject: "ada", Scopes: scopes}}, []byte(`{"jsonrpc":"2.0","id":1,"method":`+request+
				`"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}}}`))
		}
		allowed, denied := ask("staff").Get("result"), ask()
		if !strings.Contains(string(allowed), "skill://payroll/SKILL.md") || string(allowed.Get("cacheScope")) != `"private"` {
			t.Errorf("%s: with the scope, got %s", request, allowed)
		}
		want := "insufficient scope"
		if strings.HasPrefix(request, `"skills/list"`) {
			want = "skill://free/SKILL.md"
		}
		if strings.Contains(string(denied.Get("result")), "payroll") || !strings.Contains(string(denied), want) {
			t.Errorf("%s: without the scope, got %s", request, denied)
		}
	}
}
