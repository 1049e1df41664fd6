// Package embedded finds the files that //go:embed gives a variable, without
// building the package.
package embedded

import (
	"go/ast"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"golang.org/x/mod/module"
)

// Patterns returns those of a comment's //go:embed lines. The comment may be nil.
func Patterns(doc *ast.CommentGroup) (patterns []string) {
	if doc == nil {
		return nil
	}
	for _, c := range doc.List {
		if d, ok := ast.ParseDirective(c.Slash, c.Text); ok && d.Tool == "go" && d.Name == "embed" {
			args, _ := d.ParseArgs() // the compiler reports a malformed line
			for _, arg := range args {
				patterns = append(patterns, arg.Arg)
			}
		}
	}
	return patterns
}

// An FS is a package's folder as an embed.FS would hold it. Its directories must
// be read with [fs.ReadDir].
type FS struct {
	disk fs.FS
	held map[string]bool // files, and the folders above them
}

// Open returns the files that the patterns match in a package's folder. It leaves
// a pattern that is wrong, and a file that cannot be embedded, to the compiler.
func Open(dir string, patterns []string) *FS {
	f := &FS{disk: os.DirFS(dir), held: map[string]bool{".": true}}
	for _, pattern := range patterns {
		pattern, all := strings.CutPrefix(pattern, "all:")
		matches, _ := fs.Glob(f.disk, pattern)
		for _, match := range matches {
			_ = fs.WalkDir(f.disk, match, func(name string, entry fs.DirEntry, err error) error {
				switch {
				case err != nil:
				case name != match && f.skips(name, entry, all):
					if entry.IsDir() {
						return fs.SkipDir
					}
				case entry.Type().IsRegular():
					for ; !f.held[name]; name = path.Dir(name) {
						f.held[name] = true
					}
				}
				return nil
			})
		}
	}
	return f
}

// skips reports whether the go command passes over an entry of a folder that a
// pattern matches.
func (f *FS) skips(name string, entry fs.DirEntry, all bool) bool {
	base := entry.Name()
	if !all && (base[0] == '.' || base[0] == '_') || slices.Contains([]string{".bzr", ".git", ".hg", ".svn"}, base) || module.CheckFilePath(base) != nil {
		return true
	}
	if !entry.IsDir() {
		return false
	}
	_, err := fs.Stat(f.disk, path.Join(name, "go.mod"))
	return err == nil
}

// Holds reports whether a file or folder is embedded.
func (f *FS) Holds(name string) bool { return f.held[name] }

// Open implements [fs.FS].
func (f *FS) Open(name string) (fs.File, error) {
	if !f.held[name] {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	}
	return f.disk.Open(name)
}

// ReadDir implements [fs.ReadDirFS].
func (f *FS) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := fs.ReadDir(f.disk, name)
	return slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return !f.held[path.Join(name, e.Name())] }), err
}
