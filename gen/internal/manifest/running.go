package manifest

import (
	"context"
	"fmt"
	"slices"

	"github.com/mcpgen/mcpgen/internal/uritmpl"
	"github.com/mcpgen/mcpgen/runtime/mcpclient"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// Fetch returns the manifest of a running server, whose lists it keeps as they
// were sent. What is malformed in them is in the manifest's Warnings.
func Fetch(ctx context.Context, c *mcpclient.Client) (*Manifest, error) {
	about := c.Server()
	f := file{Version: Version, Running: true, Server: Server{about.Name, about.Version, about.Title, about.Icons, about.Instructions}}
	var warnings []string
	for _, l := range f.lists() {
		skipped, err := l.fetch(ctx, c, func(entry mcpjson.Raw) error { return decode(entry, new(Listed)) })
		if err != nil {
			return nil, err
		}
		warnings = append(warnings, skipped...)
	}
	if about.Capabilities["extensions"].Get("io.modelcontextprotocol/skills") != nil {
		l := list{method: "skills/list", key: "skills", id: "uri", entries: &f.Skills}
		skipped, err := l.fetch(ctx, c, func(entry mcpjson.Raw) error {
			return (&Manifest{file: file{Skills: []mcpjson.Raw{entry}}}).openSkills()
		})
		if err != nil {
			return nil, err
		}
		warnings = append(warnings, skipped...)
	}
	f.dropInstances()
	m, err := f.open()
	if err != nil {
		return nil, err
	}
	m.Warnings = append(warnings, m.Warnings...)
	return m, nil
}

// fetch fills in the list. It returns a warning for each entry that it leaves out.
func (l list) fetch(ctx context.Context, c *mcpclient.Client, check func(entry mcpjson.Raw) error) (warnings []string, err error) {
	seen := map[string]bool{}
	*l.entries = []mcpjson.Raw{}
	for entry, err := range mcpclient.List(ctx, c, l.method, l.key, func(entry mcpjson.Raw) (mcpjson.Raw, error) { return entry, nil }) {
		if err != nil {
			return nil, fmt.Errorf("%s: %w", l.method, err)
		}
		id, _ := entry.Get(l.id).Text()
		switch err := check(entry); {
		case id == "":
			warnings = append(warnings, fmt.Sprintf("%s: an entry with no %q is left out", l.key, l.id))
		case seen[id]:
			warnings = append(warnings, fmt.Sprintf("%s: a second %q is left out", l.key, id))
		case err != nil:
			warnings = append(warnings, fmt.Sprintf("%s: %q is left out: %v", l.key, id, err))
		default:
			seen[id], *l.entries = true, append(*l.entries, entry)
		}
	}
	return warnings, nil
}

// dropInstances removes the resources that a template covers. They are data,
// such as one for each file, which comes and goes while the server stays the same.
func (f *file) dropInstances() {
	var templates []*uritmpl.Template
	for _, entry := range f.Templates {
		text, _ := entry.Get("uriTemplate").Text()
		if t, err := uritmpl.Parse(text); err == nil {
			templates = append(templates, t)
		}
	}
	f.Resources = slices.DeleteFunc(slices.Clone(f.Resources), func(entry mcpjson.Raw) bool {
		uri, _ := entry.Get("uri").Text()
		uri = uritmpl.Normalize(uri)
		return slices.ContainsFunc(templates, func(t *uritmpl.Template) bool { return t.Match(uri) != nil })
	})
}

// Comparable returns two manifests with only what both could know. If one is of a
// running server, that is what the lists show.
func Comparable(a, b *Manifest) (*Manifest, *Manifest) {
	if a.file.Running == b.file.Running {
		return a, b
	}
	return a.asListed(), b.asListed()
}

func (m *Manifest) asListed() *Manifest {
	f := m.file
	f.Running, f.Config, f.Unlisted = true, nil, file{}.Unlisted
	f.dropInstances()
	listed, _ := f.open() // it is part of a file that has been opened
	for _, tool := range listed.Tools {
		tool.Task = "" // which not every revision lists
	}
	return listed
}
