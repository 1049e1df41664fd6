package mcpagent

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/internal/skills"
	"github.com/mcpgen/mcpgen/runtime/internal/skillext"
	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
	"github.com/mcpgen/mcpgen/runtime/mcpskills/skillclient"
)

const (
	// maxSkills limits the skills that are kept of one server's list.
	maxSkills = 1000
	// maxSkillListBytes limits what the system message says of one server's skills.
	maxSkillListBytes = 32 << 10
)

// A serverSkills is what is known of the skills of a server that has the extension.
// The model reaches them through one more tool of that server, the loader, so a
// skill is never taken for another server's, and [Options.Tools] applies.
type serverSkills struct {
	listed []*skillclient.Skill
	// loaded holds the entry that each skill was loaded by, by URI. Its other files
	// are verified against that, whatever the server lists later.
	loaded map[string]*skillclient.Skill
	loader string // the tool's name
}

func loaderTool(name string) mcp.Tool {
	return mcp.Tool{
		Name: name, Hints: mcp.ToolHints{ReadOnly: true},
		Description: "Loads the instructions of one of a server's skills or, after that, reads another of its files.",
		InputSchema: mcpjson.Raw(`{"type":"object","required":["skill"],"properties":{` +
			`"skill":{"type":"string","description":"The skill's name, or the URI of its SKILL.md."},` +
			`"file":{"type":"string","description":"A path in the skill's folder. Leave it out to load the instructions."}}}`),
	}
}

// listSkills asks afresh for each question, as lists change. It fetches no file.
func (a *Agent) listSkills(ctx context.Context) {
	for _, s := range a.opts.Servers {
		if s.Client.Server().Capabilities["extensions"].Get(skillext.Name) == nil {
			continue
		}
		known := a.tools.skills[s.Name]
		if known == nil {
			known = &serverSkills{loaded: map[string]*skillclient.Skill{}}
			a.tools.skills[s.Name] = known
		}
		if !a.hasLoadedFrom(s) {
			clear(known.loaded)
		}
		listed, _, err := collectAtMost(skillclient.List(ctx, s.Client), maxSkills)
		if err == nil {
			known.listed = listed
		} else if ctx.Err() == nil {
			a.warnOnce(fmt.Errorf("listing the skills of %s: %w", s.Name, err))
		}
	}
}

// hasLoadedFrom reports whether the conversation holds anything of a server's skills.
func (a *Agent) hasLoadedFrom(s Server) bool {
	name := a.tools.names[loaderKey(s)]
	for call := range callsIn(a.history.turns...) {
		if call.Name == name && !call.Failed {
			return true
		}
	}
	return false
}

// loaderKey has no digest, so that no tool of the server can take the loader's name.
func loaderKey(s Server) toolKey { return toolKey{s.Name, "skills"} }

func (k *serverSkills) isLoader(tool mcp.Tool) bool { return k != nil && tool.Name == k.loader }

// withLoader yields a server's tools and then, unless k is nil, the loader.
func (k *serverSkills) withLoader(tools iter.Seq2[mcp.Tool, error]) iter.Seq2[mcp.Tool, error] {
	if k == nil {
		return tools
	}
	return func(yield func(mcp.Tool, error) bool) {
		const wanted = "load_skill"
		taken := map[string]bool{}
		for tool, err := range tools {
			if strings.HasPrefix(tool.Name, wanted) {
				taken[tool.Name] = true
			}
			if !yield(tool, err) {
				return
			}
		}
		k.loader = wanted
		for n := 2; taken[k.loader]; n++ {
			k.loader = fmt.Sprint(wanted, "_", n)
		}
		yield(loaderTool(k.loader), nil)
	}
}

// describeSkills returns what follows the system message: the names and descriptions
// of the skills of each server whose loader is offered.
func (a *Agent) describeSkills() string {
	var b strings.Builder
	for _, s := range a.opts.Servers {
		known, loader := a.tools.skills[s.Name], a.tools.names[loaderKey(s)]
		if known == nil || len(known.listed) == 0 || !a.tools.has(loader) {
			continue
		}
		fmt.Fprintf(&b, "\n\nThe server %q offers these skills. When one fits the task, first load it with %s.", s.Name, loader)
		start := b.Len()
		for i, skill := range known.listed {
			line := fmt.Sprintf("\n- %q at %q: %q", skill.Name, skill.URI, head(skill.Description, 4<<10))
			if b.Len()-start+len(line) > maxSkillListBytes {
				a.warnOnce(fmt.Errorf("the model is told of only the first %d skills of %s, which fill %d KiB", i, s.Name, maxSkillListBytes>>10))
				break
			}
			b.WriteString(line)
		}
	}
	return b.String()
}

// covers reports whether a URI is in the folder of a listed skill. k may be nil.
func (k *serverSkills) covers(uri string) bool {
	return k != nil && slices.ContainsFunc(k.listed, func(s *skillclient.Skill) bool { return inSkill(uri, s) })
}

func inSkill(uri string, s *skillclient.Skill) bool {
	return strings.HasPrefix(uri, strings.TrimSuffix(s.URI, skills.FileName))
}

// find returns the URI of the skill that a model means, and its entry if it is listed.
func (k *serverSkills) find(given string) (string, *skillclient.Skill, error) {
	var uris []string
	var found *skillclient.Skill
	for _, s := range k.listed {
		if s.URI == given || s.Name == given {
			uris, found = append(uris, s.URI), s
		}
	}
	switch {
	case len(uris) > 1 && uris[0] != given:
		return "", nil, fmt.Errorf("several skills have that name; give one of the URIs %q", uris)
	case found != nil:
		return found.URI, found, nil
	case strings.HasSuffix(given, "/"+skills.FileName):
		return given, nil, nil
	case given == "":
		return "", nil, errors.New(`"skill" must be a skill's name or URI`)
	}
	return "", nil, fmt.Errorf("this server lists no skill %q; if you know the URI of its SKILL.md, give that", clip(given, 200))
}
