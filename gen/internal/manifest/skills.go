package manifest

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/mcpgen/mcpgen/gen/internal/listing"
	"github.com/mcpgen/mcpgen/gen/internal/model"
	"github.com/mcpgen/mcpgen/internal/skills"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
	"github.com/mcpgen/mcpgen/runtime/mcpskills"
)

// A Skill is an entry of the Skills extension. Its Feature has the URI, toolset and
// scopes of its SKILL.md, and the name and description of its front matter.
type Skill struct {
	*Feature
	FrontMatter mcpjson.Raw
	Files       []SkillFile // nil if the server makes them on demand
}

// A SkillFile is one of a skill's files.
type SkillFile struct {
	URI    string `json:"uri"`
	Digest string `json:"digest"`
	Size   int64  `json:"size"`
	// Path leads from the skill's folder, and is escaped as the URI is.
	Path string `json:"-"`
	// Resource is nil if resources/list does not have it.
	Resource *Feature `json:"-"`
}

func (b *builder) skills(set *model.SkillSet) error {
	options, files := listing.Skills(set), fstest.MapFS{}
	for _, file := range set.Files() {
		files[file.Path] = &fstest.MapFile{Data: []byte(file.Content)}
		record(b.Unlisted.Resources, file.URI, Unlisted{Toolset: options.Toolset, Scopes: options.Scopes, Blob: !file.IsText()})
	}
	options.Scopes = nil
	return mcpskills.Add(b.server, files, options)
}

// listSkills records the server's entries. Without skills it lacks the method, and
// so gives no result.
func (b *builder) listSkills(ctx context.Context) error {
	for cursor := mcpjson.Raw("null"); cursor != nil; {
		answer, err := b.server.Handle(ctx, fmt.Appendf(nil, `{"jsonrpc":"2.0","id":1,"method":"skills/list","params":{"cursor":%s}}`, cursor))
		if err != nil {
			return err
		}
		result := mcpjson.Raw(answer).Get("result")
		b.Skills, cursor = slices.AppendSeq(b.Skills, result.Get("skills").Elements()), result.Get("nextCursor")
	}
	return nil
}

// openSkills reads the file's skills, and moves their files out of the resources.
func (m *Manifest) openSkills() error {
	resources, seen, inSkill := map[string]*Feature{}, map[string]bool{}, map[string]bool{}
	for _, r := range m.Resources {
		resources[r.URI] = r
	}
	for i, entry := range m.file.Skills {
		s := &Skill{Feature: new(Feature), FrontMatter: entry.Get("frontmatter")}
		s.URI, _ = entry.Get("uri").Text()
		s.Name, _ = s.FrontMatter.Get("name").Text()
		s.Description, _ = s.FrontMatter.Get("description").Text()
		s.Toolset, s.Scopes = m.file.Unlisted.Resources[s.URI].Toolset, m.file.Unlisted.Resources[s.URI].Scopes
		switch {
		case s.URI == "":
			return fmt.Errorf(`skills[%d] has no "uri"`, i)
		case seen[s.URI]:
			return fmt.Errorf("skills has %q twice", s.URI)
		}
		if files := entry.Get("resources"); files.Kind() == mcpjson.Array {
			if err := decode(files, &s.Files); err != nil {
				return fmt.Errorf("skills: %q: %w", s.URI, err)
			}
		}
		for j := range s.Files {
			f := &s.Files[j]
			f.Path, f.Resource = strings.TrimPrefix(f.URI, strings.TrimSuffix(s.URI, skills.FileName)), resources[f.URI]
			inSkill[f.URI] = true
		}
		seen[s.URI], m.Skills = true, append(m.Skills, s)
	}
	m.Resources = slices.DeleteFunc(m.Resources, func(r *Feature) bool { return inSkill[r.URI] })
	return nil
}
