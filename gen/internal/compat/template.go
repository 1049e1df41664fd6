package compat

import (
	"cmp"

	"github.com/mcpgen/mcpgen/gen/internal/manifest"
	"github.com/mcpgen/mcpgen/gen/internal/schema"
	"github.com/mcpgen/mcpgen/internal/uritmpl"
)

// skeleton returns what two templates share if they differ only as their
// arguments do, and the names of the variables that are told apart by position.
func skeleton(template string) (key string, positional []string) {
	t, err := uritmpl.Parse(template)
	if err != nil {
		return template, nil
	}
	for _, v := range t.Variables() {
		if !v.Named {
			positional = append(positional, v.Name)
		}
	}
	key, _ = t.Skeleton()
	return key, positional
}

func uriKeys(f *manifest.Feature) []string { return []string{uritmpl.Normalize(f.URI)} }

func templateKeys(f *manifest.Feature) []string {
	key, _ := skeleton(f.URITemplate)
	return []string{key}
}

// renameVariables returns a's arguments, under the names that b gives to the
// same positions in a URI.
func renameVariables(a, b *manifest.Feature) *schema.Schema {
	s := input(a)
	if a.URITemplate == b.URITemplate {
		return s
	}
	_, from := skeleton(a.URITemplate)
	_, to := skeleton(b.URITemplate)
	newName := map[string]string{}
	for i := range min(len(from), len(to)) {
		newName[from[i]] = cmp.Or(newName[from[i]], to[i])
	}
	body := schema.Body(s)
	renamed := *body
	renamed.Properties, renamed.Required = schema.NewObject().Properties, nil
	for name, property := range schema.Properties(body) {
		renamed.Properties.Set(cmp.Or(newName[name], name), property)
	}
	for _, name := range body.Required {
		renamed.Required = append(renamed.Required, cmp.Or(newName[name], name))
	}
	return &renamed
}
