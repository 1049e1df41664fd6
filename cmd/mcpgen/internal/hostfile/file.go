// Package hostfile reads hosts' configuration files, in JSON with comments or
// in TOML, and edits one value at a time by splicing text, so that all other
// bytes stay as they are.
package hostfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/mcpgen/mcpgen/internal/atomicfile"
)

const (
	maxSize  = 64 << 20 // Claude Code keeps history in its file
	maxDepth = 10000    // as in encoding/json
	bom      = "\ufeff"
)

// A File is a configuration file, with the edits made since it was read.
type File struct {
	Path string
	// Old is its content as it was read.
	Old []byte

	format format
	text   string // in UTF-8, without a byte-order mark
	tree   map[string]any
}

// A format finds values in text. set and remove get the tree that they must
// produce, which the caller checks.
type format interface {
	decode(text string) (map[string]any, error)
	set(text string, keys []string, value any, want map[string]any) (string, error)
	remove(text string, keys []string, want map[string]any) (string, error)
}

// An Object is a JSON object or a TOML table whose members keep their order.
type Object []Member

// A Member's value is a string, an int, a []string or a map[string]string.
type Member struct {
	Key   string
	Value any
}

// Read reads and parses a file.
func Read(path string) (*File, error) {
	data, err := readAll(path)
	if err != nil {
		return nil, err
	}
	return Parse(path, data)
}

// ReadOrNew is [Read], but a missing file is an empty one.
func ReadOrNew(path string) (*File, error) {
	f, err := Read(path)
	if errors.Is(err, fs.ErrNotExist) {
		return Parse(path, nil)
	}
	return f, err
}

// ReadText returns a file's text as UTF-8, without a byte-order mark.
func ReadText(path string) (string, error) {
	data, err := readAll(path)
	if err != nil {
		return "", err
	}
	return decodeText(path, data)
}

func readAll(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, maxSize+1))
	if len(data) > maxSize {
		return nil, fmt.Errorf("%s is over the limit of %d MiB", path, maxSize>>20)
	}
	return data, err
}

func decodeText(path string, data []byte) (string, error) {
	text, _, err := transform.String(unicode.BOMOverride(transform.Nop), string(data))
	if err != nil || !utf8.ValidString(text) || strings.Contains(text, "\x00") {
		return "", fmt.Errorf("%s is not UTF-8 text; save it as UTF-8", path)
	}
	return text, nil
}

// Parse takes data as TOML if path ends in .toml, and otherwise as JSON. Text
// with nothing but comments and spaces is an empty object.
func Parse(path string, data []byte) (_ *File, err error) {
	f := &File{Path: path, Old: data, format: jsonFormat{}}
	if strings.EqualFold(filepath.Ext(path), ".toml") {
		f.format = tomlFormat{}
	}
	if f.text, err = decodeText(path, data); err != nil {
		return nil, err
	}
	if tooDeep(f.text) {
		return nil, fmt.Errorf("%s is nested over the limit of %d levels", path, maxDepth)
	}
	f.tree, err = f.format.decode(f.text)
	if e, ok := errors.AsType[*syntaxError](err); ok {
		e.nameCharacter(f.text)
		return nil, fmt.Errorf("%s:%w", path, err)
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return f, nil
}

// tooDeep protects the stack of the recursive parsers. It also counts brackets
// in strings, of which no real file leaves so many open.
func tooDeep(text string) bool {
	depth := 0
	for i := 0; i < len(text) && depth <= maxDepth; i++ {
		switch text[i] {
		case '[', '{':
			depth++
		case ']', '}':
			depth = max(0, depth-1)
		}
	}
	return depth > maxDepth
}

type syntaxError struct {
	line, column int
	message      string
}

func (e *syntaxError) Error() string { return fmt.Sprintf("%d:%d: %s", e.line, e.column, e.message) }

// nameCharacter names a character that came with pasted text, such as a no-break
// space or a curly quote. The parsers name only its first byte, or nothing.
func (e *syntaxError) nameCharacter(text string) {
	at := 0
	for range e.line - 1 {
		at = nextLine(text, at)
	}
	at = min(at+max(e.column-1, 0), len(text))
	if r, size := utf8.DecodeRuneInString(text[at:]); size > 1 {
		e.message = fmt.Sprintf("unexpected character %#U; outside a string, use plain spaces and quotes", r)
	}
}

// IsTOML reports whether the file is in TOML.
func (f *File) IsTOML() bool { return f.format == tomlFormat{} }

// Get returns the value under a path of keys as JSON, or nil if there is none.
func (f *File) Get(keys ...string) json.RawMessage {
	value, ok := lookup(f.tree, keys)
	if !ok {
		return nil
	}
	return canonical(value)
}

// Set puts an [Object], or a [Member]'s value, under a path of keys. It makes
// the objects on the way.
func (f *File) Set(keys []string, value any) error {
	want := plain(value)
	if bytes.Equal(f.Get(keys...), canonical(want)) {
		return nil
	}
	tree, err := with(f.tree, keys, want)
	if err != nil {
		return fmt.Errorf("%s: %w", f.Path, err)
	}
	text, err := f.format.set(f.text, keys, value, tree)
	return f.accept(text, tree, keys, err)
}

// Remove removes the value under a path of keys, if there is one.
func (f *File) Remove(keys ...string) error {
	if f.Get(keys...) == nil {
		return nil
	}
	tree, err := with(f.tree, keys, nil)
	if err != nil {
		return err
	}
	text, err := f.format.remove(f.text, keys, tree)
	return f.accept(text, tree, keys, err)
}

// accept takes edited text only if it means exactly what it should.
func (f *File) accept(text string, want map[string]any, keys []string, err error) error {
	if err != nil {
		return fmt.Errorf("%s: %w", f.Path, err)
	}
	if !utf8.Valid(f.Old) {
		return fmt.Errorf("%s is in UTF-16, which hosts do not read; save it as UTF-8", f.Path)
	}
	if terminated(f.text) != f.text { // so that removing an entry undoes adding it
		text = strings.TrimSuffix(text, newline(text))
	}
	got, err := f.format.decode(text)
	// A TOML table that was only implied goes with its last member.
	if err == nil && got[keys[0]] == nil && string(canonical(want[keys[0]])) == "{}" {
		delete(want, keys[0])
	}
	if err != nil || !bytes.Equal(canonical(got), canonical(want)) {
		return fmt.Errorf("%s: cannot change %s and leave the rest as it is; edit it by hand", f.Path, strings.Join(keys, "."))
	}
	f.text, f.tree = text, got
	return nil
}

// Bytes returns the edited content.
func (f *File) Bytes() []byte {
	if bytes.HasPrefix(f.Old, []byte(bom)) {
		return []byte(bom + f.text)
	}
	return []byte(f.text)
}

// Save replaces the file atomically, unless it has changed since it was read.
// Permissions and a symbolic link stay; if private, a new file is its owner's alone.
func (f *File) Save(private bool) error {
	if err := os.MkdirAll(filepath.Dir(f.Path), 0o777); err != nil {
		return err
	}
	if info, err := os.Stat(f.Path); err == nil && info.Mode().Perm()&0o200 == 0 {
		return fmt.Errorf("%s is read-only", f.Path)
	}
	now, err := readAll(f.Path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if !bytes.Equal(now, f.Old) {
		return fmt.Errorf("another program changed %s meanwhile; run the command again", f.Path)
	}
	if private && err != nil {
		return atomicfile.WritePrivate(f.Path, f.Bytes())
	}
	return atomicfile.Write(f.Path, f.Bytes())
}
