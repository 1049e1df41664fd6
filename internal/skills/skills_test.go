package skills

import (
	"fmt"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

const fields = "name: a\ndescription: Does it.\n"

func withFields(front string) string { return "---\n" + front + "---\nBody.\n" }

func tree(namesAndContents ...string) fstest.MapFS {
	files := fstest.MapFS{}
	for i := 0; i < len(namesAndContents); i += 2 {
		files[namesAndContents[i]] = &fstest.MapFile{Data: []byte(namesAndContents[i+1])}
	}
	return files
}

func faultsOf(files fs.FS) string {
	_, faults := Load(files)
	var lines []string
	for _, fault := range faults {
		lines = append(lines, map[bool]string{true: "warning: "}[fault.Warning]+fault.Error())
	}
	return strings.Join(lines, "\n")
}

func onlySkill(t *testing.T, files fs.FS) *Skill {
	t.Helper()
	found, faults := Load(files)
	if len(found) != 1 || faults != nil {
		t.Fatalf("found %d skills, and the faults %v", len(found), faults)
	}
	return found[0]
}

func TestFaultsOfFrontMatterNameTheirLine(t *testing.T) {
	for _, c := range [][2]string{
		{"", ":1: it does not begin with front matter"},
		{"\n" + withFields(fields), ":1: it does not begin with front matter"},
		{"---\n" + fields, ":1: its front matter never ends"},
		{"\xff\xfe-\x00-\x00", ": it is not UTF-8 text"},
		{withFields(""), ":1: its front matter has no fields"},
		{withFields("- a\n"), ":1: its front matter has no fields"},
		{withFields("name: a\ndescription: Use when: asked\n"), ":3: its front matter is not YAML: mapping values are not allowed in this context"},
		{withFields(fields + "name: a\n"), `:4: its front matter has "name" twice`},
		{withFields(fields + "limit: .inf\n"), ":4: its front matter has a number that JSON cannot hold"},
		{withFields(fields + "x: {{y}}\n"), ":4: its front matter has a key that is not text"},
		{withFields(fields + "x: &x [*x]\n"), ":4: its front matter is over the limit of 1 MiB or 64 levels"},
		{withFields("name: a\n"), ":1: its front matter has no description"},
		{withFields("name: a\ndescription:\n"), ":3: its description is empty"},
		{withFields("name: a\ndescription: [a]\n"), ":3: its description is not text"},
		{withFields("name: a\ndescription: " + strings.Repeat("語", 1025) + "\n"), ":3: its description has 1025 characters, over the limit of 1024"},
		{withFields(fields + "compatibility: " + strings.Repeat("x", 501) + "\n"), ":4: its compatibility has 501 characters, over the limit of 500"},
		{withFields("description: D.\nname: b\n"), `:3: the skill is named "b", and its folder "a"`},
		{withFields("description: D.\nname: a--b\n"), `:3: "a--b" is not a valid skill name`},
		{withFields("description: D.\nname: " + strings.Repeat("a", 65) + "\n"), ":3: its name has 65 characters, over the limit of 64"},
	} {
		for _, text := range []string{c[0], "\uFEFF" + strings.ReplaceAll(c[0], "\n", "\r\n")} {
			if got := faultsOf(tree("a/SKILL.md", text)); got != "a/SKILL.md"+c[1] {
				t.Errorf("%.60q:\n got %s\nwant a/SKILL.md%s", text, got, c[1])
			}
		}
	}
}

func TestScalarsAreReadByTheCoreSchema(t *testing.T) {
	for source, want := range map[string]string{
		"yes": `"yes"`, "True": "true", "~": "null", "010": "10", "0o10": "8", "0x1F": "31", "1_000": `"1_000"`, "1.10": "1.1",
		"2026-01-02": `"2026-01-02"`, `"5"`: `"5"`, "!!str 5": `"5"`, "|\n  a\n  b": `"a\nb\n"`, ">-\n  a\n  b": `"a b"`,
		"[&v 1, *v]": "[1,1]", "{z: 1, 2: b}": `{"z":1,"2":"b"}`, "naïve 語 # why": `"naïve 語"`,
	} {
		main := onlySkill(t, tree("a/SKILL.md", withFields(fields+"x: "+source+"\n"))).Files[0]
		if got := string(main.FrontMatter.Get("x")); got != want {
			t.Errorf("%q is read as %s, want %s", source, got, want)
		}
	}
}

func TestAliasesCannotMultiplyFrontMatter(t *testing.T) {
	front := fields + "l0: &l0 [x, x]\n"
	for i := 1; i < 30; i++ {
		front += fmt.Sprintf("l%d: &l%[1]d [*l%d, *l%[2]d, *l%[2]d]\n", i, i-1)
	}
	if got := faultsOf(tree("a/SKILL.md", withFields(front))); !strings.Contains(got, "over the limit of 1 MiB") {
		t.Errorf("got %q", got)
	}
}

func TestOnlyMarkdownLosesItsMarkAndCarriageReturns(t *testing.T) {
	clean := withFields(fields)
	windows := "\uFEFF" + strings.ReplaceAll(clean, "\n", "\r\n")
	files := onlySkill(t, tree("a/SKILL.md", windows, "a/run.bat", windows)).Files
	if files[0].Content != clean || files[1].Content != windows {
		t.Errorf("served %q and %q", files[0].Content, files[1].Content)
	}
}

func TestFaultsOfATree(t *testing.T) {
	good := withFields(fields)
	link := tree("a/other.md", good)
	link["a/SKILL.md"] = &fstest.MapFile{Mode: fs.ModeSymlink, Data: []byte("other.md")}
	for want, files := range map[string]fs.FS{
		"no folder has a SKILL.md":     tree("README.md", ""),
		"SKILL.md: it is in no folder": tree("SKILL.md", good),
		"a/skill.md: a skill's file must be named in just this letter case: SKILL.md": tree("a/skill.md", good),
		`y/a/SKILL.md: there is already a skill named "a", in x/a`:                    tree("x/a/SKILL.md", good, "y/a/SKILL.md", good),
		`a/b/SKILL.md:2: the skill is named "a", and its folder "b"`:                  tree("a/SKILL.md", good, "a/b/SKILL.md", good),
		"a/SKILL.md: it is a link or a device":                                        link,
		`warning: a/SKILL.md:4: the metadata value of "version" is not text`:          tree("a/SKILL.md", withFields(fields+"metadata: {version: 1.10}\n")),
	} {
		if got := faultsOf(files); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestLimitsAreExact(t *testing.T) {
	good := withFields(fields)
	many := tree("a/SKILL.md", good)
	for i := 1; i < MaxFiles; i++ {
		many[fmt.Sprint("a/", i)] = &fstest.MapFile{}
	}
	onlySkill(t, many)
	many["a/more"] = &fstest.MapFile{}
	if got := faultsOf(many); got != "a/SKILL.md: the skill has 513 files, over the limit of 512" {
		t.Errorf("got %q", got)
	}

	large := tree("a/SKILL.md", good, "a/bulk", strings.Repeat("x", MaxBytes-len(good)))
	onlySkill(t, large)
	large["a/more"] = &fstest.MapFile{Data: []byte("x")}
	if got := faultsOf(large); got != "a/SKILL.md: the skill has 16777217 bytes, over the limit of 16 MiB" {
		t.Errorf("got %q", got)
	}
}

// Whatever a server takes, a client must find the same front matter in what is served.
func FuzzServedFrontMatterVerifies(f *testing.F) {
	for _, more := range []string{"", "x: |+\n  a\n\n", "x: &a {y: 1e3}\nz: *a\n", "x: \"\\ud83d\"\n", "x: |\r\r\n  a\r\r\n  b\r\r\n", "x: !!binary aGk=\n"} {
		f.Add(withFields(fields + more))
	}
	f.Add("\uFEFF\uFEFF" + withFields(fields))
	f.Fuzz(func(t *testing.T, text string) {
		found, faults := Load(tree("a/SKILL.md", text))
		if faults != nil {
			return
		}
		main := found[0].Files[0]
		if _, err := mcpjson.AppendCompact(nil, main.FrontMatter); err != nil {
			t.Fatalf("%s: %v", main.FrontMatter, err)
		}
		if readings, err := FrontMatter(main.Content); err != nil || string(readings[0]) != string(main.FrontMatter) {
			t.Errorf("listed %s, and read %s (%v)", main.FrontMatter, readings, err)
		}
	})
}

func TestOnlyLinksToMissingFilesAreBroken(t *testing.T) {
	body := "[a](forms/my%20form.md#top) [b](./forms/) [c](https://example.com/x.md) [d](#a.b) [e](url) `[f](code.md)`\n" +
		"````\n```\n[g](fenced.md)\n````\n[h](missing.md \"Title\") ![i](../b/SKILL.md)\n"
	var got []string
	for _, fault := range onlySkill(t, tree("a/SKILL.md", withFields(fields)+body, "a/forms/my form.md", "[j](other.md)")).BrokenLinks() {
		got = append(got, fault.Error())
	}
	want := `a/SKILL.md:11: it links to "missing.md", which is not in the skill; a/SKILL.md:11: it links to "../b/SKILL.md", which is not in the skill`
	if strings.Join(got, "; ") != want {
		t.Errorf("got %q", got)
	}
}
