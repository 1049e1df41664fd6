package model

import "github.com/mcpgen/mcpgen/internal/skills"

// SkillsPath is the import path of the package that serves skills.
const SkillsPath = "github.com/mcpgen/mcpgen/runtime/mcpskills"

// A SkillSet is an embed.FS under //mcp:skills.
type SkillSet struct {
	Var     string // Go name
	Toolset string
	Scopes  []string
	// Skills are as they are on disk now. Generated code holds nothing of them.
	Skills []*skills.Skill
}

// Files returns those of all its skills.
func (s *SkillSet) Files() (all []*skills.File) {
	for _, skill := range s.Skills {
		all = append(all, skill.Files...)
	}
	return all
}
