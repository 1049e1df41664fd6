package compat

import (
	"fmt"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/gen/internal/manifest"
)

func tool(name, members, unlisted string) string {
	return fmt.Sprintf(`"tools":[{"name":%q%s}],"unlisted":{"tools":{%[1]q:{%[3]s}}}`, name, members, unlisted)
}

func template(uri, arguments string) string {
	return fmt.Sprintf(`"resourceTemplates":[{"uriTemplate":%q}],"unlisted":{"resources":{%[1]q:{"argumentSchema":%s}}}`, uri, arguments)
}

// skill has a file of each name and digest, as in "SKILL.md=1".
func skill(unlisted string, files ...string) string {
	for i, file := range files {
		name, digest, _ := strings.Cut(file, "=")
		files[i] = fmt.Sprintf(`{"uri":"x:a/%s","digest":%q}`, name, digest)
	}
	return fmt.Sprintf(`"resources":[%[1]s],"skills":[{"uri":"x:a/SKILL.md","resources":[%[1]s]}],"unlisted":{"resources":{"x:a/SKILL.md":{%s}}}`, strings.Join(files, ","), unlisted)
}

func TestChangesToFeatures(t *testing.T) {
	plain := tool("a", "", "")
	for name, c := range map[string]struct{ before, after, want string }{ // "!" marks what breaks
		"same":          {plain, plain, ""},
		"renamed":       {plain, tool("b", "", ""), "!tool a: removed; tool b: added"},
		"aliased":       {plain, tool("b", "", `"aliases":["a"]`), "tool a: renamed to b, with an alias"},
		"renamed back":  {tool("b", "", `"aliases":["a"]`), tool("a", "", `"aliases":["b"]`), "tool b: renamed to a, with an alias"},
		"alias dropped": {tool("a", "", `"aliases":["z"]`), plain, "!tool a: alias z removed"},
		"aliased and narrowed": {
			plain, tool("b", `,"inputSchema":`+object("x!", text), `"aliases":["a"]`),
			"tool a: renamed to b, with an alias; !tool a: argument x: added, and required",
		},
		"alias taken over": {
			tool("a", "", `"aliases":["z"]`), `"tools":[{"name":"a"},{"name":"z","inputSchema":` + object("x!", text) + `}]`,
			"tool z: no longer an alias of a; !tool z: argument x: added, and required; tool z: added",
		},
		"writes":       {tool("a", `,"annotations":{"readOnlyHint":true}`, ""), plain, "!tool a: no longer read-only"},
		"only reads":   {plain, tool("a", `,"annotations":{"readOnlyHint":true}`, ""), "tool a: now read-only"},
		"described":    {plain, tool("a", `,"description":"A."`, ""), "tool a: description changed"},
		"scope":        {tool("a", "", `"scopes":["r"]`), tool("a", "", `"scopes":["w"]`), "!tool a: now needs the scope w; tool a: no longer needs the scope r"},
		"task allowed": {plain, tool("a", "", `"task":"optional"`), "tool a: task mode optional added"},
		"task forced":  {tool("a", "", `"task":"optional"`), tool("a", "", `"task":"required"`), "!tool a: task mode changed from optional to required"},
		"toolset":      {plain, tool("a", "", `"toolset":"t"`), "!tool a: toolset t added"},
		"toolset gone": {tool("a", "", `"toolset":"t"`), plain, "!server: toolset t removed, so --toolsets refuses it; tool a: toolset t removed"},
		"unstructured": {tool("a", `,"outputSchema":`+object(), ""), plain, "!tool a: result: no longer structured"},
		"resource moved": {
			`"resources":[{"uri":"x:a","name":"n"}]`, `"resources":[{"uri":"x:b","name":"n"}]`, "!resource x:a: removed; resource x:b: added",
		},
		"resource respelled": {
			`"resources":[{"uri":"x:é"}]`, `"resources":[{"uri":"x:%C3%A9"}]`, "resource x:é: URI changed from x:é to x:%C3%A9",
		},
		"resource retyped": {
			`"resources":[{"uri":"x:a"}]`, `"resources":[{"uri":"x:a","mimeType":"application/json"}]`, "!resource x:a: MIME type changed from text/plain to application/json",
		},
		"type stated": {`"resources":[{"uri":"x:a"}]`, `"resources":[{"uri":"x:a","mimeType":"text/plain"}]`, ""},
		"text to bytes": {
			`"resources":[{"uri":"x:a","mimeType":"text/csv"}]`, `"resources":[{"uri":"x:a","mimeType":"text/csv"}],"unlisted":{"resources":{"x:a":{"blob":true}}}`,
			"!resource x:a: changed between text and bytes",
		},
		"template respelled": {
			template("x:{id}", object("id!", integer)), template("x:{key}{?page}", object("key!", integer, "page", integer)),
			"resource x:{id}: URI template changed from x:{id} to x:{key}{?page}; resource x:{id}: argument page: added",
		},
		"variables swapped": {
			template("x:{a}/{b}", object("a!", text, "b!", integer)), template("x:{b}/{a}", object("a!", text, "b!", integer)),
			"resource x:{a}/{b}: URI template changed from x:{a}/{b} to x:{b}/{a}; " +
				"!resource x:{a}/{b}: argument b: type changed from string to integer; !resource x:{a}/{b}: argument a: type changed from integer to string",
		},
		"template narrowed": {
			template("x:{+p}", object("p!", text)), template("x:{p}", object("p!", text)), "!resource x:{+p}: removed; resource x:{p}: added",
		},
		"skill added":   {`"tools":[]`, skill("", "SKILL.md=1", "b=1"), "skill x:a/SKILL.md: added"},
		"skill removed": {skill(`"toolset":"t"`, "SKILL.md=1"), `"tools":[]`, "!server: toolset t removed, so --toolsets refuses it; !skill x:a/SKILL.md: removed"},
		"skill edited": {
			skill("", "SKILL.md=1", "b=1", "c=1"), skill("", "SKILL.md=2", "c=1", "d=1"),
			"skill x:a/SKILL.md: file SKILL.md changed; skill x:a/SKILL.md: file b removed; skill x:a/SKILL.md: file d added",
		},
		"skill restricted":        {skill("", "SKILL.md=1"), skill(`"scopes":["s"]`, "SKILL.md=1"), "!skill x:a/SKILL.md: now needs the scope s"},
		"skill made on demand":    {skill("", "SKILL.md=1"), `"skills":[{"uri":"x:a/SKILL.md","resources":"dynamic"}]`, "skill x:a/SKILL.md: now made on demand"},
		"resource became a skill": {`"resources":[{"uri":"x:a/SKILL.md"}]`, skill("", "SKILL.md=1"), "skill x:a/SKILL.md: added"},
		"prompt argument": {
			`"prompts":[{"name":"p","arguments":[{"name":"a"}]}]`, `"prompts":[{"name":"p","arguments":[{"name":"a","required":true}]}]`,
			"!prompt p: argument a: now required",
		},
	} {
		t.Run(name, func(t *testing.T) {
			parse := func(members string) *manifest.Manifest {
				m, err := manifest.Parse([]byte(`{"manifestVersion":1,` + members + `}`))
				if err != nil {
					t.Fatal(err)
				}
				return m
			}
			var got []string
			for _, change := range Changes(parse(c.before), parse(c.after)) {
				got = append(got, map[bool]string{true: "!"}[change.Breaking]+change.Subject+": "+change.Message)
			}
			if got := strings.Join(got, "; "); got != c.want {
				t.Errorf("\n got %s\nwant %s", got, c.want)
			}
		})
	}
}
