package load

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/tools/go/packages"

	"github.com/mcpgen/mcpgen/gen/internal/model"
)

// linked gives the package that each option of //mcp:server makes main import.
var linked = map[string]string{"auth": model.AuthPath, "redis": model.RedisPath, "otel": model.OtelPath}

// warnUnlinkable says how to add what a generated main will import, if the module
// lacks it. That is no fault: only once the import is written will the go command
// keep the requirement.
func (p *Program) warnUnlinkable(cfg packages.Config, pkg *ownPackage) error {
	cfg.Dir, cfg.Mode = pkg.Dir, packages.NeedName|packages.NeedImports|packages.NeedDeps|packages.NeedModule
	for _, o := range serverOptions(pkg.Package) {
		path := linked[o.Name]
		if path == "" || o.Value != "true" || p.listed[path] != nil && isUsable(p.listed[path], pkg.listing.Module) {
			continue
		}
		listings, err := packages.Load(&cfg, model.MCPPath, path)
		if err != nil {
			return goError(err)
		}
		found := map[string]*packages.Package{}
		for _, listing := range listings {
			found[listing.ID] = listing
		}
		switch wanted, runtime := found[path], found[model.MCPPath]; {
		case wanted == nil || runtime == nil || runtime.Module == nil || isUsable(wanted, pkg.listing.Module):
		case wanted.Module == nil && path == model.OtelPath:
			p.Faults.Warnf(o.Pos, "otel needs the module %s, which go.mod lacks", path).
				Hint("to add it, run this beside go.mod once the code is generated:\n%s\ngo mod tidy", addOtel(runtime.Module))
		default:
			p.Faults.Warnf(o.Pos, "%s needs modules that go.mod or go.sum lacks", o.Name).
				Hint("to add them, run this once the code is generated:\ngo mod tidy")
		}
	}
	return nil
}

// isUsable reports whether a module can import root as it is. The go command lists
// a package that go.sum covers, but builds it only if go.mod names its modules.
func isUsable(root *packages.Package, importer *packages.Module) bool {
	required := map[string]bool{}
	data, _ := os.ReadFile(importer.GoMod) // the go command has just read it
	if file, err := modfile.ParseLax(importer.GoMod, data, nil); err == nil {
		for _, r := range file.Require {
			required[r.Mod.Path] = true
		}
	}
	for listing := range packages.Postorder([]*packages.Package{root}) {
		if m := listing.Module; len(listing.Errors) > 0 || m != nil && !m.Main && !required[m.Path] {
			return false
		}
	}
	return true
}

// addOtel returns the command that adds mcpotel from where mcpgen comes from.
func addOtel(mcpgen *packages.Module) string {
	folder, version := strings.TrimPrefix(model.OtelPath, mcpgen.Path), mcpgen.Version
	var target string
	switch r := mcpgen.Replace; {
	case mcpgen.Main:
		return "go work use " + quote(filepath.Join(mcpgen.Dir, folder))
	case r == nil:
		return fmt.Sprintf("go mod edit -require=%s@%s", model.OtelPath, version)
	case r.Version == "":
		target = strings.TrimRight(r.Path, `/\`) + folder
	default:
		target = r.Path + folder + "@" + r.Version
	}
	return fmt.Sprintf("go mod edit -require=%s@%s %s", model.OtelPath, version, quote("-replace="+model.OtelPath+"="+target))
}

var plainWord = regexp.MustCompile(`^[\w./=@:-]+$`)

// quote makes text one word for a POSIX shell and, but for a ' in it, PowerShell.
func quote(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
