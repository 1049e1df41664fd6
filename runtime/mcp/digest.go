package mcp

import (
	"hash/fnv"
	"slices"
	"strconv"
	"sync"

	"github.com/mcpgen/mcpgen/runtime/internal/catalog"
	"github.com/mcpgen/mcpgen/runtime/internal/wire"
)

// A listDigest remembers the digest of a list for as long as its entries stay.
type listDigest struct {
	mu      sync.Mutex
	entries []*entry
	digest  string
}

// ListDigest implements core.Protocol.
func (in *instance) ListDigest(notification string) string {
	section := catalog.Tools
	switch notification {
	case wire.PromptsChanged:
		section = catalog.Prompts
	case wire.ResourcesChanged:
		section = catalog.Resources
	}
	entries := in.catalog.List(section)
	if section == catalog.Resources {
		entries = slices.Concat(entries, in.catalog.List(catalog.Templates))
	}
	d := &in.digests[section]
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.digest == "" || !slices.Equal(d.entries, entries) {
		d.entries, d.digest = entries, digestOf(entries)
		if section == catalog.Tools && in.opts.Schemas != "full" {
			d.digest += in.opts.Schemas // the profile changes what is listed
		}
	}
	return d.digest
}

// digestOf does not depend on the entries' order, which replicas that register
// from a map do not share.
func digestOf(entries []*entry) string {
	var sum uint64
	e, hash := encoder{new(wire.Builder), wire.LatestHandshake}, fnv.New64a()
	for _, entry := range entries {
		if entry.hiddenFromAll() {
			continue
		}
		e.B = e.B[:0]
		switch entry.Kind {
		case FeatureTool:
			e.tool(entry.Tool)
		case FeatureResource:
			e.resource("uri", entry.Resource)
		default:
			e.prompt(entry.Prompt)
		}
		e.Strings("", entry.Scopes)
		hash.Reset()
		hash.Write(e.B)
		sum += hash.Sum64()
	}
	return strconv.FormatUint(sum, 36)
}
