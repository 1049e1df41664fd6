package mcpjson_test

import (
	"math/rand/v2"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// guardedPage returns a page whose neighbours cannot be read or written.
func guardedPage(t *testing.T) []byte {
	t.Helper()
	size := os.Getpagesize()
	pages, err := syscall.Mmap(-1, 0, 3*size, syscall.PROT_NONE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = syscall.Munmap(pages) })
	page := pages[size : 2*size : 2*size]
	if err := syscall.Mprotect(page, syscall.PROT_READ|syscall.PROT_WRITE); err != nil {
		t.Fatal(err)
	}
	return page
}

func TestLongStringsAgreeWithEncodingJSONAndStayInTheirBuffers(t *testing.T) {
	pieces := []string{
		`"`, `\`, `\"`, `\\`, `\n`, `\u00e9`, `\x`, "\n", "\x00", "\x1f", "\x7f", "#", "]", " ", "é", "я", "日", "😀", "\u2028",
		"\x80", "\xc0\x80", "\xc1\xbf", "\xc2", "\xdf", "\xe0\x80",
	}
	in, out := guardedPage(t), guardedPage(t)
	random := rand.New(rand.NewPCG(3, 4))
	for range 10000 {
		// Each text has few kinds of piece, so that many are valid to their end.
		kinds := []string{pieces[random.IntN(len(pieces))], pieces[random.IntN(len(pieces))]}
		var b strings.Builder
		for size, gap := random.IntN(200), 1+random.IntN(50); b.Len() < size; {
			b.WriteString(kinds[random.IntN(8)/7])
			b.WriteString(strings.Repeat("a", random.IntN(gap)))
		}
		text := b.String()
		quoted := string(mcpjson.AppendString(nil, text))
		for _, data := range []string{text, `"` + text + `"`, `"` + text, quoted} {
			start := random.IntN(2) * (len(in) - len(data))
			agreeWithStandard(t, in[start:start+copy(in[start:], data)])
		}
		room := len(text) + random.IntN(len(text)+100)
		if got := mcpjson.AppendString(out[len(out)-room:][:0], text); string(got) != quoted {
			t.Fatalf("with %d bytes of room, AppendString(%q) = %q, want %q", room, text, got, quoted)
		}
	}
}
