package arguments

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
)

// MaxBytes limits what is read from files and standard input for one request.
const MaxBytes = 64 << 20

// Files returns a pair for each key=path word, whose value is that file's bytes.
// The path "-" reads stdin.
func Files(words []string, stdin io.Reader) ([]Pair, error) {
	pairs := make([]Pair, len(words))
	for i, word := range words {
		key, path, _ := strings.Cut(word, "=")
		switch {
		case key == "" || path == "" || !utf8.ValidString(key):
			return nil, fmt.Errorf("%q is not in the form KEY=FILE", word)
		case path == "-" && slices.ContainsFunc(pairs, func(p Pair) bool { return p.File == "-" }):
			return nil, errors.New("standard input can give only one value")
		}
		pairs[i] = Pair{Key: key, File: path}
	}
	room := MaxBytes
	for i, p := range pairs {
		data, err := readFile(p.File, stdin, room+1)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", p.Key, err)
		}
		if room -= len(data); room < 0 {
			return nil, fmt.Errorf("%s: the files are over the limit of %d MiB", p.Key, MaxBytes>>20)
		}
		pairs[i].Value = string(data)
	}
	return pairs, nil
}

// readFile returns up to limit bytes.
func readFile(path string, stdin io.Reader, limit int) ([]byte, error) {
	in := stdin
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		in = file
	}
	return io.ReadAll(io.LimitReader(in, int64(limit)))
}

// Text returns the pair's value as text. A file's byte-order mark is dropped, and
// says whether it is UTF-16, as Windows PowerShell writes. Nothing else is changed.
func (p Pair) Text() (string, error) {
	if p.File == "" {
		return p.Value, nil
	}
	text, ok := strings.TrimPrefix(p.Value, "\ufeff"), true
	if strings.HasPrefix(p.Value, "\xff\xfe") || strings.HasPrefix(p.Value, "\xfe\xff") {
		text, ok = fromUTF16([]byte(p.Value))
	}
	if !ok || !utf8.ValidString(text) {
		name := p.File
		if name == "-" {
			name = "standard input"
		}
		return "", fmt.Errorf("%s is not UTF-8 or UTF-16 text; encode it first if the server wants base64", name)
	}
	return text, nil
}

// fromUTF16 decodes text that starts with a byte-order mark. The decoder replaces
// what is malformed, so only the way back shows that nothing was lost.
func fromUTF16(data []byte) (text string, ok bool) {
	order := unicode.BigEndian
	if data[0] == 0xff {
		order = unicode.LittleEndian
	}
	utf16 := unicode.UTF16(order, unicode.IgnoreBOM)
	decoded, err := utf16.NewDecoder().Bytes(data[2:])
	if err != nil {
		return "", false
	}
	again, err := utf16.NewEncoder().Bytes(decoded)
	return string(decoded), err == nil && bytes.Equal(again, data[2:])
}

// textFor returns the text to convert for a shape, which may take a file in base64.
func (p Pair) textFor(s shape) (string, error) {
	if p.File != "" && (s.isBase64() || s.at("items").isBase64()) {
		return base64.StdEncoding.EncodeToString([]byte(p.Value)), nil
	}
	return p.Text()
}

// isBase64 knows JSON Schema's word for binary data, and those of OpenAPI and Zod.
func (s shape) isBase64() bool {
	for _, schema := range s.schemas {
		if format := schema.Text("format"); schema.Text("contentEncoding") == "base64" || format == "byte" || format == "base64" {
			return true
		}
	}
	return false
}
