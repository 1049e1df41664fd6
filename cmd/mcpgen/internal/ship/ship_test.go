package ship

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"debug/macho"
	"encoding/binary"
	"encoding/json"
	"io"
	"maps"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"github.com/mcpgen/mcpgen/internal/scratch"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

const notes = `{"server": {"name": "Notes"}, "tools": [{"name": "show", "description": "Shows."}]}`

// standIn returns a binary that names its platform, under a Mach-O header for macOS.
func standIn(p Platform) ([]byte, error) {
	if p.OS != "darwin" {
		return []byte(p.String()), nil
	}
	cpu := map[string]macho.Cpu{"amd64": macho.CpuAmd64, "arm64": macho.CpuArm64}[p.Arch]
	header, err := binary.Append(nil, binary.LittleEndian, [8]uint32{macho.Magic64, uint32(cpu), 0, uint32(macho.TypeExec)})
	return append(header, p.String()...), err
}

func sourceIn(modulePath string) *Source {
	s := new(Source)
	s.Module.Path = modulePath
	return s
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// outputs makes every format.
func outputs(t *testing.T, r Release, s *Source, manifest string, platforms ...string) map[string][]byte {
	t.Helper()
	r.Formats, r.Platforms = Formats, must(ParsePlatforms(platforms))
	if err := r.Complete(s, []byte(manifest), "1.2.3"); err != nil {
		t.Fatal(err)
	}
	plan, made := NewPlan(&r, standIn), map[string][]byte{}
	for _, step := range plan.Steps {
		made[step.Path] = must(plan.Run(step)).Data
	}
	return made
}

func unzip(data []byte) map[string]File {
	files := map[string]File{}
	for _, f := range must(zip.NewReader(bytes.NewReader(data), int64(len(data)))).File {
		files[f.Name] = File{f.Name, must(io.ReadAll(must(f.Open()))), f.Mode() == 0o755}
	}
	return files
}

func untar(data []byte) map[string]File {
	files := map[string]File{}
	archive := tar.NewReader(must(gzip.NewReader(bytes.NewReader(data))))
	for header, err := archive.Next(); err == nil; header, err = archive.Next() {
		files[header.Name] = File{header.Name, must(io.ReadAll(archive)), header.Mode == 0o755}
	}
	return files
}

func sameJSON(t *testing.T, got mcpjson.Raw, want string) {
	t.Helper()
	var a, b any
	if err := json.Unmarshal([]byte(want), &b); err != nil {
		t.Fatal(err)
	}
	_ = json.Unmarshal(got, &a) // or it differs
	if diff := cmp.Diff(b, a); diff != "" {
		t.Error(diff)
	}
}

func TestOneBundleServesEveryPlatform(t *testing.T) {
	made := outputs(t, Release{}, sourceIn("github.com/You/notes"), notes, DefaultPlatforms...)
	files := unzip(made["notes-1.2.3.mcpb"])
	sameJSON(t, mcpjson.Raw(files["manifest.json"].Data).Get("server"), `{
		"type": "binary", "entry_point": "server/darwin/notes",
		"mcp_config": {"command": "${__dirname}/server/darwin/notes", "args": [], "platform_overrides": {
			"linux": {"command": "${__dirname}/server/linux/notes"},
			"win32": {"command": "${__dirname}/server/windows/notes.exe"}}}}`)
	for path, want := range map[string]string{
		"server/linux/notes":       `aarch64) exec "$0-arm64" "$@"`,
		"server/linux/notes-amd64": "linux/amd64",
		"server/linux/notes-arm64": "linux/arm64",
		"server/windows/notes.exe": "windows/amd64",
	} {
		if f := files[path]; !f.Executable || !strings.Contains(string(f.Data), want) {
			t.Errorf("%s: executable %v, with %q", path, f.Executable, f.Data)
		}
	}

	joined := files["server/darwin/notes"].Data
	var inside []string
	for _, a := range must(macho.NewFatFile(bytes.NewReader(joined))).Arches {
		if a.Offset%(1<<14) != 0 || a.Cpu != a.File.Cpu {
			t.Errorf("a wrong header: %+v", a.FatArchHeader)
		}
		inside = append(inside, string(joined[a.Offset+32:a.Offset+a.Size]))
	}
	if !slices.Equal(inside, []string{"darwin/amd64", "darwin/arm64"}) {
		t.Errorf("the universal binary holds %q", inside)
	}

	one := unzip(made["notes-1.2.3-windows-arm64.mcpb"])
	sameJSON(t, mcpjson.Raw(one["manifest.json"].Data).Get("compatibility"), `{"platforms": ["win32"]}`)
	if got := string(one["server/windows/notes.exe"].Data); len(one) != 2 || got != "windows/arm64" {
		t.Errorf("one platform's bundle has %d files, and the binary %q", len(one), got)
	}
}

func TestSettingsBecomeAFormAndVariables(t *testing.T) {
	made := outputs(t, Release{}, sourceIn("example.com/notes"), `{"server": {"name": "notes"}, "config": {
		"envPrefix": "N", "secrets": ["api-key"], "schema": {"required": ["api-key", "size"], "properties": {
			"api-key": {"type": "string", "description": "The key."},
			"size": {"type": "integer", "minimum": 1, "maximum": 9},
			"page": {"type": "integer", "default": 50},
			"limit": {"type": "integer", "maximum": 9},
			"id": {"type": "integer", "default": 9007199254740993},
			"quiet": {"type": "boolean"},
			"color": {"type": "string", "enum": ["red", "blue"], "default": "red"},
			"price": {"type": "string", "default": "$$"},
			"tags": {"type": "array", "default": [ "a", "b" ]}}}}}`, "linux/amd64")
	m := mcpjson.Raw(unzip(made["notes-1.2.3.mcpb"])["manifest.json"].Data)
	sameJSON(t, m.Get("user_config"), `{
		"api_key": {"type": "string", "title": "Api key", "description": "The key.", "required": true, "sensitive": true},
		"size": {"type": "number", "title": "Size", "description": "Size.", "required": true, "min": 1, "max": 9},
		"page": {"type": "number", "title": "Page", "description": "Page.", "default": 50},
		"limit": {"type": "string", "title": "Limit", "description": "Limit.", "default": ""},
		"id": {"type": "string", "title": "Id", "description": "Id.", "default": "9007199254740993"},
		"quiet": {"type": "boolean", "title": "Quiet", "description": "Quiet.", "default": false},
		"color": {"type": "string", "title": "Color", "description": "One of: red, blue.", "default": "red"},
		"price": {"type": "string", "title": "Price", "description": "Default: $$", "default": ""},
		"tags": {"type": "string", "title": "Tags", "description": "Separate values with commas, or give a JSON array.", "default": "[\"a\",\"b\"]"}}`)
	sameJSON(t, m.Get("server").Get("mcp_config").Get("env").Get("N_API_KEY"), `"${user_config.api_key}"`)

	// With no place known for the bundle or the image, only npm is listed.
	packages := slices.Collect(mcpjson.Raw(made["server.json"]).Get("packages").Elements())
	if len(packages) != 1 {
		t.Fatalf("server.json lists %d packages", len(packages))
	}
	variables := slices.Collect(packages[0].Get("environmentVariables").Elements())
	sameJSON(t, variables[0], `{"name": "N_API_KEY", "description": "The key.", "format": "string", "isRequired": true, "isSecret": true}`)
	sameJSON(t, variables[2], `{"name": "N_PAGE", "format": "number", "default": "50"}`)
	sameJSON(t, variables[6], `{"name": "N_COLOR", "format": "string", "default": "red", "choices": ["red", "blue"]}`)
}

func TestNPMGetsAPackageForEachPlatformAndOnlyItsDocuments(t *testing.T) {
	s := sourceIn("github.com/You/notes/v2")
	s.Module.Dir = t.TempDir()
	if err := scratch.WriteFiles(s.Module.Dir, map[string]string{"LICENSE": "a\r\nb\r\n", "README.md": "#", "license.go": "", "LICENSE.key": "", ".env": ""}); err != nil {
		t.Fatal(err)
	}
	made := outputs(t, Release{License: "MIT"}, s, notes, "windows/386", "linux/arm64")
	const common = `"version": "1.2.3", "author": "You", "license": "MIT", "repository": {"type": "git", "url": "https://github.com/You/notes.git"}`
	front := untar(made["npm/you-notes-1.2.3.tgz"])
	sameJSON(t, front["package/package.json"].Data, `{"name": "@you/notes", "description": "The MCP server Notes.", `+common+`,
		"mcpName": "io.github.You/notes", "bin": {"notes": "launcher.cjs"},
		"optionalDependencies": {"@you/notes-linux-arm64": "1.2.3", "@you/notes-win32-ia32": "1.2.3"}}`)
	if got := strings.Join(slices.Sorted(maps.Keys(front)), " "); got != "package/LICENSE package/README.md package/launcher.cjs package/package.json" {
		t.Errorf("it holds %s", got)
	}
	windows := untar(made["npm/platforms/you-notes-win32-ia32-1.2.3.tgz"])
	sameJSON(t, windows["package/package.json"].Data, `{"name": "@you/notes-win32-ia32", "description": "The binary of @you/notes for windows/386.", `+common+`,
		"os": ["win32"], "cpu": ["ia32"], "preferUnplugged": true}`)
	if f := windows["package/bin/notes.exe"]; !f.Executable || string(f.Data) != "windows/386" || string(windows["package/LICENSE"].Data) != "a\nb\n" {
		t.Errorf("got %v", windows)
	}
}

func TestServerJSONListsWhatIsMade(t *testing.T) {
	made := outputs(t, Release{Remotes: []string{"https://example.com/mcp"}}, sourceIn("github.com/You/tools/notes"),
		`{"server": {"name": "notes", "title": "Notes", "icons": [{"src": "data:,"}, {"src": "https://example.com/i.png"}]}}`, "linux/amd64")
	sameJSON(t, made["server.json"], `{"$schema": "`+registrySchema+`", "name": "io.github.You/notes", "title": "Notes",
		"description": "The MCP server Notes.", "version": "1.2.3", "icons": [{"src": "https://example.com/i.png"}],
		"repository": {"url": "https://github.com/You/tools", "source": "github"},
		"remotes": [{"type": "streamable-http", "url": "https://example.com/mcp"}],
		"packages": [
			{"registryType": "npm", "identifier": "@you/notes", "version": "1.2.3", "transport": {"type": "stdio"}},
			{"registryType": "mcpb", "identifier": "https://github.com/You/tools/releases/download/v1.2.3/notes-1.2.3.mcpb", "version": "1.2.3",
				"fileSha256": "`+checksum(made["notes-1.2.3.mcpb"])+`", "transport": {"type": "stdio"}},
			{"registryType": "oci", "identifier": "ghcr.io/you/notes:1.2.3", "transport": {"type": "stdio"}}]}`)
}

func TestALongDescriptionIsCutToTheRegistrysLimit(t *testing.T) {
	for text, want := range map[string]int{strings.Repeat("語", 100): 100, strings.Repeat("語", 101): 100, strings.Repeat("notebook ", 20): 99} {
		if got := shorten(text); utf8.RuneCountInString(got) != want || !strings.HasPrefix(text, strings.TrimSuffix(got, "…")) {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestTheContainerIsNotRootAndItsLabelsStayText(t *testing.T) {
	made := outputs(t, Release{Description: `Costs "$5" \`, License: "a\nb"}, sourceIn("example.com/notes"), notes, "linux/arm64", "darwin/arm64")
	for _, want := range []string{
		"USER 65532:65532",
		"COPY --chmod=0755 linux-${TARGETARCH}/notes /usr/local/bin/notes",
		`LABEL io.modelcontextprotocol.server.name="com.example/notes"`,
		`LABEL org.opencontainers.image.description="Costs \"\$5\" \\"`,
		`LABEL org.opencontainers.image.licenses="a b"`,
	} {
		if text := string(made["container/Dockerfile"]); !strings.Contains(text, "\n"+want+"\n") {
			t.Errorf("no line %s in:\n%s", want, text)
		}
	}
	if got := string(made["container/linux-arm64/notes"]); got != "linux/arm64" {
		t.Errorf("its binary is %q", got)
	}
}

func TestTheOrderOfPlatformsChangesNoByte(t *testing.T) {
	a := outputs(t, Release{}, sourceIn("notes"), notes, "linux/arm64", "linux/amd64", "windows/amd64")
	b := outputs(t, Release{}, sourceIn("notes"), notes, "windows/amd64", "linux/amd64", "linux/arm64", "linux/amd64")
	if diff := cmp.Diff(string(a["SHA256SUMS"]), string(b["SHA256SUMS"])); diff != "" {
		t.Error(diff)
	}
	for path, data := range a {
		if path != "SHA256SUMS" && !strings.Contains(string(a["SHA256SUMS"]), checksum(data)+"  "+path+"\n") {
			t.Errorf("%s has no checksum", path)
		}
	}
}

func TestTheVersionComesFromTheFlagTheSourceOrTheTag(t *testing.T) {
	for _, c := range []struct{ flag, source, tag, want string }{
		{"v2.0.0-rc.1", "", "1.0.0", "2.0.0-rc.1"},
		{"", "1.4", "1.0.0", "1.4.0"},
		{"", "", "1.0.0", "1.0.0"},
		{"", "", "", "0.0.0"},
		{"1.0.0", "spring", "", "1.0.0"},
		{"", "spring", "1.0.0", "give one with --version"},
		{"2.0.0", "1.0.0", "", "would call itself 1.0.0"},
		{"1.0.0+7", "", "", "with no +"},
		{"latest", "", "", "must be a semantic version"},
	} {
		r := Release{Version: c.flag}
		r.manifest.Server.Version = c.source
		if err := r.chooseVersion(c.tag); err == nil && r.Version != c.want || err != nil && (c.want[0] <= '9' || !strings.Contains(err.Error(), c.want)) {
			t.Errorf("%+v: got %q, %v", c, r.Version, err)
		}
	}
}

func TestANameThatCannotBePublishedNamesItsFlag(t *testing.T) {
	for flag, r := range map[string]Release{
		"--name":          {Name: "../notes"},
		"--npm-name":      {NPMName: "My Notes"},
		"--registry-name": {RegistryName: "notes"},
		"--image":         {Image: "ghcr.io/you/notes:1"},
		"--download-url":  {DownloadURL: "http://example.com"},
		"--remote":        {Remotes: []string{"https://me:key@example.com/mcp"}},
		"--author":        {Author: "\xff"},
	} {
		r.Formats = Formats
		if err := r.Complete(sourceIn("example.com/notes"), []byte(notes), ""); err == nil || !strings.Contains(err.Error(), flag) {
			t.Errorf("%s: got %v", flag, err)
		}
	}
}
