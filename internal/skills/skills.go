// Package skills reads Agent Skills from a tree of files. The generator and the
// runtime share it, so that what passes generation is what a server takes.
package skills

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// FileName is the name of the file that makes a folder a skill.
const FileName = "SKILL.md"

// The most that every host takes of one skill.
const (
	MaxFiles = 512
	MaxBytes = 16 << 20
)

// A Skill is a folder with a SKILL.md that is inside no other such folder.
type Skill struct {
	Dir   string
	Files []*File // in order of path; those of the skills nested in it too
}

// URI returns the URI of its SKILL.md.
func (s *Skill) URI() string { return "skill://" + path.Base(s.Dir) + "/" + FileName }

// A File is one of a skill's files, as it is served.
type File struct {
	Path    string // in the tree
	URI     string
	Content string
	// FrontMatter is a JSON object for a SKILL.md, and otherwise nil.
	FrontMatter mcpjson.Raw
}

// A Fault is what is wrong with a file or folder.
type Fault struct {
	Path            string // "" if it is about the whole tree
	Line            int    // 0 if it is about no one line
	Message, Remedy string
	// Warning says that the skill can be served all the same.
	Warning bool
}

// Error returns the place and the message.
func (f *Fault) Error() string {
	switch {
	case f.Path == "":
		return f.Message
	case f.Line == 0:
		return f.Path + ": " + f.Message
	}
	return fmt.Sprintf("%s:%d: %s", f.Path, f.Line, f.Message)
}

// Digest returns the digest of a file's content, as the extension writes it.
func Digest(content []byte) string { return fmt.Sprintf("sha256:%x", sha256.Sum256(content)) }

// Load reads all the skills in a tree, and finds all their faults. It ignores files
// that are in no skill.
func Load(tree fs.FS) ([]*Skill, []*Fault) {
	l := &loader{tree: tree, byName: map[string]*Skill{}}
	l.search(".")
	if l.found == nil && l.faults == nil {
		l.report("", "keep each skill in a folder of its name, as in skills/triage/"+FileName, "no folder has a %s", FileName)
	}
	return l.found, l.faults
}

type loader struct {
	tree   fs.FS
	found  []*Skill
	byName map[string]*Skill
	faults []*Fault
}

func (l *loader) report(name, remedy, format string, args ...any) {
	l.faults = append(l.faults, &Fault{Path: name, Message: fmt.Sprintf(format, args...), Remedy: remedy})
}

func (l *loader) unreadable(err error) { l.report("", "", "cannot read the skills: %v", err) }

// search looks for skills in a folder that is inside none.
func (l *loader) search(dir string) {
	entries, err := fs.ReadDir(l.tree, dir)
	if err != nil {
		l.unreadable(err)
	}
	if slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == FileName && !e.IsDir() }) {
		l.load(dir)
		return
	}
	for _, entry := range entries {
		if name := path.Join(dir, entry.Name()); entry.IsDir() {
			l.search(name)
		} else if strings.EqualFold(entry.Name(), FileName) {
			l.report(name, "rename it "+FileName, "a skill's file must be named in just this letter case: %s", FileName)
		}
	}
}

func (l *loader) load(dir string) {
	main, name := path.Join(dir, FileName), path.Base(dir)
	if dir == "." {
		l.report(main, "move it to one of the skill's name, as in skills/triage/"+FileName, "it is in no folder")
		return
	}
	if other := l.byName[name]; other != nil {
		l.report(main, "give one another name", "there is already a skill named %q, in %s", name, other.Dir)
		return
	}
	s := &Skill{Dir: dir}
	l.byName[name] = s
	if l.list(s) {
		for _, file := range s.Files {
			l.read(file)
		}
		l.found = append(l.found, s)
	}
}

// list finds a skill's files without reading any, and reports whether they are
// within the limits.
func (l *loader) list(s *Skill) bool {
	var size int64
	err := fs.WalkDir(l.tree, s.Dir, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		uri := "skill://" + url.PathEscape(path.Base(s.Dir))
		for segment := range strings.SplitSeq(name[len(s.Dir)+1:], "/") {
			uri += "/" + url.PathEscape(segment)
		}
		size, s.Files = size+info.Size(), append(s.Files, &File{Path: name, URI: uri})
		return nil
	})
	const remedy = "split it, or serve the bulk as resources: hosts may refuse a larger skill"
	switch main := path.Join(s.Dir, FileName); {
	case err != nil:
		l.unreadable(err)
	case !slices.ContainsFunc(s.Files, func(f *File) bool { return f.Path == main }):
		l.report(main, "put the file itself there", "it is a link or a device")
	case len(s.Files) > MaxFiles:
		l.report(main, remedy, "the skill has %d files, over the limit of %d", len(s.Files), MaxFiles)
	case size > MaxBytes:
		l.report(main, remedy, "the skill has %d bytes, over the limit of %d MiB", size, MaxBytes>>20)
	default:
		return true
	}
	return false
}

func (l *loader) read(file *File) {
	data, err := fs.ReadFile(l.tree, file.Path)
	if err != nil {
		l.unreadable(err)
		return
	}
	// Not every host finds front matter behind a byte-order mark. Other files than
	// Markdown may need their marks and line ends.
	if file.Content = string(data); file.IsText() && file.MIMEType() == markdown {
		file.Content = normalize(file.Content)
	}
	if path.Base(file.Path) != FileName {
		return
	}
	for _, fault := range file.readFrontMatter() {
		fault.Path = file.Path
		l.faults = append(l.faults, fault)
	}
}

func (f *File) readFrontMatter() []*Fault {
	if !f.IsText() {
		return []*Fault{{Message: "it is not UTF-8 text", Remedy: "save it as UTF-8"}}
	}
	source, fault := cutFrontMatter(f.Content)
	if fault != nil {
		return []*Fault{fault}
	}
	front, fault := parseFrontMatter(source)
	if fault != nil {
		return []*Fault{fault}
	}
	f.FrontMatter = front.json
	return front.check(path.Base(path.Dir(f.Path)))
}

// IsText reports whether the file can travel as text, byte for byte.
func (f *File) IsText() bool {
	return utf8.ValidString(f.Content) && !strings.Contains(f.Content, "\x00")
}

const markdown = "text/markdown"

// mimeTypes stands in for package mime, whose answers differ from machine to machine.
var mimeTypes = map[string]string{
	".md": markdown, ".csv": "text/csv", ".html": "text/html", ".css": "text/css", ".js": "text/javascript",
	".py": "text/x-python", ".sh": "text/x-shellscript", ".json": "application/json", ".xml": "application/xml",
	".yaml": "application/yaml", ".yml": "application/yaml", ".pdf": "application/pdf", ".zip": "application/zip",
	".png": "image/png", ".jpg": "image/jpeg", ".jpeg": "image/jpeg", ".gif": "image/gif", ".webp": "image/webp", ".svg": "image/svg+xml",
}

// MIMEType returns the file's media type.
func (f *File) MIMEType() string {
	fallback := "application/octet-stream"
	if f.IsText() {
		fallback = "text/plain"
	}
	return cmp.Or(mimeTypes[strings.ToLower(path.Ext(f.Path))], fallback)
}
