package ship

import (
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/runtime/mcp"
)

const (
	registrySchema = "https://static.modelcontextprotocol.io/schemas/2025-12-11/server.schema.json"
	maxTextRunes   = 100 // of a title or a description
	maxIconURL     = 255
)

// registryServer is the MCP registry's server.json.
type registryServer struct {
	Schema      string              `json:"$schema"`
	Name        string              `json:"name"`
	Title       string              `json:"title,omitempty"`
	Description string              `json:"description"`
	Version     string              `json:"version"`
	Repository  registryRepository  `json:"repository,omitzero"`
	Icons       []mcp.Icon          `json:"icons,omitempty"`
	Packages    []registryPackage   `json:"packages,omitempty"`
	Remotes     []registryTransport `json:"remotes,omitempty"`
}

type registryRepository struct {
	URL    string `json:"url"`
	Source string `json:"source"`
}

type registryPackage struct {
	Type       string             `json:"registryType"`
	Identifier string             `json:"identifier"`
	Version    string             `json:"version,omitempty"`
	SHA256     string             `json:"fileSha256,omitempty"`
	Transport  registryTransport  `json:"transport"`
	Variables  []registryVariable `json:"environmentVariables,omitempty"`
}

type registryTransport struct {
	Type string `json:"type"`
	URL  string `json:"url,omitempty"`
}

type registryVariable struct {
	Name        string   `json:"name"`
	Description string   `json:"description,omitempty"`
	Format      string   `json:"format"`
	Required    bool     `json:"isRequired,omitempty"`
	Secret      bool     `json:"isSecret,omitempty"`
	Default     string   `json:"default,omitempty"`
	Choices     []string `json:"choices,omitempty"`
}

func (p *Plan) serverJSON() ([]byte, error) {
	r := p.r
	s := registryServer{
		Schema: registrySchema, Name: r.RegistryName, Version: r.Version,
		Title: shorten(oneLine(r.manifest.Server.Title)), Description: shorten(r.Description),
	}
	if source, _, ok := strings.Cut(strings.TrimPrefix(r.repository, "https://"), ".com/"); ok {
		s.Repository = registryRepository{r.repository, source}
	}
	for _, icon := range r.manifest.Server.Icons {
		if isHTTPS(icon.Src) && len(icon.Src) <= maxIconURL {
			s.Icons = append(s.Icons, mcp.Icon{Src: icon.Src, Theme: icon.Theme})
		}
	}
	var variables []registryVariable
	for _, f := range r.fields() {
		variables = append(variables, registryVariable{f.Variable, f.description, f.kind, f.needed(), f.Secret, f.fallback, f.choices})
	}
	stdio := registryTransport{Type: "stdio"}
	if r.Has("npm") {
		s.Packages = append(s.Packages, registryPackage{Type: "npm", Identifier: r.NPMName, Version: r.Version, Transport: stdio, Variables: variables})
	}
	if r.listsBundle() { // a bundle asks for its own settings
		address := strings.TrimSuffix(r.DownloadURL, "/") + "/" + r.BundlePath()
		s.Packages = append(s.Packages, registryPackage{Type: "mcpb", Identifier: address, Version: r.Version, SHA256: checksum(p.made[r.BundlePath()]), Transport: stdio})
	}
	if r.listsImage() { // the registry refuses a version beside the tag
		s.Packages = append(s.Packages, registryPackage{Type: "oci", Identifier: r.Image + ":" + r.Version, Transport: stdio, Variables: variables})
	}
	for _, remote := range r.Remotes {
		s.Remotes = append(s.Remotes, registryTransport{"streamable-http", remote})
	}
	return jsonOf(s)
}

func (r *Release) listsBundle() bool { return r.Has("mcpb") && r.DownloadURL != "" }
func (r *Release) listsImage() bool  { return r.Has("container") && r.Image != "" }

// ListsNothing reports whether server.json would give no way to use the server.
func (r *Release) ListsNothing() bool {
	return !r.Has("npm") && !r.listsBundle() && !r.listsImage() && r.Remotes == nil
}

// RegistryNotes say what server.json leaves out, and how to put it in.
func (r *Release) RegistryNotes() (notes []string) {
	if r.Has("mcpb") && r.DownloadURL == "" {
		notes = append(notes, "server.json lists the bundle only if --download-url says where it will be")
	}
	if r.Has("container") && r.Image == "" {
		notes = append(notes, "server.json lists the container only if --image gives its name")
	}
	if shorten(r.Description) != r.Description {
		notes = append(notes, "server.json has the description cut to the registry's 100 characters; --description gives another")
	}
	return notes
}

// shorten cuts text to the registry's limit, between words if it can.
func shorten(text string) string {
	runes := []rune(text)
	if len(runes) <= maxTextRunes {
		return text
	}
	end := maxTextRunes - 1
	for i, r := range slices.Backward(runes[:maxTextRunes]) {
		if r == ' ' && i > maxTextRunes/2 {
			end = i
			break
		}
	}
	return string(runes[:end]) + "…"
}
