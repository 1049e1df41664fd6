package dev

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// A listing is what "go list" says about a package.
type listing struct {
	ImportPath, Name, Dir             string
	Standard, DepOnly                 bool
	GoFiles, CgoFiles, InvalidGoFiles []string
	EmbedPatterns                     []string
	Error                             *struct{ Err string }
	Module                            *struct {
		Dir, GoMod string
		Main       bool
	}
}

func (b *builder) list(ctx context.Context, flag string) (all []listing, err error) {
	const fields = "ImportPath,Name,Dir,Standard,DepOnly,GoFiles,CgoFiles,InvalidGoFiles,EmbedPatterns,Error,Module"
	out, err := b.goCommand(ctx, "list", b.onPackage([]string{"-e", flag, "-json=" + fields})...)
	for d := json.NewDecoder(bytes.NewReader(out)); d.More(); {
		var p listing
		if err := d.Decode(&p); err != nil {
			return nil, fmt.Errorf("go list: %w", err)
		}
		all = append(all, p)
	}
	return all, err
}

// inputs are the files that a build reads, and that someone may edit.
type inputs struct {
	// packages holds the //go:embed patterns of each package, by its folder.
	packages map[string][]string
	// files are single ones, such as go.mod, which need not exist.
	files map[string]bool
	// modules are the folders of the user's modules, where new packages may appear.
	modules []string
	// generated are the import paths of the packages whose generated files are ours.
	generated []string
}

// findInputs returns nil and an error if the go command cannot list the package.
func (b *builder) findInputs(ctx context.Context) (*inputs, error) {
	all, err := b.list(ctx, "-deps")
	if err != nil {
		return nil, err
	}
	in := &inputs{packages: map[string][]string{}, files: map[string]bool{}}
	in.addModuleFile(b.env.GOMOD, "go.sum")
	for _, file := range b.workFiles() {
		in.addModuleFile(file, "go.work.sum")
	}
	for _, p := range all {
		if p.Standard || p.Dir == "" || contains(b.env.GOMODCACHE, p.Dir) {
			continue
		}
		in.packages[p.Dir] = p.EmbedPatterns
		sources := slices.Concat(p.GoFiles, p.CgoFiles, p.InvalidGoFiles)
		own := p.Module != nil && p.Module.Main
		if !p.DepOnly || own && len(sources) > 0 {
			in.generated = append(in.generated, p.ImportPath)
		}
		if p.Module != nil {
			in.addModuleFile(p.Module.GoMod, "go.sum")
		}
		if own && !slices.Contains(in.modules, p.Module.Dir) {
			in.modules = append(in.modules, p.Module.Dir)
		}
		for _, name := range sources {
			in.addSource(filepath.Join(p.Dir, name), own)
		}
	}
	if len(in.generated) == 0 {
		// The package has gone. Given none, the generator would take the current folder's.
		in.generated = []string{b.Package}
	}
	return in, nil
}

// workFiles returns the go.work files that are or may come to be in force. A folder above
// the module counts only once it has one, as it may be large and busy.
func (b *builder) workFiles() []string {
	files := []string{b.env.GOWORK}
	if b.env.GOWORK == "off" {
		return nil
	}
	for dir := b.Dir; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		file := filepath.Join(dir, "go.work")
		if _, err := os.Stat(file); err == nil || dir == filepath.Dir(b.env.GOMOD) {
			files = append(files, file)
		}
	}
	return files
}

func (in *inputs) addModuleFile(file, sums string) {
	if filepath.IsAbs(file) && file != os.DevNull {
		in.files[file], in.files[filepath.Join(filepath.Dir(file), sums)] = true, true
	}
}

// iconOption finds the images that the generator copies into its output. A false match
// only watches a file in vain.
var iconOption = regexp.MustCompile(`icon=(?:"([^"\n]+)"|([^\s"]+))`)

// addSource adds the files that a Go file stands for or names.
func (in *inputs) addSource(file string, own bool) {
	if info, err := os.Lstat(file); err == nil && info.Mode()&os.ModeSymlink != 0 {
		if target, err := filepath.EvalSymlinks(file); err == nil {
			in.files[target] = true
		}
	}
	if !own {
		return
	}
	text, _ := os.ReadFile(file) // the build reports a failure
	for _, m := range iconOption.FindAllSubmatch(text, -1) {
		if name := string(m[1]) + string(m[2]); !strings.Contains(name, ":") {
			in.files[filepath.Join(filepath.Dir(file), name)] = true
		}
	}
}

// affectedBy reports whether a change to a file or folder can change the build.
func (in *inputs) affectedBy(name string) bool {
	_, inPackage := in.packages[filepath.Dir(name)]
	if inPackage && isSource(filepath.Base(name)) || in.embeds(name) {
		return true
	}
	// A folder on the way to an input may have come or gone.
	for dir := range in.packages {
		if contains(name, dir) {
			return true
		}
	}
	for file := range in.files {
		if contains(name, file) {
			return true
		}
	}
	return false
}

// embeds reports whether a file or folder is embedded, or leads to what may be.
func (in *inputs) embeds(name string) bool {
	var steps []string
	for dir := name; dir != filepath.Dir(dir); {
		steps, dir = slices.Insert(steps, 0, filepath.Base(dir)), filepath.Dir(dir)
		if slices.ContainsFunc(in.packages[dir], func(pattern string) bool { return matchesEmbed(pattern, steps) }) {
			return true
		}
	}
	return false
}

func matchesEmbed(pattern string, steps []string) bool {
	pattern, all := strings.CutPrefix(pattern, "all:")
	globs := strings.Split(pattern, "/")
	for i, step := range steps {
		if i >= len(globs) {
			if !all && isHidden(step) {
				return false
			}
		} else if ok, _ := path.Match(globs[i], step); !ok {
			return false
		}
	}
	return true
}

var sourceExtensions = strings.Fields(".go .c .cc .cpp .cxx .h .hh .hpp .hxx .m .f .F .for .f90 .s .S .sx .swig .swigcxx .syso")

// isSource reports whether the go command builds a file of this name into a program.
func isSource(base string) bool {
	return !isHidden(base) && !strings.HasSuffix(base, "_test.go") && slices.Contains(sourceExtensions, filepath.Ext(base))
}

// isHidden reports whether the go command passes over a name.
func isHidden(base string) bool { return strings.HasPrefix(base, ".") || strings.HasPrefix(base, "_") }

// contains reports whether name is dir, or is under it.
func contains(dir, name string) bool {
	rest, ok := strings.CutPrefix(name, dir)
	return ok && dir != "" && (rest == "" || rest[0] == filepath.Separator)
}
