//go:build linux

package shipping

import (
	"bufio"
	"bytes"
	"debug/macho"
	"encoding/binary"
	"encoding/json"
	"image"
	"image/png"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/mcpgen/mcpgen/internal/scratch"
	"github.com/mcpgen/mcpgen/interop/internal/judge"
)

const (
	registryModule = "github.com/modelcontextprotocol/registry@v1.8.21"
	registrySum    = "h1:zOUzwvAenJx+Wc2OUhebZpjTpayuWKVV/TqxodYN+cM="
	// shown is the server's answer when only its required settings are given.
	shown = "{7 key red [] <nil> false}"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path ...string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	check(t, err)
	return data
}

func command(t *testing.T, dir string, env []string, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir = dir
	cmd.Env = append(cmd.Environ(), env...)
	return cmd
}

func run(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v: %v\n%s%s", cmd, err, out, &stderr)
	}
	return strings.TrimSpace(string(out))
}

// standIns returns the variables under which only this machine's binary is compiled.
func standIns(t *testing.T) []string {
	dir, files := t.TempDir(), map[string]string{}
	for arch, cpu := range map[string]macho.Cpu{"amd64": macho.CpuAmd64, "arm64": macho.CpuArm64} {
		header, err := binary.Append(nil, binary.LittleEndian, [8]uint32{macho.Magic64, uint32(cpu), 0, uint32(macho.TypeExec)})
		check(t, err)
		files["darwin-"+arch], files["linux-"+arch], files["windows-"+arch] = string(header), "another CPU's", "Windows's"
	}
	delete(files, "linux-"+runtime.GOARCH)
	check(t, scratch.WriteFiles(dir, files))
	check(t, os.WriteFile(filepath.Join(dir, "go"), read(t, "testdata/go.sh"), 0o755))
	realGo, err := exec.LookPath("go")
	check(t, err)
	return []string{"STAND_INS=" + dir, "REAL_GO=" + realGo, "PATH=" + dir + ":" + os.Getenv("PATH")}
}

func TestPackage(t *testing.T) {
	mcpgen, project := judge.Build(t, "cmd/mcpgen"), t.TempDir()
	var icon bytes.Buffer
	check(t, png.Encode(&icon, image.NewGray(image.Rect(0, 0, 1, 1))))
	check(t, scratch.Module(project, "github.com/example/notes"))
	check(t, scratch.WriteFiles(project, map[string]string{"notes.go": string(read(t, "testdata/notes.go")), "icon.png": icon.String()}))
	run(t, command(t, project, nil, mcpgen))
	run(t, command(t, project, standIns(t), mcpgen, "package", "-o", "dist", "--version", "1.2.3", "--remote", "https://example.com/mcp"))
	dist := filepath.Join(project, "dist")

	t.Run("the checksums hold", func(t *testing.T) { run(t, command(t, dist, nil, "sha256sum", "--check", "--strict", "SHA256SUMS")) })
	t.Run("a bundle is valid and serves", func(t *testing.T) { testBundles(t, mcpgen, dist) })
	t.Run("the npm packages install offline and serve", func(t *testing.T) { testNPM(t, mcpgen, dist) })
	t.Run("server.json passes the registry's schema", func(t *testing.T) { testRegistry(t, dist) })
}

func testBundles(t *testing.T, mcpgen, dist string) {
	mcpb := judge.Path("interop/node_modules/@anthropic-ai/mcpb/dist/cli/cli.js")
	for _, name := range []string{"notes-1.2.3.mcpb", "notes-1.2.3-linux-" + runtime.GOARCH + ".mcpb"} {
		dir := filepath.Join(t.TempDir(), "with space")
		run(t, judge.Node(t, mcpb, "unpack", filepath.Join(dist, name), dir))
		if out := run(t, judge.Node(t, mcpb, "validate", filepath.Join(dir, "manifest.json"))); !strings.Contains(out, "Icon validation passed") {
			t.Errorf("%s: %s", name, out)
		}
		config := run(t, judge.Node(t, "testdata/host.mjs", dir, `{"page_size": 7, "api_key": "key"}`))
		check(t, scratch.WriteFiles(dir, map[string]string{"host.json": config}))
		if got := run(t, command(t, dir, nil, mcpgen, "call", "show", "--config", "host.json")); got != shown || !strings.Contains(config, `["--schemas","portable"]`) {
			t.Errorf("%s answered %q, as %s", name, got, config)
		}
	}
}

func testNPM(t *testing.T, mcpgen, dist string) {
	node, dir := judge.Node(t).Path, t.TempDir()
	env := []string{
		"npm_config_offline=true", "npm_config_audit=false", "npm_config_update_notifier=false", "npm_config_cache=" + t.TempDir(),
		"NOTES_PAGE_SIZE=7", "NOTES_API_KEY=key",
	}
	// Overrides stand in for a registry, so that npm itself picks the platform's package.
	overrides := map[string]string{}
	tarballs, _ := filepath.Glob(filepath.Join(dist, "npm", "platforms", "*.tgz"))
	for _, tarball := range tarballs {
		overrides["@example/"+strings.TrimSuffix(strings.TrimPrefix(filepath.Base(tarball), "example-"), "-1.2.3.tgz")] = "file:" + tarball
	}
	text, err := json.Marshal(map[string]map[string]string{"overrides": overrides})
	check(t, err)
	check(t, scratch.WriteFiles(dir, map[string]string{"package.json": string(text), "old-node.cjs": "delete process.execve"}))
	run(t, command(t, dir, env, "npm", "install", "--ignore-scripts", filepath.Join(dist, "npm", "example-notes-1.2.3.tgz")))
	installed, _ := filepath.Glob(filepath.Join(dir, "node_modules", "@example", "notes-*"))
	if len(tarballs) != 6 || len(installed) != 1 {
		t.Fatalf("of %d platforms' packages, npm installed %q", len(tarballs), installed)
	}
	if got := run(t, command(t, dir, env, mcpgen, "call", "show", "--", "npx", "@example/notes")); got != shown {
		t.Errorf("through npx it answered %q", got)
	}

	launcher := filepath.Join(dir, "node_modules", ".bin", "notes")
	for _, args := range [][]string{{launcher}, {"--require", "./old-node.cjs", launcher}} {
		wrong := command(t, dir, env, node, append(args, "--page-size", "11")...)
		if out, _ := wrong.CombinedOutput(); wrong.ProcessState.ExitCode() != 2 || !strings.Contains(string(out), "at most 10") {
			t.Errorf("%v: %v: %s", wrong, wrong.ProcessState, out)
		}
		requireSignalEndsServer(t, command(t, dir, env, node, args...))
	}

	check(t, os.RemoveAll(installed[0]))
	if out, err := command(t, dir, env, node, launcher).CombinedOutput(); err == nil || !strings.Contains(string(out), "without --omit=optional") {
		t.Errorf("with no binary: %v: %s", err, out)
	}
}

// requireSignalEndsServer keeps the server's input open, so that only the signal can end it.
func requireSignalEndsServer(t *testing.T, cmd *exec.Cmd) {
	in, err := cmd.StdinPipe()
	check(t, err)
	out, err := cmd.StdoutPipe()
	check(t, err)
	check(t, cmd.Start())
	_, err = io.WriteString(in, `{"jsonrpc":"2.0","id":1,"method":"ping"}`+"\n")
	check(t, err)
	_, err = bufio.NewReader(out).ReadString('\n')
	check(t, err)
	check(t, cmd.Process.Signal(syscall.SIGTERM))
	if err := cmd.Wait(); err != nil {
		t.Errorf("%v did not end cleanly: %v", cmd, err)
	}
}

func testRegistry(t *testing.T, dist string) {
	out, err := command(t, t.TempDir(), nil, "go", "mod", "download", "-json", registryModule).Output()
	if err != nil {
		judge.Missing(t, "the registry's module cannot be had: %v\n%s", err, out)
	}
	var module struct{ Dir, Sum string }
	check(t, json.Unmarshal(out, &module))
	if module.Sum != registrySum {
		t.Fatalf("the registry's module has the checksum %s", module.Sum)
	}
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	schema, err := compiler.Compile(filepath.Join(module.Dir, "internal/validators/schemas/2025-12-11.json"))
	check(t, err)

	var server map[string]any
	check(t, json.Unmarshal(read(t, dist, "server.json"), &server))
	check(t, schema.Validate(server))
	if packages, _ := server["packages"].([]any); len(packages) != 3 {
		t.Errorf("it lists %d packages", len(packages))
	}
	server["description"] = strings.Repeat("a", 101)
	if schema.Validate(server) == nil {
		t.Error("the schema passes what it should not")
	}
}
