// Package scratch sets up, for tests, modules that depend on this checkout
// and build without a network.
package scratch

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"

	"golang.org/x/mod/modfile"
)

const modulePath = "github.com/mcpgen/mcpgen"

// The working directory is read at start-up, before any test changes it.
var startDir, _ = os.Getwd()

// Checkout returns the root directory of this repository.
var Checkout = sync.OnceValues(func() (string, error) {
	cmd := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", modulePath)
	cmd.Dir = startDir
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("finding the checkout: %w", err)
	}
	return strings.TrimSpace(string(out)), nil
})

// Module writes go.mod and go.sum in dir, for a module of the given path in
// which "go tool mcpgen" works. It requires all that the checkout does, so
// the module cache has whatever it needs.
func Module(dir, path string) error {
	root, err := Checkout()
	if err != nil {
		return err
	}
	mod, err := os.ReadFile(filepath.Join(root, "go.mod"))
	if err != nil {
		return err
	}
	sum, err := os.ReadFile(filepath.Join(root, "go.sum"))
	if err != nil {
		return err
	}
	text := strings.Replace(string(mod), "module "+modulePath, "module "+path, 1) +
		fmt.Sprintf("\nrequire %s v0.0.0\n\nreplace %[1]s => %s\n", modulePath, modfile.AutoQuote(root))
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(dir, "go.mod"), []byte(text), 0o666); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, "go.sum"), sum, 0o666)
}

// ModuleLike is [Module] for code that imports the nested module in a folder of
// the checkout, such as "adapters/gosdk". It requires all that module does.
func ModuleLike(nested, dir, path string) error {
	root, err := Checkout()
	if err != nil {
		return err
	}
	nested = filepath.Join(root, filepath.FromSlash(nested))
	data, err := os.ReadFile(filepath.Join(nested, "go.mod"))
	if err != nil {
		return err
	}
	sum, err := os.ReadFile(filepath.Join(nested, "go.sum"))
	if err != nil {
		return err
	}
	file, err := modfile.Parse("go.mod", data, nil)
	if err != nil {
		return err
	}
	for _, r := range file.Replace {
		if modfile.IsDirectoryPath(r.New.Path) {
			err = errors.Join(err, file.AddReplace(r.Old.Path, r.Old.Version, filepath.Join(nested, r.New.Path), ""))
		}
	}
	own := file.Module.Mod.Path
	err = errors.Join(err, file.AddRequire(own, "v0.0.0"), file.AddReplace(own, "", nested, ""), file.AddModuleStmt(path))
	if err != nil {
		return err
	}
	return WriteFiles(dir, map[string]string{"go.mod": string(modfile.Format(file.Syntax)), "go.sum": string(sum)})
}

// WriteFiles writes files, keyed by slash-separated paths, under dir.
func WriteFiles(dir string, files map[string]string) error {
	for name, content := range files {
		path := filepath.Join(dir, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
			return err
		}
	}
	return nil
}
