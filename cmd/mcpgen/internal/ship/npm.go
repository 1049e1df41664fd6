package ship

import (
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/templates"
)

// npmPackage is a package.json. It has no scripts, so installing runs nothing.
type npmPackage struct {
	Name        string         `json:"name"`
	Version     string         `json:"version"`
	Description string         `json:"description"`
	Author      string         `json:"author"`
	License     string         `json:"license,omitempty"`
	Repository  *gitRepository `json:"repository,omitempty"`
	// MCPName shows the registry that the package belongs to the server.
	MCPName  string            `json:"mcpName,omitempty"`
	Bin      map[string]string `json:"bin,omitempty"`
	Optional map[string]string `json:"optionalDependencies,omitempty"`
	OS       []string          `json:"os,omitempty"`
	CPU      []string          `json:"cpu,omitempty"`
	// Unplugged keeps Yarn from leaving the binary in an archive.
	Unplugged bool `json:"preferUnplugged,omitempty"`
}

type gitRepository struct {
	Type string `json:"type"`
	URL  string `json:"url"`
}

func (r *Release) gitRepository() *gitRepository {
	if r.repository == "" {
		return nil
	}
	return &gitRepository{"git", r.repository + ".git"}
}

// addNPM adds a package for each platform, and the one that users name. That
// depends on them all, and npm installs the one that fits.
func (p *Plan) addNPM() {
	r := p.r
	common := npmPackage{Version: r.Version, Description: r.Description, Author: r.Author, License: r.License, Repository: r.gitRepository()}
	front := common
	front.Name, front.MCPName = r.NPMName, r.RegistryName
	front.Bin, front.Optional = map[string]string{r.Name: "launcher.cjs"}, map[string]string{}
	for _, platform := range r.Platforms {
		system, cpu := platform.nodeOS(), cpus[platform.Arch].node
		pkg := common
		pkg.Name, pkg.Description = r.NPMName+"-"+system+"-"+cpu, "The binary of "+r.NPMName+" for "+platform.String()+"."
		pkg.OS, pkg.CPU, pkg.Unplugged = []string{system}, []string{cpu}, true
		front.Optional[pkg.Name] = r.Version
		p.add("npm/platforms/"+pkg.fileName(), func() ([]byte, error) {
			return pkg.tarball(r.legal, File{platform.executable("bin/" + r.Name), p.binary(platform), true})
		})
	}
	p.add("npm/"+front.fileName(), func() ([]byte, error) {
		launcher, err := templates.FS.ReadFile("package/launcher.cjs")
		if err != nil {
			return nil, err
		}
		return front.tarball(slices.Concat(r.legal, r.readme), File{"launcher.cjs", withLineFeeds(launcher), true})
	})
}

// fileName is the name that "npm pack" would give.
func (pkg npmPackage) fileName() string {
	return strings.NewReplacer("@", "", "/", "-").Replace(pkg.Name) + "-" + pkg.Version + ".tgz"
}

func (pkg npmPackage) tarball(documents []File, program File) ([]byte, error) {
	text, err := jsonOf(pkg)
	if err != nil {
		return nil, err
	}
	return tarballOf(append([]File{{Path: "package.json", Data: text}, program}, documents...))
}
