package hostfile

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func mustParse(t *testing.T, path, text string) *File {
	t.Helper()
	f, err := Parse(path, []byte(text))
	if err != nil {
		t.Fatalf("%v, in\n%s", err, text)
	}
	return f
}

func TestAnEntryIsWrittenInTheFilesOwnStyle(t *testing.T) {
	for _, test := range []struct{ path, before, after string }{
		{"a.json", "", "{\n  \"servers\": {\n    \"ours\": {\n      \"url\": \"u\"\n    }\n  }\n}\n"},
		{"a.json", "// mine", "// mine\n{\n  \"servers\": {\n    \"ours\": {\n      \"url\": \"u\"\n    }\n  }\n}"},
		{"a.json", "// mine\r{\"a\": 1}\r", "// mine\r{\"a\": 1, \"servers\": {\"ours\":{\"url\":\"u\"}}}\r"},
		{"a.json", "{\n\t\"a\": 1 // one\n}", "{\n\t\"a\": 1, // one\n\t\"servers\": {\n\t\t\"ours\": {\n\t\t\t\"url\": \"u\"\n\t\t}\n\t}\n}"},
		{"a.json", `{"servers": {"b": {},}}`, `{"servers": {"b": {}, "ours": {"url":"u"},}}`},
		{"a.json", `{"servers": null}`, `{"servers": {"ours":{"url":"u"}}}`},
		{"a.toml", "", "[servers.ours]\nurl = 'u'\n"},
		{"a.toml", "a = 1\r\nb = 2", "a = 1\r\nb = 2\r\n\r\n[servers.ours]\r\nurl = 'u'"},
		{"a.toml", "# mine\n[servers.ours]\na = 1\n\n# next\n[b]\n", "# mine\n[servers.ours]\nurl = 'u'\n\n# next\n[b]\n"},
	} {
		f := mustParse(t, test.path, test.before)
		if err := f.Set(ours, Object{{"url", "u"}}); err != nil || string(f.Bytes()) != test.after {
			t.Errorf("%q: %v\n got %q\nwant %q", test.before, err, f.Bytes(), test.after)
		}
	}
}

func TestAFileThatCannotBeEditedSafelyIsRefused(t *testing.T) {
	for _, test := range []struct{ path, text, want string }{
		{"a.json", "{\n\"a\": 1\n\"b\": 2}", "a.json:3:1: invalid character"},
		{"a.json", "{", "a.json:1:"},
		{"a.json", "{\n\"é\": \u201cb\u201d}", "a.json:2:7: unexpected character U+201C"},
		{"a.toml", "a = 1\nb =\u00a02\n", "a.toml:2:4: unexpected character U+00A0"},
		{"a.json", "[]", "not a JSON object"},
		{"a.json", `{"servers": []}`, `"servers" does not hold names and values`},
		{"a.json", `{"servers": {}, "servers": {}}`, `"servers" is there twice`},
		{"a.json", "{\"a\": \"caf\xe9\"}", "save it as UTF-8"},
		{"a.json", "\xff\xfe{\x00}\x00", "is in UTF-16"},
		{"a.json", strings.Repeat("[", 1<<20), "nested over the limit"},
		{"a.toml", "a = 1\nb = \n", "a.toml:2:"},
		{"a.toml", "[a]\n[a]\n", "already exists"},
		{"a.toml", "servers = { b = { url = 'v' } }\n", "give each server a table of its own"},
		{"a.toml", "[[servers]]\n", `"servers" does not hold names and values`},
	} {
		f, err := Parse(test.path, []byte(test.text))
		if err == nil {
			err = f.Set(ours, Object{{"url", "u"}})
		}
		if err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%.40q: got %v, want %q", test.text, err, test.want)
		}
	}
}

func edited(t *testing.T, path string) *File {
	t.Helper()
	f, err := ReadOrNew(path)
	if err == nil {
		err = f.Set([]string{"a"}, t.Name()+string(f.Old))
	}
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func TestSavingKeepsALinkAndPermissions(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("links need a privilege")
	}
	dir := t.TempDir()
	link, target := filepath.Join(dir, "link.json"), filepath.Join(dir, "target.json")
	if err := os.Symlink("target.json", link); err != nil {
		t.Fatal(err)
	}
	// The target is missing at first.
	for _, perm := range []os.FileMode{0o600, 0o664} {
		_ = os.Chmod(target, perm)
		f := edited(t, link)
		if err := f.Save(true); err != nil {
			t.Fatal(err)
		}
		to, _ := os.Readlink(link)
		got, _ := os.ReadFile(target)
		if info, err := os.Stat(target); err != nil || to != "target.json" || info.Mode() != perm || string(got) != string(f.Bytes()) {
			t.Errorf("the link leads to %q, which is %v (%v) and holds %q", to, info, err, got)
		}
	}
}

func TestSavingSparesAChangedOrReadOnlyFile(t *testing.T) {
	for want, perm := range map[string]os.FileMode{"another program changed": 0o600, "read-only": 0o400} {
		path := filepath.Join(t.TempDir(), "a.json")
		f := edited(t, path)
		if err := os.WriteFile(path, []byte("{}"), perm); err != nil {
			t.Fatal(err)
		}
		err := f.Save(false)
		if got, _ := os.ReadFile(path); err == nil || !strings.Contains(err.Error(), want) || string(got) != "{}" {
			t.Errorf("got %v and %q, want %q", err, got, want)
		}
	}
}
