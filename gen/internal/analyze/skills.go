package analyze

import (
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/mcpgen/mcpgen/gen/internal/diag"
	"github.com/mcpgen/mcpgen/gen/internal/embedded"
	"github.com/mcpgen/mcpgen/gen/internal/model"
	"github.com/mcpgen/mcpgen/gen/internal/source"
	"github.com/mcpgen/mcpgen/internal/skills"
	"github.com/mcpgen/mcpgen/internal/uritmpl"
)

// skills reads a //mcp:skills, and checks its files as the server will when it starts.
func (a *analyzer) skills(m mark) {
	set := &model.SkillSet{Var: m.obj.Name(), Toolset: a.toolset(m.Options), Scopes: a.scopes(m.Options)}
	a.out.SkillSets = append(a.out.SkillSets, set)
	patterns := embedded.Patterns(a.Decl(m.obj).Doc)
	if types.TypeString(types.Unalias(m.obj.Type()), nil) != "embed.FS" {
		a.Errorf(m.Pos, "%s is not an embed.FS", set.Var).Hint("declare it as one, under //go:embed; for other files, call mcpskills.Add")
		return
	}
	if patterns == nil {
		a.Errorf(m.Pos, "%s has no //go:embed, and so no files", set.Var).Hint("add a line such as //go:embed all:skills")
		return
	}

	files := embedded.Open(a.pkg.Dir, patterns)
	found, faults := skills.Load(files)
	set.Skills = found
	for _, skill := range found {
		a.claim("skill", path.Base(skill.Dir), path.Base(skill.Dir), m.Pos)
		a.warnNotEmbedded(m, files, skill)
		faults = append(faults, skill.BrokenLinks()...)
	}
	for _, fault := range faults {
		var d *diag.Diagnostic
		if fault.Path == "" {
			d = a.Errorf(m.Pos, "%s", fault.Message)
		} else {
			d = a.At(a.inFile(fault.Path, fault.Line), fault.Message)
		}
		d.Remedy, d.Warning = fault.Remedy, fault.Warning
	}
}

// inFile returns the start of a line of a file below the package's folder.
func (a *analyzer) inFile(name string, line int) token.Position {
	return token.Position{Filename: filepath.Join(a.pkg.Dir, filepath.FromSlash(name)), Line: max(line, 1), Column: 1}
}

// warnNotEmbedded reports the first file in a skill's folder that will not be served,
// other than those that editors and interpreters leave.
func (a *analyzer) warnNotEmbedded(m mark, files *embedded.FS, skill *skills.Skill) {
	_ = fs.WalkDir(os.DirFS(a.pkg.Dir), skill.Dir, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case strings.HasPrefix(entry.Name(), ".") || entry.Name() == "__pycache__":
			if entry.IsDir() {
				return fs.SkipDir
			}
		case !entry.IsDir() && !files.Holds(name):
			a.Warnf(m.Pos, "%q is in a skill's folder, but is not embedded", name).
				Hint("write //go:embed all:%s; even that leaves out links, and folders that have a go.mod", skill.Dir)
			return fs.SkipAll
		}
		return nil
	})
}

// checkSkillURIs reports each resource at the URI of a skill's file on the same server.
func (p *program) checkSkillURIs(pkgs []*source.Package, models map[*source.Package]*model.Package) {
	files := map[string]string{}
	for _, pkg := range pkgs {
		if m := models[pkg]; m != nil {
			for _, set := range m.SkillSets {
				for _, file := range set.Files() {
					files[uritmpl.Normalize(file.URI)] = file.Path
				}
			}
		}
	}
	for _, pkg := range pkgs {
		for _, c := range p.claims[pkg] {
			if c.kind == "resource URI" && files[uritmpl.Normalize(c.name)] != "" {
				p.Errorf(c.pos, "uri %q is already served, from %s", c.name, files[uritmpl.Normalize(c.name)]).Hint("give each its own")
			}
		}
	}
}
