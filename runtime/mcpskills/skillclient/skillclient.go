// Package skillclient lists and reads the skills of any MCP server, and verifies what
// it reads as the Skills extension requires. It fetches no file until asked for it.
//
// What passes is what the server listed, which does not make it safe: a skill is text
// that the server wrote. Tell the model which server it is from, and grant it nothing
// for its front matter, such as allowed-tools.
package skillclient

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"net/url"
	"path"
	"regexp"
	"strings"

	"github.com/mcpgen/mcpgen/internal/skills"
	"github.com/mcpgen/mcpgen/runtime/internal/skillext"
	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcpclient"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// A Skill is a server's entry for one skill, as it was when [List] or [Get] returned
// it. It reads only from that server. Do not modify it; it is then safe for concurrent use.
type Skill struct {
	// URI is that of its SKILL.md, and identifies it within its server.
	URI string `json:"uri"`
	// Name and Description are from the front matter. Names need not be unique.
	Name        string `json:"name"`
	Description string `json:"description"`
	// FrontMatter is a JSON object of all the fields that its author wrote.
	FrontMatter mcpjson.Raw `json:"frontmatter"`
	// Files lists all its files, SKILL.md too. It is nil if the skill is dynamic: the
	// server makes its files on demand, so only the front matter can be verified.
	Files []File `json:"files"`

	client *mcpclient.Client
}

// A File is what a skill's entry says of one of its files.
type File struct {
	// Path leads from the skill's folder, as in "references/forms.md".
	Path   string `json:"path"`
	URI    string `json:"uri"`
	Digest string `json:"digest"` // "sha256:" and 64 hexadecimal digits
	Size   int64  `json:"size"`
}

// List lists a server's skills, fetching pages as they are needed. An error is the
// last item. It is empty, and sends nothing, if the server does not declare the
// extension. A malformed entry is skipped and reported to [mcpclient.Options.Warn].
// A server may have more skills than it lists: see [Get].
func List(ctx context.Context, c *mcpclient.Client) iter.Seq2[*Skill, error] {
	if !declared(c) {
		return func(func(*Skill, error) bool) {}
	}
	return mcpclient.List(ctx, c, skillext.ListMethod, "skills", func(entry mcpjson.Raw) (*Skill, error) { return parse(c, entry) })
}

// Get returns the current entry of the skill whose SKILL.md is at uri, listed or not.
// If there is none, the error is an [*mcp.Error] with [mcp.CodeInvalidParams]. It
// fails without sending anything if the server does not declare the extension.
func Get(ctx context.Context, c *mcpclient.Client, uri string) (*Skill, error) {
	if !declared(c) {
		return nil, errors.New("the server offers no skills")
	}
	result, err := c.Do(ctx, skillext.GetMethod, map[string]string{"uri": uri}, nil)
	if err != nil {
		return nil, err
	}
	s, err := parse(c, result.Get("skill"))
	if err == nil && unescape(s.URI) != unescape(uri) {
		err = fmt.Errorf("it is about %s", wire.Quote(s.URI))
	}
	if err != nil {
		return nil, fmt.Errorf("the server's answer to %s is malformed: %w", skillext.GetMethod, err)
	}
	return s, nil
}

func declared(c *mcpclient.Client) bool {
	return c.Server().Capabilities["extensions"].Get(skillext.Name).Kind() == mcpjson.Object
}

// unescape returns the text of a part of a URI. Some servers do not escape theirs.
func unescape(part string) string {
	if text, err := url.PathUnescape(part); err == nil {
		return text
	}
	return part
}

// root returns what the URIs of all the skill's files begin with.
func (s *Skill) root() string { return strings.TrimSuffix(s.URI, skills.FileName) }

func parse(c *mcpclient.Client, entry mcpjson.Raw) (*Skill, error) {
	s := &Skill{FrontMatter: entry.Get("frontmatter"), client: c}
	s.URI, _ = entry.Get("uri").Text()
	s.Name, _ = s.FrontMatter.Get("name").Text()
	s.Description, _ = s.FrontMatter.Get("description").Text()
	var err error
	switch files := entry.Get("resources"); {
	case s.Name == "" || s.Description == "":
		err = errors.New("its front matter lacks a name or a description")
	case !strings.HasSuffix(s.URI, "/"+skills.FileName) || unescape(path.Base(s.root())) != s.Name:
		err = fmt.Errorf("its URI does not end in %s", wire.Quote(s.Name+"/"+skills.FileName))
	case files.Kind() == mcpjson.Array:
		err = s.parseFiles(files)
	case wire.Text(files) != "dynamic":
		err = errors.New(`its "resources" is neither a list nor "dynamic"`)
	}
	if err != nil {
		return nil, fmt.Errorf("the skill %s: %w", wire.Quote(s.URI), err)
	}
	return s, nil
}

var digestForm = regexp.MustCompile(`^sha256:[0-9a-f]{64}$`)

func (s *Skill) parseFiles(list mcpjson.Raw) error {
	seen, room := map[string]bool{}, int64(skills.MaxBytes)
	for entry := range list.Elements() {
		f := File{URI: wire.Text(entry.Get("uri")), Digest: wire.Text(entry.Get("digest"))}
		size, sized := entry.Get("size").Int()
		rest, inside := strings.CutPrefix(f.URI, s.root())
		f.Path, f.Size = unescape(rest), size
		switch {
		case !inside || !isFilePath(f.Path):
			return fmt.Errorf("the file %s is outside its folder", wire.Quote(f.URI))
		case seen[f.Path]:
			return fmt.Errorf("it lists %s twice", wire.Quote(f.URI))
		case !sized || size < 0 || !digestForm.MatchString(f.Digest):
			return fmt.Errorf("the file %s lacks a size or a SHA-256 digest", wire.Quote(f.URI))
		case len(s.Files) == skills.MaxFiles || size > room:
			return fmt.Errorf("it is over the limit of %d files or %s", skills.MaxFiles, wire.Size(skills.MaxBytes))
		}
		seen[f.Path], room, s.Files = true, room-size, append(s.Files, f)
	}
	if !seen[skills.FileName] {
		return errors.New("it does not list its " + skills.FileName)
	}
	return nil
}
