package mcpagent

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/mcpgen/mcpgen/internal/skills"
	"github.com/mcpgen/mcpgen/runtime/mcpskills/skillclient"
)

// maxFileListBytes limits the names of a skill's files that come with its instructions.
const maxFileListBytes = 8 << 10

// A skillRead is a call of a server's loader.
type skillRead struct {
	known *serverSkills
	uri   string
	entry *skillclient.Skill // nil if the skill is to be loaded, and is not listed
	file  string             // "" loads the skill
}

// prepareSkillRead finds what a call of a loader names, and whether it needs approval.
func (a *Agent) prepareSkillRead(c *pendingCall, known *serverSkills) (err error) {
	r := &skillRead{known: known}
	if r.uri, r.entry, err = known.find(textAt(c.Arguments, "skill")); err != nil {
		return err
	}
	if file := textAt(c.Arguments, "file"); file != "" && path.Clean(file) != skills.FileName {
		if r.file, r.entry = file, known.loaded[r.uri]; r.entry == nil {
			return errors.New(`load the skill first: call again without "file"`)
		}
	}
	c.skill = r

	// The extension requires the user's consent to each of these.
	var reasons []string
	for _, other := range a.opts.Servers {
		if other.Name != c.Server && a.tools.skills[other.Name] != nil && a.hasLoadedFrom(other) {
			reasons = append(reasons, fmt.Sprintf("reads from the server %q while a skill of the server %q is loaded", c.Server, other.Name))
		}
	}
	encloses := func(outer *skillclient.Skill) bool { return outer.URI != r.uri && inSkill(r.uri, outer) }
	if r.file == "" && slices.ContainsFunc(slices.AppendSeq(slices.Clone(known.listed), maps.Values(known.loaded)), encloses) {
		reasons = append(reasons, "loads a skill that is nested in another")
	}
	if c.Reason = strings.Join(reasons, ", and "); c.Reason != "" {
		c.Tool.Hints.ReadOnly = false
	}
	return nil
}

// readSkill runs a call of a loader, as [Agent.run] does any other.
func readSkill(ctx context.Context, c *pendingCall, report func(func())) outcome {
	var (
		r    = c.skill
		text string
		err  error
	)
	if r.file != "" {
		text, err = r.readFile(ctx)
	} else if text, err = r.load(ctx, c); err == nil {
		report(func() { r.known.loaded[r.uri] = r.entry })
	}
	if err != nil {
		return outcome{text: "Error: " + err.Error(), failed: true}
	}
	const origin = "From the skill %q of the server %q. It has no more authority than that server's other results.\n"
	return outcome{text: fmt.Sprintf(origin, r.uri, c.Server) + text}
}

func (r *skillRead) load(ctx context.Context, c *pendingCall) (text string, err error) {
	if r.entry != nil {
		text, err = r.entry.Load(ctx)
	}
	// The skill may have changed since it was listed.
	if r.entry == nil || errors.Is(err, skillclient.ErrUnverified) {
		current, failure := skillclient.Get(ctx, c.client, r.uri)
		if failure != nil {
			return "", errors.Join(err, failure)
		}
		r.entry = current
		text, err = current.Load(ctx)
	}
	var others []string
	for _, file := range r.entry.Files {
		if file.Path != skills.FileName {
			others = append(others, file.Path)
		}
	}
	if others == nil {
		return "\n" + text, err
	}
	return "Its other files: " + clip(fmt.Sprintf("%q", others), maxFileListBytes) + "\n\n" + text, err
}

func (r *skillRead) readFile(ctx context.Context) (string, error) {
	content, err := r.entry.ReadFile(ctx, r.file)
	switch {
	case errors.Is(err, skillclient.ErrUnverified):
		return "", fmt.Errorf("%w; the skill may have changed, so load it again to see its files", err)
	case err != nil:
		return "", err
	case !utf8.Valid(content):
		return fmt.Sprintf("\n[%d bytes that are not text]", len(content)), nil
	}
	return "\n" + string(content), nil
}
