package gateway

import (
	"slices"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/cmd/mcpgen/internal/servers"
)

func TestPrefixesAreLegalAndDistinct(t *testing.T) {
	specs := []servers.Spec{{Name: "127.0.0.1"}, {Name: "files"}}
	for _, name := range []string{"a b", "a_b", "files", "天気", "地図", "@org/tool", strings.Repeat("x", 200)} {
		specs = append(specs, servers.Spec{Name: name, Configured: true})
	}
	want := []string{"127_0_0_1", "files-2", "a_b-2", "a_b", "files", "server", "server-2", "org_tool", strings.Repeat("x", 64)}
	if got := prefixes(specs); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestOutputIsCutIntoBoundedLines(t *testing.T) {
	var got []string
	w := lineWriter{line: func(line string) { got = append(got, line) }}
	long := strings.Repeat("x", maxLineBytes)
	for _, part := range []string{"a", "b\r\nc\n", long, "d\n"} {
		if _, err := w.Write([]byte(part)); err != nil {
			t.Fatal(err)
		}
	}
	if want := []string{"ab", "c", long, "d"}; !slices.Equal(got, want) {
		t.Errorf("got %.10q", got)
	}
}
