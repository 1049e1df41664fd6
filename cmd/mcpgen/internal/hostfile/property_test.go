package hostfile

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
)

const seeds = 600

// A sample is a generated file. Its own entry, if it has one, is under the keys
// servers and ours, and has the key command.
type sample struct {
	path, text string
	others     []string // the text of all else, comments included, in order
	has        bool
	tidy       bool // adding the entry and removing it must give the same bytes
	entry      Object
}

var (
	ours  = []string{"servers", "ours"}
	words = rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{`C:\a "b"`, "it's", "a\nb\r\n", "\x7f", "// #", `'''"""`, "<サーバー>"}))
)

func (s *sample) finish(t *rapid.T) sample {
	s.entry = Object{
		{"command", words.Draw(t, "command")},
		{"args", rapid.SliceOfN(words, 1, 3).Draw(t, "args")},
		{"env", rapid.MapOfN(words, words, 1, 2).Draw(t, "env")},
	}
	if rapid.Bool().Draw(t, "CRLF") && strings.Contains(s.text, "\n") {
		s.text = strings.ReplaceAll(s.text, "\n", "\r\n")
		for i, other := range s.others {
			s.others[i] = strings.ReplaceAll(other, "\n", "\r\n")
		}
	}
	if rapid.Bool().Draw(t, "BOM") {
		s.text, s.others = bom+s.text, slices.Insert(s.others, 0, bom)
	}
	return *s
}

func (s *sample) other(text string) string {
	s.others = append(s.others, text)
	return text
}

var jsonSamples = rapid.Custom(func(t *rapid.T) sample {
	s := sample{path: "a.json"}
	pick := func(from ...string) string { return rapid.SampledFrom(from).Draw(t, "") }
	unit := pick("  ", "    ", "\t", "")
	gap := func(depth int) string {
		line := "\n" + strings.Repeat(unit, depth)
		switch pick("line", "line", "line", "none", "space", "//", "/*") {
		case "line":
			return line
		case "space":
			return " "
		case "//":
			return " " + s.other(fmt.Sprintf(`// %d, "ours": {`, len(s.others))) + line
		case "/*":
			return line + s.other(fmt.Sprintf(`/* %d }, */`, len(s.others)))
		}
		return ""
	}
	var object func(depth int, special string) string
	object = func(depth int, special string) string {
		n := rapid.IntRange(0, 3).Draw(t, "members")
		at, text := rapid.IntRange(0, n).Draw(t, "place"), "{"
		for i := range n {
			text += gap(depth + 1)
			switch {
			case i != at:
				text += s.other(fmt.Sprintf(`"k%d": `, i) + pick(`1e400`, `12345678901234567890`, `"\u00e9 // }"`, `{"ours": [1, 2,],}`, "null"))
			case special == "servers":
				text += s.other(pick(`"servers"`, `"\u0073ervers"`)) + ": " + object(depth+1, "ours")
			default:
				s.has = true
				text += `"ours"` + pick(":", " : ") + pick(`{"command": "old"}`, "{\n// why\n\"command\": \"old\", \"env\": {\"A\": 1},\n}")
			}
			if i < n-1 || pick("", ",") != "" {
				if pick("", "", "", "gap") != "" {
					text += gap(depth + 1)
				}
				text += ","
			}
		}
		s.tidy = s.tidy || special == "ours" && n > 0
		return text + gap(depth) + "}"
	}
	s.text = gap(0) + object(0, "servers") + gap(0)
	return s.finish(t)
})

var tomlSamples = rapid.Custom(func(t *rapid.T) sample {
	s := sample{path: "a.toml", tidy: true}
	pick := func(from ...string) string { return rapid.SampledFrom(from).Draw(t, "") }
	add := func(text string) {
		if pick("", "#") != "" {
			s.text += s.other(fmt.Sprintf("# %d [servers.ours]", len(s.others))) + "\n"
		}
		if text != "" && !strings.Contains(text, "old") {
			s.other(text)
		}
		s.text += text + "\n"
	}
	add(pick("", "model = 'x' # the model", "limit = inf\nsince = 2020-01-01", "note = '''\n[servers.ours]\ncommand = 1\n'''"))
	var tables []string
	form := pick("none", "none", "table", "split", "dotted", "inline", "member")
	switch s.has = form != "none"; form {
	case "table":
		tables = []string{pick("[servers.ours]", `  [ servers . "ours" ] # mine`) + "\n# why\ncommand = \"old\" # built\nargs = [\n  'a', # one\n]"}
	case "split":
		tables = []string{"[servers.ours]\ncommand = 'old'", "[servers.ours.env]\nA = 'old'"}
	case "dotted":
		add("servers.ours.command = 'old'")
		add("servers.ours.env.A = 'old'")
	case "inline":
		add("[servers]\nfirst = { command = 'b' }")
		add("ours = { command = 'old', env = { A = '1' } }")
	case "member":
		add("[servers]")
		add("ours.command = 'old'")
	}
	tables = append(tables, rapid.SliceOfDistinct(rapid.SampledFrom([]string{
		"[servers.ours2]\ncommand = \"b\"", "[servers.'ours.x']\nurl = 'u'", "[[hooks]]\nours = [\n[1],\n]", "[ours]",
	}), rapid.ID).Draw(t, "tables")...)
	for _, table := range rapid.Permutation(tables).Draw(t, "order") {
		s.text += pick("", "\n")
		add(table)
	}
	if pick("", "", "cut") != "" {
		s.text, s.tidy = strings.TrimSuffix(s.text, "\n"), false
	}
	return s.finish(t)
})

func TestAnEditChangesOnlyItsOwnEntry(t *testing.T) {
	for _, samples := range []*rapid.Generator[sample]{jsonSamples, tomlSamples} {
		for seed := range seeds {
			s := samples.Example(seed)
			members := map[string]any{}
			for _, m := range s.entry {
				members[m.Key] = m.Value
			}
			added := s.check(t, s.text, func(f *File) error { return f.Set(ours, s.entry) }, members, ours...)
			removed := s.check(t, added, func(f *File) error { return f.Remove(ours...) }, nil, ours...)
			if !s.has && s.tidy && removed != s.text {
				t.Fatalf("seed %d: adding and removing changed\n%q\nto\n%q", seed, s.text, removed)
			}
			if s.has {
				s.check(t, s.text, func(f *File) error { return f.Remove(ours...) }, nil, ours...)
				for _, m := range s.entry {
					keys := append(ours[:2:2], m.Key)
					s.check(t, s.text, func(f *File) error { return f.Set(keys, m.Value) }, m.Value, keys...)
				}
			}
			keys := append(ours[:2:2], "env", "B.c")
			s.check(t, added, func(f *File) error { return f.Set(keys, "d") }, "d", keys...)
		}
	}
}

// check makes an edit, which must leave want under keys and all else as it was.
func (s sample) check(t *testing.T, before string, edit func(*File) error, want any, keys ...string) string {
	t.Helper()
	f := mustParse(t, s.path, before)
	if err := edit(f); err != nil {
		t.Fatalf("%v, in\n%s", err, before)
	}
	after := string(f.Bytes())
	oldRest, _ := split(t, s.path, before, keys)
	newRest, got := split(t, s.path, after, keys)
	wantJSON, _ := json.Marshal(want)
	if diff := cmp.Diff(oldRest, newRest); diff != "" || got != string(wantJSON) {
		t.Fatalf("%v is %s, want %s\n%s\nin\n%s\nfrom\n%s", keys, got, wantJSON, diff, after, before)
	}
	rest, found := after, false
	for _, other := range s.others {
		if _, rest, found = strings.Cut(rest, other); !found {
			t.Fatalf("%q is lost or moved in\n%s\nfrom\n%s", other, after, before)
		}
	}
	if crlf := strings.Count(after, "\r\n"); crlf > 0 && crlf != strings.Count(after, "\n") {
		t.Fatalf("line ends are mixed in %q", after)
	}
	return after
}

// split returns the value under keys as JSON, and the tree without it.
func split(t *testing.T, path, text string, keys []string) (rest map[string]any, value string) {
	rest = mustParse(t, path, text).tree
	parent := rest
	for _, key := range keys[:len(keys)-1] {
		if parent[key] == nil {
			parent[key] = map[string]any{}
		}
		parent = parent[key].(map[string]any)
	}
	data, _ := json.Marshal(parent[keys[len(keys)-1]])
	delete(parent, keys[len(keys)-1])
	return rest, string(data)
}
