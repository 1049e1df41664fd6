// Package manifest holds the record of what a server offers: how it is made
// from the model or from a running server, written, and read back.
package manifest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/mcpgen/mcpgen/gen/internal/schema"
	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// Version is the format that is written. Adding a member does not raise it, as
// readers skip those that they do not know.
const Version = 1

// A Manifest is a server's features, in the order that it lists them.
type Manifest struct {
	Server    Server
	Config    *Config // nil if the server reads no variables
	Tools     []*Feature
	Resources []*Feature // without the files of Skills
	Templates []*Feature
	Prompts   []*Feature
	Skills    []*Skill

	// Warnings are about what is malformed in a running server's lists.
	Warnings []string

	file file
}

// Server is what a server says about itself.
type Server struct {
	Name         string     `json:"name"`
	Version      string     `json:"version,omitempty"`
	Title        string     `json:"title,omitempty"`
	Icons        []mcp.Icon `json:"icons,omitempty"`
	Instructions string     `json:"instructions,omitempty"`
}

// A Feature is a tool, a resource, a resource template or a prompt.
type Feature struct {
	Listed
	Unlisted
	// Input describes the arguments and Output the JSON result. Either may be nil.
	Input, Output *schema.Schema
	// Accepted is Input with the hidden arguments. It is nil if there are none.
	Accepted *schema.Schema
}

// Listed is what a client is told about a feature.
type Listed struct {
	Name         string               `json:"name"`
	Title        string               `json:"title"`
	Description  string               `json:"description"`
	Icons        []mcp.Icon           `json:"icons"`
	Meta         mcpjson.Raw          `json:"_meta"`
	URI          string               `json:"uri"`
	URITemplate  string               `json:"uriTemplate"`
	MIMEType     string               `json:"mimeType"`
	Hints        mcp.ToolHints        `json:"annotations"`
	Arguments    []mcp.PromptArgument `json:"arguments"`
	InputSchema  mcpjson.Raw          `json:"inputSchema"`
	OutputSchema mcpjson.Raw          `json:"outputSchema"`
}

// Unlisted is what clients depend on, though no list shows it.
type Unlisted struct {
	Aliases []string `json:"aliases,omitempty"`
	Toolset string   `json:"toolset,omitempty"`
	Scopes  []string `json:"scopes,omitempty"`
	Task    string   `json:"task,omitempty"`
	Timeout string   `json:"timeout,omitempty"`
	Rate    string   `json:"rate,omitempty"`
	Strict  bool     `json:"strict,omitempty"`
	// Blob says that a resource is bytes rather than text.
	Blob bool `json:"blob,omitempty"`
	// ArgumentSchema has the types that a prompt's arguments or a template's
	// variables are converted to.
	ArgumentSchema mcpjson.Raw `json:"argumentSchema,omitempty"`
	// AcceptedSchema describes all the arguments, if some are hidden.
	AcceptedSchema mcpjson.Raw `json:"acceptedSchema,omitempty"`
	// ContentSchema describes a resource that is JSON.
	ContentSchema mcpjson.Raw `json:"contentSchema,omitempty"`
}

// ID returns what clients ask for the feature by: its URI, or else its name.
func (f *Feature) ID() string {
	if address := f.URI + f.URITemplate; address != "" {
		return address
	}
	return f.Name
}

// file is the format. Its lists hold the server's own bytes.
type file struct {
	Version   int           `json:"manifestVersion"`
	Running   bool          `json:"running,omitempty"` // it is not from source
	Server    Server        `json:"server"`
	Config    *Config       `json:"config,omitempty"`
	Tools     []mcpjson.Raw `json:"tools"`
	Resources []mcpjson.Raw `json:"resources"`
	Templates []mcpjson.Raw `json:"resourceTemplates"`
	Prompts   []mcpjson.Raw `json:"prompts"`
	Skills    []mcpjson.Raw `json:"skills,omitempty"`
	Unlisted  struct {
		Tools     map[string]Unlisted `json:"tools,omitempty"`
		Resources map[string]Unlisted `json:"resources,omitempty"` // templates too
		Prompts   map[string]Unlisted `json:"prompts,omitempty"`
	} `json:"unlisted"`
}

// A list is one kind of feature in a file.
type list struct {
	method   string
	key, id  string // the members that hold the entries, and that identify each
	entries  *[]mcpjson.Raw
	unlisted map[string]Unlisted
}

func (f *file) lists() [4]list {
	return [...]list{
		{"tools/list", "tools", "name", &f.Tools, f.Unlisted.Tools},
		{"resources/list", "resources", "uri", &f.Resources, f.Unlisted.Resources},
		{"resources/templates/list", "resourceTemplates", "uriTemplate", &f.Templates, f.Unlisted.Resources},
		{"prompts/list", "prompts", "name", &f.Prompts, f.Unlisted.Prompts},
	}
}

// JSON returns the manifest as indented JSON that ends in a line feed.
func (m *Manifest) JSON() ([]byte, error) {
	var b bytes.Buffer
	e := json.NewEncoder(&b)
	e.SetEscapeHTML(false)
	e.SetIndent("", "  ")
	err := e.Encode(m.file)
	return b.Bytes(), err
}

var errNotManifest = errors.New(`not a manifest: it has no "manifestVersion"; make one with "mcpgen manifest"`)

// Parse reads a manifest of this format or an older one.
func Parse(data []byte) (*Manifest, error) {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, err
	}
	if len(bytes.TrimSpace(data)) == 0 {
		return nil, errors.New("not a manifest: it is empty")
	}
	// The version comes first, as a newer format may have changed the rest.
	var whole mcpjson.Raw
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(data, &whole)); ok {
		line := bytes.Count(data[:max(0, syntax.Offset-1)], []byte("\n")) + 1
		return nil, fmt.Errorf("not a manifest: line %d: %w", line, syntax)
	}
	given := whole.Get("manifestVersion")
	switch version, _ := given.Int(); {
	case given == nil:
		return nil, errNotManifest
	case version < 1:
		return nil, errors.New(`"manifestVersion" must be a positive integer`)
	case version > Version:
		return nil, fmt.Errorf("it has manifest format %d, and this mcpgen reads up to %d; upgrade mcpgen", version, Version)
	}
	var f file
	if err := decode(data, &f); err != nil {
		return nil, err
	}
	return f.open()
}

// decode is json.Unmarshal with errors that name no Go type.
func decode(data []byte, v any) error {
	err := json.Unmarshal(data, v)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return errors.New(strings.TrimPrefix(wrong.Field+": unexpected "+wrong.Value, ": "))
	}
	return err
}

func (f file) open() (*Manifest, error) {
	if err := f.Config.read(); err != nil {
		return nil, err
	}
	m := &Manifest{Server: f.Server, Config: f.Config, file: f}
	features := [...]*[]*Feature{&m.Tools, &m.Resources, &m.Templates, &m.Prompts}
	for kind, list := range f.lists() {
		seen := map[string]bool{}
		for i, entry := range *list.entries {
			id, _ := entry.Get(list.id).Text()
			if id == "" {
				return nil, fmt.Errorf("%s[%d] has no %q", list.key, i, list.id)
			}
			if seen[id] {
				return nil, fmt.Errorf("%s has %q twice", list.key, id)
			}
			seen[id] = true
			feature := &Feature{Unlisted: list.unlisted[id]}
			if err := decode(entry, &feature.Listed); err != nil {
				return nil, fmt.Errorf("%s: %q: %w", list.key, id, err)
			}
			if err := feature.readSchemas(); err != nil && f.Running {
				m.Warnings = append(m.Warnings, fmt.Sprintf("%s: %q: %v", list.key, id, err))
			} else if err != nil {
				return nil, fmt.Errorf("%s: %q: %w", list.key, id, err)
			}
			// Only revision 2025-11-25 lists this.
			if mode, _ := entry.Get("execution").Get("taskSupport").Text(); mode == "optional" || mode == "required" {
				feature.Task = mode
			}
			*features[kind] = append(*features[kind], feature)
		}
	}
	if err := m.openSkills(); err != nil {
		return nil, err
	}
	return m, nil
}

// readSchemas returns the first fault. The schemas are usable all the same.
func (f *Feature) readSchemas() (first error) {
	for _, s := range []struct {
		key  string
		text mcpjson.Raw
		into **schema.Schema
	}{
		{"inputSchema", f.InputSchema, &f.Input}, {"argumentSchema", f.ArgumentSchema, &f.Input},
		{"outputSchema", f.OutputSchema, &f.Output}, {"contentSchema", f.ContentSchema, &f.Output},
		{"acceptedSchema", f.AcceptedSchema, &f.Accepted},
	} {
		if s.text == nil || s.text.Kind() == mcpjson.Null {
			continue
		}
		var err error
		if *s.into, err = schema.Parse(s.text); err != nil && first == nil {
			first = fmt.Errorf("%s: %w", s.key, err)
		}
	}
	return first
}
