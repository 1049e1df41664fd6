// Package profile rewrites a tool's input schema for hosts that take only part
// of JSON Schema. A profile changes what tools/list says, and never what a call
// must satisfy: what it cannot keep as a keyword, it says in words.
//
// It works on a schema's JSON, so that it serves generated, hand-written and
// mounted tools alike. Every server links it, so a few of its functions are kept
// from being inlined.
package profile

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpgen/mcpgen/internal/names"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// A Profile is a way to list input schemas.
type Profile uint8

// The profiles, in the order of [names.SchemaProfiles].
const (
	Full Profile = iota
	Portable
	OpenAIStrict
)

// Parse returns the profile of that name. The empty name is Full.
func Parse(name string) (Profile, error) {
	if i := slices.Index(names.SchemaProfiles, name); i >= 0 || name == "" {
		return Profile(max(i, 0)), nil
	}
	return Full, errors.New("unknown schema profile " + strconv.Quote(name) + "; use full, portable or openai-strict")
}

// A Listing is a tool's input as one profile states it.
type Listing struct {
	Schema mcpjson.Raw
	// Rules belong at the end of the tool's description. They repeat what a
	// large schema says in words, as Codex strips such a schema's descriptions.
	Rules string
	// NotStrict says why OpenAIStrict left the tool portable, if it did.
	NotStrict string

	// nullIsAbsent has every property's name, if a null can stand for any.
	nullIsAbsent map[string]bool
}

// Describe returns a tool's description as it is listed.
func (l *Listing) Describe(description string) string {
	if description == "" || l.Rules == "" {
		return description + l.Rules
	}
	return description + "\n\n" + l.Rules
}

// Convert states an input schema, which is compact and valid JSON, in a profile.
func Convert(p Profile, schema mcpjson.Raw) *Listing {
	if p == Full {
		return &Listing{Schema: schema}
	}
	notStrict := ""
	if p == OpenAIStrict {
		c := newConverter(schema)
		c.strict = newStrictState()
		listing := c.listing()
		if notStrict = c.strict.obstacle; notStrict == "" {
			listing.nullIsAbsent = c.strict.nullIsAbsent()
			return listing
		}
	}
	c := newConverter(schema)
	listing := c.listing()
	if c.budget < 0 {
		c = newConverter(schema)
		c.writeOnce = true
		listing = c.listing()
	}
	listing.NotStrict = notStrict
	return listing
}

// codexLimit is a little under the 5,000 bytes past which Codex strips every
// description from a schema. It counts only the keywords that it passes on.
const codexLimit = 4700

func (c *converter) listing() *Listing {
	l := &Listing{Schema: c.convertRoot().Raw()}
	if len(l.Schema)-c.hintBytes > codexLimit && len(c.rules) > 0 {
		l.Rules = "Rules for the arguments:\n" + strings.Join(c.rules, "\n")
	}
	return l
}
