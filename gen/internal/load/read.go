package load

import (
	"bytes"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/mcpgen/mcpgen/gen/internal/directive"
	"github.com/mcpgen/mcpgen/gen/internal/model"
	"github.com/mcpgen/mcpgen/gen/internal/source"
)

const parseMode = parser.ParseComments | parser.SkipObjectResolution

// readRoot parses a package that a pattern matched.
func (p *Program) readRoot(listing *packages.Package) (*ownPackage, error) {
	if len(listing.GoFiles) == 0 && len(listing.IgnoredFiles) == 0 && len(listing.Errors) > 0 {
		return nil, errors.New(listing.Errors[0].Msg)
	}
	if len(listing.GoFiles) > 0 && (listing.Module == nil || !listing.Module.Main) {
		return nil, fmt.Errorf("package %s is outside the current module, so its files are not ours to write", listing.PkgPath)
	}
	pkg, err := p.read(listing)
	if err != nil {
		return nil, err
	}
	pkg.root = true

	entries, err := os.ReadDir(pkg.Dir)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		name := entry.Name()
		path := filepath.Join(pkg.Dir, name)
		if filepath.Ext(name) != ".go" || strings.ContainsAny(name[:1], "._") || name == model.FileName || p.oldOutput[pkg.Package][name] != nil || slices.Contains(listing.GoFiles, path) {
			continue
		}
		// Faults in a file that is not compiled are no concern of this run.
		if file, _ := parser.ParseFile(p.fset, path, nil, parseMode); file != nil {
			pkg.Others = append(pkg.Others, file)
		}
	}
	return pkg, nil
}

// read parses the compiled files of one of the user's packages.
func (p *Program) read(listing *packages.Package) (*ownPackage, error) {
	if pkg := p.own[listing.PkgPath]; pkg != nil {
		return pkg, nil
	}
	pkg := &ownPackage{listing: listing, Package: &source.Package{
		Path: listing.PkgPath, Name: listing.Name, Dir: listing.Dir, ImportNames: map[string]string{},
	}}
	for path, imported := range listing.Imports {
		pkg.ImportNames[path] = imported.Name
	}
	if isOwn(listing) {
		p.own[pkg.Path] = pkg
	}
	old, occupied, err := readOutputs(pkg.Dir)
	if err != nil {
		return nil, err
	}
	p.oldOutput[pkg.Package], pkg.Occupied, pkg.BuildOutputs = old, occupied, map[string]string{}
	for name, src := range old {
		if name != model.FileName {
			_, rest, _ := strings.Cut(string(src), "\n//go:build ")
			pkg.BuildOutputs[name], _, _ = strings.Cut(rest, "\n")
		}
	}
	for _, path := range slices.Sorted(slices.Values(listing.GoFiles)) {
		if old[filepath.Base(path)] != nil {
			continue
		}
		src, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		file, err := parser.ParseFile(p.fset, path, src, parseMode)
		if err != nil {
			pkg.syntaxErrors = append(pkg.syntaxErrors, err)
			// The parser may have given up before a directive, and the output
			// must not be removed for that.
			pkg.Annotated = pkg.Annotated || len(old) > 0 || bytes.Contains(src, []byte("//mcp:"))
		}
		pkg.Files = append(pkg.Files, file)
		pkg.Annotated = pkg.Annotated || slices.ContainsFunc(file.Comments, func(g *ast.CommentGroup) bool {
			return slices.ContainsFunc(g.List, directive.Mentioned)
		})
	}
	return pkg, nil
}

// readOutputs returns the files that we wrote in a folder, by name, and whether
// another has the name of the usual one.
func readOutputs(dir string) (ours map[string][]byte, occupied bool, err error) {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, false, err
	}
	ours = map[string][]byte{}
	for _, entry := range entries {
		if name := entry.Name(); model.IsFileName(name) {
			src, foreign, err := readOutput(filepath.Join(dir, name), model.Header)
			if err != nil {
				return nil, false, err
			}
			if occupied = occupied || foreign && name == model.FileName; src != nil {
				ours[name] = src
			}
		}
	}
	return ours, occupied, nil
}

// readOutput returns the file at path if we wrote it, as it was before any
// checkout or editor changed its line ends.
func readOutput(path, header string) (ours []byte, occupied bool, err error) {
	src, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, false, nil
	}
	if err != nil {
		return nil, false, err
	}
	if src = bytes.TrimPrefix(src, []byte("\uFEFF")); bytes.IndexByte(src, '\r') >= 0 {
		src = bytes.ReplaceAll(src, []byte("\r\n"), []byte("\n"))
	}
	for line := range bytes.Lines(src) {
		if string(bytes.TrimSpace(line)) == header {
			return src, false, nil
		}
		if bytes.HasPrefix(line, []byte("package ")) {
			break
		}
	}
	return nil, true, nil
}
