package hosts

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	"github.com/mcpgen/mcpgen/cmd/mcpgen/internal/hostfile"
)

// An Existing is what a host's file already says under a server's name.
type Existing struct {
	Command []string // nil if there is a URL, or the entry is not understood
	URL     string
	// Variables names those that the entry gives its command.
	Variables []string
	// Disabled says that the user has turned the server off.
	Disabled bool
}

// Find returns the entry of that name, or nil if there is none.
func (h Host) Find(f *hostfile.File, name string) *Existing {
	raw := f.Get(h.Key, name)
	if raw == nil {
		return nil
	}
	var e struct {
		Command, URL, ServerURL, HTTPURL string
		Args                             []string
		Env                              map[string]json.RawMessage
		Passed                           []string `json:"env_vars"`
		Disabled                         bool
		Enabled                          *bool
	}
	_ = json.Unmarshal(raw, &e) // a field of another type stays empty
	found := &Existing{
		URL:       cmp.Or(e.URL, e.ServerURL, e.HTTPURL),
		Variables: slices.AppendSeq(e.Passed, maps.Keys(e.Env)),
		Disabled:  e.Disabled || e.Enabled != nil && !*e.Enabled,
	}
	if e.Command != "" {
		found.Command = append([]string{e.Command}, e.Args...)
	}
	return found
}

// Names returns the names of the servers in a file.
func (h Host) Names(f *hostfile.File) []string {
	var entries map[string]json.RawMessage
	_ = json.Unmarshal(f.Get(h.Key), &entries) // or there are none
	return slices.Sorted(maps.Keys(entries))
}

// Replace writes a server's entry, in place of all that is under its name.
func (h Host) Replace(f *hostfile.File, s Server) error {
	entry, err := h.entry(s)
	if err != nil {
		return err
	}
	return f.Set([]string{h.Key, s.Name}, entry)
}

// Update brings a server's own entry up to date. The keys, variables, headers
// and comments that the user added to it stay.
func (h Host) Update(f *hostfile.File, s Server) error {
	entry, err := h.entry(s)
	if err != nil {
		return err
	}
	for _, m := range entry {
		if err := h.update(f, s.Name, m); err != nil {
			return err
		}
	}
	return nil
}

func (h Host) update(f *hostfile.File, name string, m hostfile.Member) error {
	keys := []string{h.Key, name, m.Key}
	old := f.Get(keys...)
	values, isTable := m.Value.(map[string]string)
	switch {
	case old == nil:
	case isTable:
		for _, key := range slices.Sorted(maps.Keys(values)) {
			if err := f.Set([]string{h.Key, name, m.Key, key}, values[key]); err != nil {
				return err
			}
		}
		return nil
	case m.Key == "startup_timeout_sec":
		return nil
	case m.Key == "env_vars":
		var passed []any // a name, or a table with one
		_ = json.Unmarshal(old, &passed)
		for _, variable := range m.Value.([]string) {
			if !slices.Contains(passed, any(variable)) {
				passed = append(passed, variable)
			}
		}
		m.Value = passed
	}
	return f.Set(keys, m.Value)
}
