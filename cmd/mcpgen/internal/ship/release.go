// Package ship makes what a server is distributed as: binaries, bundles, npm
// packages, the registry's server.json and a container's build folder. The same
// input always gives the same bytes.
package ship

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/mod/module"
	"golang.org/x/mod/semver"

	"github.com/mcpgen/mcpgen/cmd/mcpgen/internal/install"
	"github.com/mcpgen/mcpgen/cmd/mcpgen/internal/scaffold"
	"github.com/mcpgen/mcpgen/runtime/mcp"
)

// Formats are the outputs that can be chosen. Binaries are always made.
var Formats = []string{"binary", "mcpb", "npm", "container", "registry"}

// NoVersion is the version of a server that has been given none.
const NoVersion = "0.0.0"

// A Release says what to make. [Release.Complete] fills in the texts that the
// flags left empty.
type Release struct {
	Formats   []string
	Platforms []Platform
	Cgo       bool

	Name, Version, Description, Author, License string
	// Where it will be published. Image and DownloadURL may stay empty.
	NPMName, RegistryName, Image, DownloadURL string
	Remotes                                   []string
	// BundleArgs are the server's arguments in a bundle.
	BundleArgs []string

	manifest      manifest
	settings      []install.Setting
	repository    string // its URL on GitHub or GitLab, or ""
	legal, readme []File
}

// manifest is the part of mcpgen's manifest that outputs repeat.
type manifest struct {
	Server struct {
		Name, Version, Title string
		Icons                []mcp.Icon
	}
	Tools   []tool
	Prompts []struct{}
}

type tool struct {
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
}

// Has reports whether a format is to be made.
func (r *Release) Has(format string) bool { return slices.Contains(r.Formats, format) }

// HasLinux reports whether a container can be made.
func (r *Release) HasLinux() bool { return len(on("linux", r.Platforms)) > 0 }

// ParseVersion returns a semantic version in full, with no "v". It refuses
// build metadata, which npm drops and an image's tag cannot hold.
func ParseVersion(text string) (version string, ok bool) {
	text = "v" + strings.TrimPrefix(text, "v")
	if !semver.IsValid(text) || semver.Build(text) != "" {
		return "", false
	}
	return semver.Canonical(text)[1:], true
}

// Complete takes defaults from the source, its manifest and its git tag, which
// may be "". Its errors name the flag to give.
func (r *Release) Complete(s *Source, manifestJSON []byte, tag string) (err error) {
	if err := json.Unmarshal(manifestJSON, &r.manifest); err != nil {
		return err
	}
	r.settings = install.ParseConfig(manifestJSON).Settings
	if r.legal, err = s.documents(legalName); err != nil {
		return err
	}
	if r.readme, err = s.documents(readmeName); err != nil {
		return err
	}
	if err := r.chooseVersion(tag); err != nil {
		return err
	}
	server := r.manifest.Server
	r.Name = cmp.Or(r.Name, strings.ToLower(scaffold.Name(server.Name)))
	// The comment that "mcpgen init" writes says nothing about the server.
	doc := strings.TrimPrefix(s.Doc, "This program is an MCP server.")
	r.Description = cmp.Or(oneLine(r.Description), oneLine(doc), "The MCP server "+oneLine(cmp.Or(server.Title, server.Name))+".")
	r.locate(s.Module.Path)
	return r.check()
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func (r *Release) chooseVersion(tag string) error {
	inSource := r.manifest.Server.Version
	declared, isSemantic := ParseVersion(inSource)
	if r.Version == "" && inSource != "" && !isSemantic {
		return fmt.Errorf("the server's version %q is not a semantic version such as 1.2.3; give one with --version", inSource)
	}
	version, ok := ParseVersion(cmp.Or(r.Version, declared, tag, NoVersion))
	if !ok {
		return fmt.Errorf("--version must be a semantic version such as 1.2.3 or 2.0.0-rc.1, with no +, not %q", r.Version)
	}
	if isSemantic && version != declared {
		return fmt.Errorf("--version is %s, but the server would call itself %s; change or remove version= in //mcp:server", version, inSource)
	}
	r.Version = version
	return nil
}

// locate derives from the module's path where the release will be published.
func (r *Release) locate(modulePath string) {
	modulePath, _, _ = module.SplitPathVersion(modulePath)
	parts := strings.Split(modulePath, "/")
	host := parts[0]
	labels := strings.Split(strings.NewReplacer("_", "-", "~", "-").Replace(host), ".")
	slices.Reverse(labels)
	author, namespace, scope := host, strings.Join(labels, "."), ""
	if len(parts) >= 3 && (host == "github.com" || host == "gitlab.com") {
		author, scope = parts[1], "@"+strings.ToLower(parts[1])+"/"
		namespace = "io." + labels[1] + "." + strings.ReplaceAll(author, "_", "-")
		r.repository = "https://" + modulePath // GitLab has subgroups
	}
	if len(parts) >= 3 && host == "github.com" {
		r.repository = "https://" + strings.Join(parts[:3], "/")
		r.Image = cmp.Or(r.Image, "ghcr.io/"+strings.ToLower(author)+"/"+r.Name)
		r.DownloadURL = cmp.Or(r.DownloadURL, r.repository+"/releases/download/v"+r.Version)
	}
	r.Author = cmp.Or(oneLine(r.Author), author)
	r.NPMName = cmp.Or(r.NPMName, scope+r.Name)
	r.RegistryName = cmp.Or(r.RegistryName, namespace+"/"+r.Name)
}

var (
	fileName     = regexp.MustCompile(`^[a-z0-9]([a-z0-9._-]{0,98}[a-z0-9])?$`)
	npmName      = regexp.MustCompile(`^(@[a-z0-9][a-z0-9._-]{0,79}/)?[a-z0-9][a-z0-9._-]{0,99}$`)
	registryName = regexp.MustCompile(`^[a-zA-Z0-9]([a-zA-Z0-9.-]{0,96}[a-zA-Z0-9])?/[a-zA-Z0-9]([\w.-]{0,98}[a-zA-Z0-9])?$`)
	imageName    = regexp.MustCompile(`^[a-z0-9][a-z0-9.-]*(:\d+)?(/[a-z0-9][a-z0-9._-]*)+$`)
)

func (r *Release) check() error {
	switch {
	case !fileName.MatchString(r.Name):
		return fmt.Errorf("%q cannot name files and packages; give --name, of up to 100 lower-case letters, digits, ., - and _", r.Name)
	case r.Has("npm") && !npmName.MatchString(r.NPMName):
		return fmt.Errorf("%q is not a name that npm takes; give --npm-name, such as @you/%s", r.NPMName, r.Name)
	case r.Has("registry") && !registryName.MatchString(r.RegistryName):
		return fmt.Errorf("%q is not a name that the registry takes; give --registry-name, such as io.github.you/%s", r.RegistryName, r.Name)
	case r.Image != "" && !imageName.MatchString(r.Image):
		return fmt.Errorf("%q is not an image's name with no tag; give --image, such as ghcr.io/you/%s", r.Image, r.Name)
	case !utf8.ValidString(r.Description + " " + r.Author + " " + r.License):
		return errors.New("--description, --author and --license must be UTF-8 text")
	case r.DownloadURL != "" && (!isHTTPS(r.DownloadURL) || strings.ContainsAny(r.DownloadURL, "?#")):
		return errors.New("--download-url must be the https URL of a folder")
	case slices.ContainsFunc(r.Remotes, func(remote string) bool { return !isHTTPS(remote) }):
		return errors.New("--remote must be an https URL, with no password")
	}
	return nil
}

func isHTTPS(address string) bool {
	u, err := url.Parse(address)
	return err == nil && u.Scheme == "https" && u.Host != "" && u.User == nil && !strings.Contains(address, " ")
}
