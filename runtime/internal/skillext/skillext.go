// Package skillext serves the Skills extension. It keeps nothing itself: a skill's
// files are resources that carry their digests as attachments, and each answer is
// made from those that the request is offered. So filters, scopes, mounts and
// removals apply to skills as they do to any resource.
package skillext

import (
	"maps"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// The extension's name, and its methods.
const (
	Name = "io.modelcontextprotocol/skills"

	ListMethod      = "skills/list"
	GetMethod       = "skills/get"
	DirectoryMethod = "resources/directory/read"
)

const mainFile = "/SKILL.md"

// Add gives a server the extension, unless it has it.
func Add(s *mcp.Server) error {
	return s.AddExtension(mcp.Extension{
		Name: Name, Settings: mcpjson.Raw(`{"directoryRead":true}`), Shared: true,
		Methods: map[string]mcp.Handler{ListMethod: list, GetMethod: get, DirectoryMethod: readDirectory},
	})
}

// Attach marks a resource, whose Size is set, as a file of each skill above it. With
// front matter it is a skill's SKILL.md, and if that has no digest the skill is dynamic.
func Attach(r *mcp.Resource, digest string, frontMatter mcpjson.Raw) {
	var b wire.Builder
	b.Object("")
	b.Optional("digest", digest)
	if frontMatter != nil {
		b.Raw("frontmatter", frontMatter)
	}
	b.End()
	r.Attachments = maps.Clone(r.Attachments)
	if r.Attachments == nil {
		r.Attachments = map[string]mcpjson.Raw{}
	}
	r.Attachments[Name] = b.B
}

// files holds the files of skills, in order of URI.
type files []mcp.Resource

func filesIn(offered *mcp.ResourceList) files {
	all := slices.DeleteFunc(offered.Resources, func(r mcp.Resource) bool { return r.Attachments[Name] == nil })
	slices.SortFunc(all, func(a, b mcp.Resource) int { return strings.Compare(a.URI, b.URI) })
	return all
}

// below returns the files at any depth of a directory.
func (all files) below(directory string) files {
	from := func(uri string) int {
		i, _ := slices.BinarySearchFunc(all, uri, func(r mcp.Resource, uri string) int { return strings.Compare(r.URI, uri) })
		return i
	}
	return all[from(directory+"/"):from(directory+string('/'+1))]
}

func frontMatter(r *mcp.Resource) mcpjson.Raw { return r.Attachments[Name].Get("frontmatter") }
func digest(r *mcp.Resource) mcpjson.Raw      { return r.Attachments[Name].Get("digest") }

// writeEntry writes the entry of the skill whose SKILL.md is main.
func (all files) writeEntry(b *wire.Builder, key string, main *mcp.Resource) {
	b.Object(key)
	defer b.End()
	b.String("uri", main.URI)
	b.Raw("frontmatter", frontMatter(main))
	if digest(main) == nil {
		b.String("resources", "dynamic")
		return
	}
	b.Array("resources")
	for _, file := range all.below(strings.TrimSuffix(main.URI, mainFile)) {
		if sum := digest(&file); sum != nil {
			b.Object("")
			b.String("uri", file.URI)
			b.Raw("digest", sum)
			b.Int("size", file.Size)
			b.End()
		}
	}
	b.EndArray()
}
