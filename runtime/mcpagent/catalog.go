package mcpagent

import (
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/internal/uritmpl"
	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpclient"
)

const (
	// maxCompletions limits the requests spent on the instances of one template.
	maxCompletions = 50
	// maxSuggestions is the most values that the protocol lets one of them return.
	maxSuggestions = 100
	// maxURIBytes limits a template, and a URI that is made from one.
	maxURIBytes = 8 << 10
	// maxInstanceName limits the name of such an instance.
	maxInstanceName = 1 << 10
)

// A candidate is a resource, or a template, and the server that has it.
type candidate struct {
	mcp.Resource
	server *Server
}

// A catalog is what there is to choose from.
type catalog struct {
	resources, templates []candidate
}

// listResources asks afresh for each question, as lists change.
func (a *Agent) listResources(ctx context.Context) (*catalog, error) {
	c := new(catalog)
	for i := range a.opts.Servers {
		s := &a.opts.Servers[i]
		if err := c.add(ctx, s, a.tools.skills[s.Name], a.opts.Resources.MaxCandidates); ctx.Err() != nil {
			return nil, ctx.Err()
		} else if err != nil {
			a.warnOnce(fmt.Errorf("listing the resources of %s: %w", s.Name, err))
		}
	}
	return c, nil
}

// add leaves out the files of skills, which are read only on demand, and verified.
func (c *catalog) add(ctx context.Context, s *Server, skills *serverSkills, limit int) error {
	// A server that fails to list its templates may still have resources.
	templates, _, templatesErr := collectAtMost(s.Client.ResourceTemplates(ctx), limit)
	templates = slices.DeleteFunc(templates, func(t mcp.Resource) bool { return len(t.URI) > maxURIBytes || isView(t) })
	for _, t := range templates {
		c.templates = append(c.templates, candidate{t, s})
	}

	seen := map[string]bool{}
	keep := func(r mcp.Resource) error {
		if uri := uritmpl.Normalize(r.URI); !seen[uri] && !isView(r) && !skills.covers(r.URI) {
			if len(c.resources) == limit {
				return fmt.Errorf("only the first %d are candidates (MaxCandidates)", limit)
			}
			seen[uri] = true
			c.resources = append(c.resources, candidate{r, s})
		}
		return nil
	}
	for r, err := range s.Client.Resources(ctx) {
		if err == nil {
			err = keep(r)
		}
		if err != nil {
			return err
		}
	}
	spent := 0
	for _, t := range templates {
		if spent/2 >= limit {
			return fmt.Errorf("stopped completing templates after %d requests (MaxCandidates)", spent)
		}
		found, requests := instances(ctx, s.Client, t)
		spent += requests
		for _, r := range found {
			if err := keep(r); err != nil {
				return err
			}
		}
	}
	return templatesErr
}

// expression matches the first expression of a template, if it has one variable.
var expression = regexp.MustCompile(`^([^{]*)\{([+/]?)([\w.]+)\}(.*)$`)

// instances fills a template in with the values that its server suggests. There
// are none if a variable of its path does not complete, which is no fault.
func instances(ctx context.Context, client *mcpclient.Client, t mcp.Resource) (found []mcp.Resource, requests int) {
	var fill func(uri, name string, filled map[string]string)
	fill = func(uri, name string, filled map[string]string) {
		if !uritmpl.IsTemplate(uri) {
			instance := t
			instance.URI, instance.Name = uri, name
			found = append(found, instance)
			return
		}
		m := expression.FindStringSubmatch(uri)
		if m == nil || requests == maxCompletions {
			return
		}
		requests++
		before, operator, variable, after := m[1], m[2], m[3], m[4]
		suggested, err := client.Complete(ctx, mcpclient.CompleteRequest{Template: t.URI, Argument: variable, Filled: filled})
		if err != nil {
			return
		}
		for _, value := range suggested.Values[:min(len(suggested.Values), maxSuggestions)] {
			if len(uri)+len(value) > maxURIBytes {
				continue
			}
			more := maps.Clone(filled)
			more[variable] = value
			encoded := operator + escape(value)
			if operator == "+" {
				encoded = strings.ReplaceAll(escape(value), "%2F", "/")
			}
			fill(before+encoded+after, head(name, maxInstanceName)+" "+value, more)
		}
	}
	path, _, _ := strings.Cut(t.URI, "{?")
	fill(path, t.Name, map[string]string{})
	return found, requests
}

// find returns the candidate that a URI names, listed or not.
func (c *catalog) find(uri string) (candidate, bool) {
	normal := uritmpl.Normalize(uri)
	for _, r := range c.resources {
		if uritmpl.Normalize(r.URI) == normal {
			return r, true
		}
	}
	if len(uri) > maxURIBytes {
		return candidate{}, false
	}
	for _, t := range c.templates {
		if template, err := uritmpl.Parse(t.URI); err == nil && !uritmpl.IsTemplate(uri) && template.Match(normal) != nil {
			t.URI = uri
			return t, true
		}
	}
	return candidate{}, false
}
