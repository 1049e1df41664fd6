package install

import (
	"io/fs"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/interop/internal/judge"
)

const (
	module  = "github.com/mcpgen/mcpgen"
	command = module + "/cmd/mcpgen"
	// Each way has a version of its own, so that neither finds the other's in
	// the module cache.
	gitVersion = "v0.1.0"
	zipVersion = "v0.2.0"
	// maxToolModules is the most modules that the tool line may add to a user's go.mod.
	maxToolModules = 28
)

// nested is the folders of the modules, besides the root, that users import.
var nested = []string{"runtime/mcpotel", "adapters/gosdk", "adapters/mcpgo"}

// A shell is the variables that programs get besides this process's.
type shell []string

func (s shell) with(variables ...string) shell { return slices.Concat(s, variables) }

func (s shell) run(t *testing.T, dir, program string, args ...string) string {
	t.Helper()
	var stderr strings.Builder
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir, cmd.Stderr = dir, &stderr
	cmd.Env = append(cmd.Environ(), s...)
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s %s: %v\n%s%s", program, strings.Join(args, " "), err, out, &stderr)
	}
	return strings.TrimSpace(string(out))
}

func fileURL(path ...string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(filepath.Join(path...)), "/")}).String()
}

// publish commits the modules' files, as they are on disk, to a new repository.
func publish(t *testing.T, sh shell) string {
	repo, checkout := t.TempDir(), os.DirFS(judge.Path("."))
	err := fs.WalkDir(checkout, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || name == ".git" && !entry.IsDir():
			return err
		case name == ".git" || name == "interop":
			return fs.SkipDir
		case entry.IsDir():
			return os.MkdirAll(filepath.Join(repo, name), 0o777)
		}
		data, err := fs.ReadFile(checkout, name)
		if err != nil {
			return err
		}
		return os.WriteFile(filepath.Join(repo, name), data, 0o666)
	})
	if err != nil {
		t.Fatal(err)
	}
	git := func(args ...string) {
		sh.run(t, repo, "git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...)
	}
	git("init")
	git("add", ".")
	for _, version := range []string{gitVersion, zipVersion} {
		git("commit", "--allow-empty", "-m", version)
		git("tag", version)
		for _, folder := range nested {
			git("tag", folder+"/"+version)
		}
	}
	git("commit", "--allow-empty", "-m", "unreleased")
	return repo
}

func TestInstallThenStartAProject(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		judge.Missing(t, "%v", err)
	}
	sh := shell{"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "GOWORK=off", "GOFLAGS=-modcacherw"}
	repo := publish(t, sh)

	// Tidying puts every dependency in the usual module cache. From then on that
	// is the only proxy, and nothing is added to it.
	for _, folder := range append(nested, ".") {
		sh.run(t, filepath.Join(repo, folder), "go", "mod", "tidy")
	}
	dependencies := fileURL(sh.run(t, repo, "go", "env", "GOMODCACHE"), "cache", "download")
	sh = sh.with("GOMODCACHE="+t.TempDir(), "GOPROXY="+dependencies, "GOSUMDB=off", "GOPRIVATE=", "GONOPROXY=")
	viaGit := sh.with("GOPRIVATE=github.com/mcpgen", "GIT_CONFIG_COUNT=1",
		"GIT_CONFIG_KEY_0=url."+fileURL(repo)+".insteadOf", "GIT_CONFIG_VALUE_0=https://"+module)

	t.Run("from a git URL", func(t *testing.T) { tryRelease(t, viaGit, gitVersion) })

	t.Run("from a zip behind a file proxy", func(t *testing.T) {
		cache := t.TempDir()
		viaGit.with("GOMODCACHE="+cache).run(t, t.TempDir(), "go", append([]string{"mod", "download", module + "@" + zipVersion}, nestedAt(zipVersion)...)...)
		tryRelease(t, sh.with("GOPROXY="+fileURL(cache, "cache", "download")+","+dependencies), zipVersion)
	})

	t.Run("from a plain clone", func(t *testing.T) {
		clone, bin := filepath.Join(t.TempDir(), "my clone"), t.TempDir()
		sh.run(t, repo, "git", "clone", repo, clone)
		sh.with("GOBIN="+bin).run(t, clone, "go", "install", "./cmd/mcpgen")
		mcpgen := filepath.Join(bin, "mcpgen")
		if got := sh.run(t, bin, mcpgen, "version"); !strings.HasPrefix(got, "mcpgen v0.2.1-0.") {
			t.Fatalf("got %q, want a version that no proxy has", got)
		}
		tryInit(t, sh, t.TempDir(), "v0.0.0", mcpgen)
	})
}

// nestedAt names the nested modules at a version, as the go command takes them.
func nestedAt(version string) (queries []string) {
	for _, folder := range nested {
		queries = append(queries, module+"/"+folder+"@"+version)
	}
	return queries
}

func tryRelease(t *testing.T, sh shell, version string) {
	t.Run("go install", func(t *testing.T) {
		bin := t.TempDir()
		sh.with("GOBIN="+bin).run(t, bin, "go", "install", command+"@"+version)
		tryInit(t, sh, t.TempDir(), version, filepath.Join(bin, "mcpgen"))
	})
	t.Run("go get -tool", func(t *testing.T) {
		dir := t.TempDir()
		sh.run(t, dir, "go", "mod", "init", "example.com/existing")
		sh.run(t, dir, "go", "get", "-tool", command+"@"+version)
		const source = "package main\n\n//go:generate go tool mcpgen\n\n// Add adds.\n//\n//mcp:tool\nfunc Add(a, b int) int { return a + b }\n"
		if err := os.WriteFile(filepath.Join(dir, "add.go"), []byte(source), 0o666); err != nil {
			t.Fatal(err)
		}
		sh.run(t, dir, "go", "generate")
		sh.run(t, dir, "go", "mod", "tidy")
		added := strings.Count(sh.run(t, dir, "go", "mod", "edit", "-json"), `"Version":`)
		if t.Logf("the tool line adds %d modules", added); added == 0 || added > maxToolModules {
			t.Errorf("want 1 to %d", maxToolModules)
		}
		if got := sh.run(t, dir, "go", "tool", "mcpgen", "call", "add", "a=2", "b=3", "--", "go", "run", "."); got != "5" {
			t.Errorf("add gave %q", got)
		}
		tryInit(t, sh, dir, version, "go", "tool", "mcpgen")
	})
	// Compiling these from a new module cache takes minutes, so their imports are only resolved.
	t.Run("nested modules", func(t *testing.T) {
		dir, source := t.TempDir(), "package existing\n\n"
		for _, folder := range nested {
			source += "import _ " + strconv.Quote(module+"/"+folder) + "\n"
		}
		if err := os.WriteFile(filepath.Join(dir, "imports.go"), []byte(source), 0o666); err != nil {
			t.Fatal(err)
		}
		sh.run(t, dir, "go", "mod", "init", "example.com/existing")
		sh.run(t, dir, "go", append([]string{"get", module + "@" + version}, nestedAt(version)...)...)
		sh.run(t, dir, "go", "mod", "tidy")
		used := strings.Split(sh.run(t, dir, "go", "list", "-deps", "-f", "{{with .Module}}{{.Path}}@{{.Version}}{{end}}"), "\n")
		for _, want := range append(nestedAt(version), module+"@"+version) {
			if !slices.Contains(used, want) {
				t.Errorf("the module does not use %s", want)
			}
		}
	})
}

// tryInit starts a project, which must depend on the given version of mcpgen,
// and does what its README says.
func tryInit(t *testing.T, sh shell, parent, version string, mcpgen ...string) {
	sh.run(t, parent, mcpgen[0], append(mcpgen[1:], "init", "my server")...)
	dir := filepath.Join(parent, "my server")
	if got := sh.run(t, dir, "go", "list", "-m", "-f", "{{.Version}}", module); got != version {
		t.Errorf("the project depends on %s, want %s", got, version)
	}
	sh.run(t, dir, "go", "mod", "tidy", "-diff")
	sh.run(t, dir, "go", "tool", "mcpgen", "check")
	if got := sh.run(t, dir, "go", "test", "./..."); !strings.HasPrefix(got, "ok") {
		t.Errorf("go test: %s", got)
	}
	sh.run(t, dir, "go", "build")
	if got := sh.run(t, dir, "go", "tool", "mcpgen", "call", "greet", "name=Ada", "--", "./my-server"); got != "Hello, Ada!" {
		t.Errorf("greet gave %q", got)
	}
}
