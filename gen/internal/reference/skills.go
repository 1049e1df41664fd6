package reference

import (
	"net/url"
	"slices"

	"github.com/mcpgen/mcpgen/gen/internal/manifest"
)

func skillSection(s *manifest.Skill, tables *budget) section {
	var files []string
	for _, f := range s.Files {
		name, err := url.PathUnescape(f.Path)
		if err != nil {
			name = f.Path
		}
		files = append(files, name)
	}
	license, _ := s.FrontMatter.Get("license").Text()
	needs, _ := s.FrontMatter.Get("compatibility").Text()
	facts := slices.Concat(labelled("Files", files...), labelled("License", license), labelled("Compatibility", needs))
	if s.Files == nil {
		facts = append(facts, "Its files are made on demand.")
	}
	return newSection(s.Feature, facts, tables)
}
