package ship

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/json"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/internal/names"
	"github.com/mcpgen/mcpgen/internal/rawschema"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// bundleManifest is a bundle's manifest.json, in version 0.3 of that format.
type bundleManifest struct {
	ManifestVersion string `json:"manifest_version"`
	Name            string `json:"name"`
	DisplayName     string `json:"display_name,omitempty"`
	Version         string `json:"version"`
	Description     string `json:"description"`
	Author          struct {
		Name string `json:"name"`
	} `json:"author"`
	Repository *gitRepository `json:"repository,omitempty"`
	License    string         `json:"license,omitempty"`
	Icon       string         `json:"icon,omitempty"`
	Server     struct {
		Type       string `json:"type"`
		EntryPoint string `json:"entry_point"`
		Config     struct {
			Command   string                   `json:"command"`
			Args      []string                 `json:"args"`
			Env       map[string]string        `json:"env,omitempty"`
			Overrides map[string]bundleCommand `json:"platform_overrides,omitempty"`
		} `json:"mcp_config"`
	} `json:"server"`
	Tools []tool `json:"tools,omitempty"`
	// A prompt can be listed only with its text, which a function makes.
	PromptsGenerated bool `json:"prompts_generated,omitempty"`
	Compatibility    struct {
		Platforms []string `json:"platforms"`
	} `json:"compatibility"`
	UserConfig json.RawMessage `json:"user_config,omitempty"` // in the order of the source
}

type bundleCommand struct {
	Command string `json:"command"`
}

type bundleOption struct {
	Type        string          `json:"type"`
	Title       string          `json:"title"`
	Description string          `json:"description"`
	Required    bool            `json:"required,omitempty"`
	Sensitive   bool            `json:"sensitive,omitempty"`
	Default     json.RawMessage `json:"default,omitempty"`
	Min         json.RawMessage `json:"min,omitempty"`
	Max         json.RawMessage `json:"max,omitempty"`
}

// BundlePath returns the name of the bundle that holds all the platforms.
func (r *Release) BundlePath() string { return r.stem() + ".mcpb" }

// addBundles adds one for all the platforms, as server.json cannot say which a
// bundle is for, and a smaller one for each.
func (p *Plan) addBundles() {
	all := p.r.Platforms
	p.add(p.r.BundlePath(), func() ([]byte, error) { return p.bundle(all) })
	if len(all) == 1 {
		return
	}
	for _, platform := range all {
		p.add(p.r.stem()+"-"+platform.label()+".mcpb", func() ([]byte, error) { return p.bundle([]Platform{platform}) })
	}
}

func (p *Plan) bundle(platforms []Platform) ([]byte, error) {
	r := p.r
	m := bundleManifest{
		ManifestVersion: "0.3", Name: r.Name, DisplayName: r.manifest.Server.Title, Version: r.Version, Description: r.Description,
		Repository: r.gitRepository(), License: r.License, Tools: r.manifest.Tools, PromptsGenerated: len(r.manifest.Prompts) > 0,
	}
	m.Author.Name, m.Server.Type = r.Author, "binary"
	config := &m.Server.Config
	config.Args, config.Overrides = append([]string{}, r.BundleArgs...), map[string]bundleCommand{}

	files := slices.Clone(r.legal)
	for _, system := range []string{"darwin", "linux", "windows"} {
		same := on(system, platforms)
		if len(same) == 0 {
			continue
		}
		programs, err := p.programsOf(same)
		if err != nil {
			return nil, err
		}
		files = append(files, programs...)
		if command := "${__dirname}/" + programs[0].Path; config.Command == "" {
			m.Server.EntryPoint, config.Command = programs[0].Path, command
		} else {
			config.Overrides[same[0].nodeOS()] = bundleCommand{command}
		}
		m.Compatibility.Platforms = append(m.Compatibility.Platforms, same[0].nodeOS())
	}
	if icon := r.embeddedPNG(); icon != nil {
		m.Icon, files = "icon.png", append(files, File{Path: "icon.png", Data: icon})
	}

	var options rawschema.Object
	config.Env = map[string]string{}
	for _, f := range r.fields() {
		option, err := jsonOf(f.bundleOption())
		if err != nil {
			return nil, err
		}
		key := strings.ToLower(names.Env(f.Name))
		options.Set(key, option)
		config.Env[f.Variable] = "${user_config." + key + "}"
	}
	if options != nil {
		m.UserConfig = json.RawMessage(options.Raw())
	}
	text, err := jsonOf(m)
	if err != nil {
		return nil, err
	}
	return zipOf(append([]File{{Path: "manifest.json", Data: text}}, files...))
}

// programsOf returns a bundle's files for the platforms of one system, the
// command first. A manifest chooses by system alone, so that must run on each CPU.
func (p *Plan) programsOf(platforms []Platform) ([]File, error) {
	first := platforms[0]
	path := "server/" + first.OS + "/" + p.r.Name
	switch {
	case len(platforms) == 1:
		return []File{{first.executable(path), p.binary(first), true}}, nil
	case first.OS == "windows":
		// Windows on Arm also runs the other two, and on amd64 it runs 386.
		if amd64 := (Platform{"windows", "amd64"}); slices.Contains(platforms, amd64) {
			first = amd64
		}
		return p.programsOf([]Platform{first})
	case first.OS == "darwin":
		data, err := universal(p.binary(first), p.binary(platforms[1]))
		return []File{{path, data, true}}, err
	}
	files, patterns := []File{{Path: path, Executable: true}}, map[string]string{}
	for _, platform := range platforms {
		files = append(files, File{path + "-" + platform.Arch, p.binary(platform), true})
		patterns[platform.Arch] = cpus[platform.Arch].uname
	}
	var err error
	files[0].Data, err = render("choose-cpu.sh.tmpl", patterns)
	return files, err
}

// bundleOption gives every optional setting a default, as a host otherwise
// passes on the text "${user_config.KEY}". The server takes "" as unset.
func (f field) bundleOption() bundleOption {
	if f.choices != nil {
		f.explain("One of: " + strings.Join(f.choices, ", ") + ".")
	}
	title := strings.NewReplacer("-", " ", "_", " ").Replace(f.Name)
	title = strings.ToUpper(string([]rune(title)[:1])) + string([]rune(title)[1:])
	o := bundleOption{Type: f.kind, Title: title, Required: f.needed(), Sensitive: f.Secret}
	switch {
	case o.Required:
	case f.kind == "boolean":
		o.Default = json.RawMessage(cmp.Or(f.fallback, "false"))
	case f.kind == "number" && f.fallback != "" && len(f.fallback) <= exactDigits:
		o.Default = json.RawMessage(f.fallback)
	case strings.Contains(f.fallback, "$"): // which a host would expand
		f.explain("Default: " + f.fallback)
		o.Default = json.RawMessage(`""`)
	default:
		o.Type, o.Default = "string", mcpjson.AppendString(nil, f.fallback)
	}
	if o.Type == "number" {
		o.Min, o.Max = json.RawMessage(f.schema.Get("minimum")), json.RawMessage(f.schema.Get("maximum"))
	}
	o.Description = cmp.Or(f.description, title+".")
	return o
}

// exactDigits is how many a host's JavaScript keeps in a number.
const exactDigits = 15

// embeddedPNG returns the server's icon, if it is one that a bundle can have.
func (r *Release) embeddedPNG() []byte {
	for _, icon := range r.manifest.Server.Icons {
		encoded, ok := strings.CutPrefix(icon.Src, "data:image/png;base64,")
		data, err := base64.StdEncoding.DecodeString(encoded)
		if ok && err == nil && icon.Theme != "dark" && bytes.HasPrefix(data, []byte("\x89PNG\r\n\x1a\n")) {
			return data
		}
	}
	return nil
}
