package arguments

import (
	"encoding/json"
	"io"
	"strings"
	"testing"
	"testing/iotest"
)

func fromStdin(stdin io.Reader, words ...string) string {
	const schema = `{"properties":{"s":{"type":"string"},"n":{"type":"integer"},"tags":{"type":"array","items":{"type":"string"}},
		"page":{"type":"object","properties":{"logo":{"type":"string","contentEncoding":"base64"}}},
		"blobs":{"type":"array","items":{"type":"string","format":"byte"}}}}`
	pairs, err := Files(words, stdin)
	if err != nil {
		return err.Error()
	}
	args, err := Build([]byte(schema), pairs)
	if err != nil {
		return err.Error()
	}
	data, _ := json.Marshal(args)
	return string(data)
}

func TestAFileTakesTheSchemasType(t *testing.T) {
	const notText = "s: standard input is not UTF-8 or UTF-16 text; encode it first if the server wants base64"
	for _, c := range []struct{ key, file, want string }{
		{"s", "\ufeff 医疗\r\n", `{"s":" 医疗\r\n"}`},
		{"s", "", `{"s":""}`},
		{"s", "{}", `{"s":"{}"}`},
		{"s", "\xff\xfea\x00\x3d\xd8\x00\xde", `{"s":"a😀"}`},
		{"s", "\xfe\xff\x00a", `{"s":"a"}`},
		{"s", "\xff\xfea\x00\x3d\xd8", notText},
		{"s", "\xff\xfea", notText},
		{"s", "\x89PNG", notText},
		{"n", "\ufeff7\r\n", `{"n":7}`},
		{"n", strings.Repeat("x", 999), `n: must be an integer, got "` + strings.Repeat("x", 200) + `"`},
		{"tags", "[\"a\",\r\n\"b\"]\r\n", `{"tags":["a","b"]}`},
		{"tags", "[\"a\",]\n", `tags: must be a JSON array, got "[\"a\",]\n"; give JSON, or repeat the key for each item`},
		{"page", "\ufeff{\"logo\":\"\"}\n", `{"page":{"logo":""}}`},
		{"page.logo", "\xef\xbb\xbf\xff", `{"page":{"logo":"77u//w=="}}`},
		{"blobs", "\xd7\x6d\xf8", `{"blobs":["1234"]}`},
	} {
		if got := fromStdin(strings.NewReader(c.file), c.key+"=-"); got != c.want {
			t.Errorf("%s from %.20q: got %s, want %s", c.key, c.file, got, c.want)
		}
	}
}

type endless struct{}

func (endless) Read(p []byte) (int, error) { return len(p), nil }

func TestAFileThatCannotBeUsedIsAnError(t *testing.T) {
	for words, want := range map[string]string{
		"s":       "not in the form KEY=FILE",
		"s=":      "not in the form KEY=FILE",
		"=-":      "not in the form KEY=FILE",
		"s=- n=-": "only one value",
		"s=.":     "s: read .",
		"s=-":     "s: " + iotest.ErrTimeout.Error(),
	} {
		if got := fromStdin(iotest.ErrReader(iotest.ErrTimeout), strings.Fields(words)...); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", words, got, want)
		}
	}
	if got := fromStdin(endless{}, "s=-"); got != "s: the files are over the limit of 64 MiB" {
		t.Errorf("got %.100s", got)
	}
}
