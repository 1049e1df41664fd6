package load

import (
	"go/token"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/mcpgen/mcpgen/gen/internal/diag"
	"github.com/mcpgen/mcpgen/gen/internal/directive"
	"github.com/mcpgen/mcpgen/gen/internal/source"
)

// serverOptions returns the options of a main package's //mcp:server. Its faults
// are left to the analysis.
func serverOptions(pkg *source.Package) directive.Options {
	quiet := func(token.Pos, string, ...any) *diag.Diagnostic { return new(diag.Diagnostic) }
	for _, file := range pkg.Files {
		if file.Doc == nil || pkg.Name != "main" {
			continue
		}
		for _, d := range directive.Parse(file.Doc, quiet) {
			if d.Name == "server" {
				return d.Options
			}
		}
	}
	return nil
}

// An inclusion is one pattern of a server's include=, and what it matches.
type inclusion struct {
	server  *source.Package
	pattern string
	paths   []string
}

// include adds to the roots the packages that their servers include.
func (p *Program) include(cfg packages.Config, patterns []string, roots []*ownPackage) ([]*ownPackage, error) {
	var inclusions []inclusion
	var added []string
	for _, root := range roots {
		for pattern := range strings.SplitSeq(serverOptions(root.Package).Value("include"), ",") {
			if pattern = strings.TrimSpace(pattern); !source.IsRelativePattern(pattern) {
				continue
			}
			paths, err := match(cfg, root.Dir, pattern)
			if err != nil {
				return nil, err
			}
			inclusions = append(inclusions, inclusion{root.Package, pattern, paths})
			added = append(added, slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return p.own[path] != nil })...)
		}
	}
	// Most often the old output imports them all, so they are listed already.
	if slices.ContainsFunc(added, func(path string) bool { return p.listed[path] == nil }) {
		if _, err := p.list(cfg, slices.Concat(patterns, added)); err != nil {
			return nil, err
		}
	}
	for _, path := range added {
		if listing := p.listed[path]; listing != nil && p.own[path] == nil {
			pkg, err := p.readRoot(listing)
			if err != nil {
				return nil, err
			}
			roots = append(roots, pkg)
		}
	}
	for _, in := range inclusions {
		if in.server.Includes == nil {
			in.server.Includes = map[string][]*source.Package{}
		}
		for _, path := range in.paths {
			if pkg := p.Own(path); pkg != nil {
				in.server.Includes[in.pattern] = append(in.server.Includes[in.pattern], pkg)
			}
		}
	}
	return roots, nil
}

// match returns the import paths of the user's libraries that a pattern matches.
func match(cfg packages.Config, dir, pattern string) (paths []string, err error) {
	cfg.Dir, cfg.Mode = dir, packages.NeedName|packages.NeedModule
	listings, err := packages.Load(&cfg, pattern)
	if err != nil {
		return nil, goError(err)
	}
	for _, listing := range listings {
		if isOwn(listing) && listing.Name != "main" {
			paths = append(paths, listing.PkgPath)
		}
	}
	slices.Sort(paths)
	return paths, nil
}
