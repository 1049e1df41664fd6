package findings

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"os"
	"slices"
	"unicode/utf8"
)

// An Edit replaces some bytes of a file.
type Edit struct {
	Path       string
	Start, End int
	New        string
}

// A Fix is the edit that cures a finding.
type Fix struct {
	Edit
	Title string
	// Old is the whole file that the edit is for. It is nil if the file is missing.
	Old []byte
}

// Fix returns the fix for the file as it is on disk, or nil if there is none. No
// edit can remove a file, so one that is left over has none.
func (f Finding) Fix() *Fix {
	switch {
	case f.Output != nil && f.Output.New != nil:
		// Output.Old has lost any byte-order mark and carriage returns.
		old, err := os.ReadFile(f.Output.Path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		return &Fix{Edit{f.Output.Path, 0, len(old), string(f.Output.New)}, "Generate the code", old}
	case f.Fixed != "":
		return f.lineFix()
	}
	return nil
}

// lineFix replaces only what differs, so that the fixes of one line combine.
func (f Finding) lineFix() *Fix {
	old, _ := os.ReadFile(f.File) // without it, the line is not found
	start, line := lineAt(old, f.Line)
	if string(line) != f.Source {
		return nil // it has been edited since
	}
	from, to := f.Source, f.Fixed
	for from != "" && to != "" {
		r, size := utf8.DecodeRuneInString(from)
		if other, _ := utf8.DecodeRuneInString(to); r != other {
			break
		}
		from, to, start = from[size:], to[size:], start+size
	}
	for from != "" && to != "" {
		r, size := utf8.DecodeLastRuneInString(from)
		if other, _ := utf8.DecodeLastRuneInString(to); r != other {
			break
		}
		from, to = from[:len(from)-size], to[:len(to)-size]
	}
	return &Fix{Edit{f.File, start, start + len(from), to}, "Correct the spelling", old}
}

// lineAt returns the offset and the text of a line, as the generator shows it.
func lineAt(src []byte, number int) (offset int, text []byte) {
	for line := range bytes.Lines(src) {
		if number--; number == 0 {
			text = bytes.TrimPrefix(line, []byte("\uFEFF"))
			return offset + len(line) - len(text), bytes.TrimRight(text, "\r\n")
		}
		offset += len(line)
	}
	return offset, nil
}

// A Rewrite is a file before and after its fixes.
type Rewrite struct {
	Path     string
	Old, New []byte
}

// Rewrites combines the fixes of found, in order of path. Of two that overlap,
// one is left for the next run.
func Rewrites(found []Finding) []Rewrite {
	var fixes []*Fix
	for _, f := range found {
		if fix := f.Fix(); fix != nil {
			fixes = append(fixes, fix)
		}
	}
	// From the end of each file, so that the offsets of the rest still hold.
	slices.SortStableFunc(fixes, func(a, b *Fix) int { return cmp.Or(cmp.Compare(a.Path, b.Path), b.Start-a.Start) })
	var rewrites []Rewrite
	var last *Fix
	for _, fix := range fixes {
		if last == nil || last.Path != fix.Path {
			rewrites = append(rewrites, Rewrite{fix.Path, fix.Old, fix.Old})
		} else if fix.End >= last.Start || !bytes.Equal(fix.Old, last.Old) {
			continue
		}
		r := &rewrites[len(rewrites)-1]
		r.New, last = slices.Concat(r.New[:fix.Start], []byte(fix.New), r.New[fix.End:]), fix
	}
	return rewrites
}
