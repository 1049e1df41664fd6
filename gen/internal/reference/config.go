package reference

import (
	"github.com/mcpgen/mcpgen/gen/internal/manifest"
	"github.com/mcpgen/mcpgen/gen/internal/schema"
)

// A settingRow is a setting, whose Path is its flag, or a part of one that is JSON.
type settingRow struct {
	row
	Variable string
}

func (b *budget) settings(c *manifest.Config) (rows []settingRow) {
	if c == nil {
		return nil
	}
	all := schema.Body(c.Settings)
	required := schema.Required(all)
	for name, property := range schema.Properties(all) {
		t := &table{first: map[*schema.Schema]*manifest.Path{}, budget: b}
		t.add((*manifest.Path)(nil).Member(name), property, "", "")
		for i, r := range t.rows {
			s := settingRow{row: r}
			if i == 0 {
				s.Path, s.Variable = cellCode("--"+name), cellCode(c.Variable(name))
				if c.IsSecret(name) {
					s.Path, s.Variable = "none: a secret", s.Variable+" or "+cellCode(c.Variable(name)+"_FILE")
				}
				if required[name] {
					s.Required = "yes"
				}
			}
			rows = append(rows, s)
		}
	}
	return rows
}
