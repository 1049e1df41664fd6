package gen

import (
	"context"

	"github.com/mcpgen/mcpgen/gen/internal/compat"
	"github.com/mcpgen/mcpgen/gen/internal/load"
	"github.com/mcpgen/mcpgen/gen/internal/manifest"
	"github.com/mcpgen/mcpgen/gen/internal/reference"
	"github.com/mcpgen/mcpgen/gen/internal/survey"
	"github.com/mcpgen/mcpgen/runtime/mcpclient"
)

// A Manifest records all that a server offers. It comes from [Describe],
// [DescribeRunning] or [ParseManifest]; the zero value is not usable.
type Manifest struct{ m *manifest.Manifest }

// Describe returns the manifest of the server that the patterns match, without
// building or running it; the default is ".". The server includes each package
// of the module whose RegisterMCP it calls.
//
// The manifest is nil if the diagnostics hold a fault. It is an error for the
// patterns to match no features, or several servers.
func Describe(ctx context.Context, config Config, patterns ...string) (*Manifest, []Diagnostic, error) {
	scope := survey.Expand(ctx, load.Config(config), patterns)
	program, found, err := read(ctx, config, scope.Patterns)
	if err != nil {
		return nil, nil, err
	}
	if found.Diagnostics.Failed() {
		return nil, exported(found.Diagnostics), nil
	}
	server, err := scope.Find(program, found.Models)
	if err != nil {
		return nil, nil, err
	}
	m, err := manifest.Build(ctx, server.Options, server.Packages)
	if err != nil {
		return nil, nil, err
	}
	found.Diagnostics.Add(server.Warnings)
	return &Manifest{m}, exported(found.Diagnostics), nil
}

// DescribeRunning returns the manifest of the server that c is connected to, in any
// language. It holds only what the server lists for this client, and no resource
// that one of its templates covers. The diagnostics are warnings about malformed
// entries, which are left out, and malformed schemas, which are kept.
func DescribeRunning(ctx context.Context, c *mcpclient.Client) (*Manifest, []Diagnostic, error) {
	m, err := manifest.Fetch(ctx, c)
	if err != nil {
		return nil, nil, err
	}
	return &Manifest{m}, asWarnings(m.Warnings), nil
}

// ParseManifest reads what [Manifest.JSON] wrote, in this version of mcpgen or
// an older one. A newer format is an error.
func ParseManifest(data []byte) (*Manifest, error) {
	m, err := manifest.Parse(data)
	if err != nil {
		return nil, err
	}
	return &Manifest{m}, nil
}

// JSON returns the manifest as a file. The same source gives the same bytes.
func (m *Manifest) JSON() ([]byte, error) { return m.m.JSON() }

// Markdown returns a reference page for the server.
func (m *Manifest) Markdown() ([]byte, error) { return reference.Page(m.m) }

// UpdateMarkdown returns doc with the reference in place of all that is between
// the lines <!-- mcpgen:docs --> and <!-- /mcpgen:docs -->. It is an error for
// doc not to have exactly one such pair.
func (m *Manifest) UpdateMarkdown(doc []byte) ([]byte, error) { return reference.Update(doc, m.m) }

// A Change is one difference between two manifests.
type Change struct {
	// Breaking says that a client of the old server may fail with the new.
	Breaking bool
	Subject  string // such as "tool search"
	Message  string // for people; its wording may change
}

// ChangesSince lists how m differs from an older manifest. If just one of them is of
// a running server, only what a server lists is compared.
func (m *Manifest) ChangesSince(old *Manifest) []Change {
	var changes []Change
	for _, c := range compat.Changes(manifest.Comparable(old.m, m.m)) {
		changes = append(changes, Change(c))
	}
	return changes
}
