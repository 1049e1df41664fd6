package ship

import (
	"strings"
	"unicode"
)

func (p *Plan) addContainer() {
	var platforms []string
	for _, platform := range on("linux", p.r.Platforms) {
		platforms = append(platforms, platform.String())
		path := "container/" + platform.label() + "/" + p.r.Name
		p.Steps = append(p.Steps, Step{path, true, func() ([]byte, error) { return p.binary(platform), nil }})
	}
	p.add("container/Dockerfile", func() ([]byte, error) { return p.r.dockerfile(platforms) })
}

func (r *Release) dockerfile(platforms []string) ([]byte, error) {
	labels := map[string]string{}
	for key, value := range map[string]string{
		"io.modelcontextprotocol.server.name":  r.RegistryName,
		"org.opencontainers.image.title":       r.Name,
		"org.opencontainers.image.version":     r.Version,
		"org.opencontainers.image.description": r.Description,
		"org.opencontainers.image.licenses":    r.License,
		"org.opencontainers.image.source":      r.repository,
	} {
		if value != "" {
			labels[key] = dockerString(value)
		}
	}
	return render("Dockerfile.tmpl", struct {
		*Release
		For    string
		Labels map[string]string
	}{r, strings.Join(platforms, ","), labels})
}

// dockerString quotes text so that it stays on one line, and nothing in it is expanded.
func dockerString(text string) string {
	text = strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, `$`, `\$`).Replace(text) + `"`
}
