package skillclient

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/internal/skills"
	"github.com/mcpgen/mcpgen/runtime/internal/wire"
)

// ErrUnverified means that a file is not what its skill's entry says, or is not in
// the entry. The skill may have changed since: [Get] returns the current entry, which
// needs any approval again.
var ErrUnverified = errors.New("it does not match the skill's entry")

// Load returns the skill's instructions, which are the whole of its SKILL.md. It is
// [Skill.ReadFile] for that file.
func (s *Skill) Load(ctx context.Context) (string, error) {
	content, err := s.ReadFile(ctx, skills.FileName)
	return string(content), err
}

// ReadFile fetches one file, named as the skill's instructions would name it, such as
// "references/forms.md". It verifies the size and the digest, and for SKILL.md the
// front matter. If one differs, or the entry does not list the file, it returns
// nothing but an error that is [ErrUnverified]. It keeps no copy.
func (s *Skill) ReadFile(ctx context.Context, name string) ([]byte, error) {
	content, err := s.read(ctx, path.Clean(name))
	if err != nil {
		return nil, fmt.Errorf("reading %s of the skill %s: %w", wire.Quote(name), wire.Quote(s.Name), err)
	}
	return content, nil
}

func (s *Skill) read(ctx context.Context, name string) ([]byte, error) {
	file, ok := s.find(name)
	if !ok {
		return nil, fmt.Errorf("%w, which has no such file", ErrUnverified)
	}
	result, err := s.client.ReadResource(ctx, file.URI, nil)
	if err != nil {
		return nil, err
	}
	if len(result.Contents) != 1 {
		return nil, fmt.Errorf("%w: the server sent %d contents for one file", ErrUnverified, len(result.Contents))
	}
	content := result.Contents[0].Blob
	if content == nil {
		content = []byte(result.Contents[0].Text)
	}
	switch dynamic := s.Files == nil; {
	case dynamic && len(content) > skills.MaxBytes:
		return nil, fmt.Errorf("it is over the limit of %s", wire.Size(skills.MaxBytes))
	case !dynamic && int64(len(content)) != file.Size:
		return nil, fmt.Errorf("%w: it has %d bytes, not %d", ErrUnverified, len(content), file.Size)
	case !dynamic && skills.Digest(content) != file.Digest:
		return nil, fmt.Errorf("%w: its digest differs", ErrUnverified)
	case name == skills.FileName:
		return content, s.verifyFrontMatter(string(content))
	}
	return content, nil
}

// isFilePath reports whether a path stays below a folder, on any system.
func isFilePath(name string) bool {
	return fs.ValidPath(name) && name != "." && !strings.Contains(name, `\`)
}

// find returns the entry of a file. A dynamic skill may have any that is in its folder.
func (s *Skill) find(name string) (File, bool) {
	if s.Files == nil {
		return File{URI: s.root() + (&url.URL{Path: name}).EscapedPath()}, isFilePath(name)
	}
	i := slices.IndexFunc(s.Files, func(f File) bool { return f.Path == name })
	if i < 0 {
		return File{}, false
	}
	return s.Files[i], true
}

func (s *Skill) verifyFrontMatter(content string) error {
	readings, err := skills.FrontMatter(content)
	if err != nil {
		return fmt.Errorf("%w: %w", ErrUnverified, err)
	}
	var listed any
	if err := json.Unmarshal(s.FrontMatter, &listed); err != nil {
		return fmt.Errorf("%w: %w", ErrUnverified, err)
	}
	for _, reading := range readings {
		var found any
		if json.Unmarshal(reading, &found) == nil && reflect.DeepEqual(found, listed) {
			return nil
		}
	}
	return fmt.Errorf("%w: its front matter differs", ErrUnverified)
}
