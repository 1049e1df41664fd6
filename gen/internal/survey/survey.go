// Package survey finds the server that some packages stand for, and every
// package whose features are on it, by following calls of NewMCPServer and
// RegisterMCP through the source.
package survey

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/gen/internal/diag"
	"github.com/mcpgen/mcpgen/gen/internal/load"
	"github.com/mcpgen/mcpgen/gen/internal/model"
	"github.com/mcpgen/mcpgen/gen/internal/source"
)

// A Scope is the packages that patterns match, and what those import.
type Scope struct {
	// Patterns match them all, as far as they are the user's.
	Patterns []string
	named    map[string]bool
}

// Expand finds the scope of the patterns. It leaves their faults to the loader.
func Expand(ctx context.Context, config load.Config, patterns []string) Scope {
	if len(patterns) == 0 {
		patterns = []string{"."}
	}
	args := []string{"list", "-e", "-deps", "-f", `{{if and .Module .Module.Main}}{{.DepOnly}} {{.ImportPath}}{{end}}`}
	if len(config.Tags) > 0 {
		args = append(args, "-tags="+strings.Join(config.Tags, ","))
	}
	cmd := exec.CommandContext(ctx, "go", slices.Concat(args, []string{"--"}, patterns)...)
	cmd.Dir, cmd.Env = config.Dir, config.Env
	out, _ := cmd.Output()

	s := Scope{Patterns: slices.Clone(patterns), named: map[string]bool{}}
	for line := range strings.Lines(string(out)) {
		switch depOnly, pkg, _ := strings.Cut(strings.TrimSpace(line), " "); {
		case depOnly == "false":
			s.named[pkg] = true
		case depOnly == "true" && !strings.HasPrefix(pkg, path.Dir(model.MCPPath)+"/"):
			s.Patterns = append(s.Patterns, pkg)
		}
	}
	return s
}

// A Server is a server's options, and its packages in order of registration.
type Server struct {
	Options  *model.Server
	Packages []*model.Package
	// Warnings name the features that cannot be known without running the program.
	Warnings *diag.List
}

// Find returns the one server of the scope's named packages. If none of them
// makes a server, they are taken as the parts of one.
func (s Scope) Find(program source.Program, models map[*source.Package]*model.Package) (*Server, error) {
	var named []*source.Package
	var servers []*trace
	for _, pkg := range program.Roots() {
		if !s.named[pkg.Path] {
			continue
		}
		named = append(named, pkg)
		if m := models[pkg]; pkg.Name == "main" || m != nil && m.Server != nil {
			if t := follow(program, models, pkg); t.made != nil || t.registered != nil {
				servers = append(servers, t)
			}
		}
	}
	// A library's server is not another one when a named program runs it.
	servers = slices.DeleteFunc(slices.Clone(servers), func(t *trace) bool {
		return slices.ContainsFunc(servers, func(other *trace) bool { return other != t && slices.Contains(other.registered, t.starts[0]) })
	})
	if len(servers) == 0 {
		servers = append(servers, follow(program, models, named...))
	}

	t := servers[0]
	var rivals []*source.Package
	for _, server := range servers {
		rivals = append(rivals, server.starts[:min(1, len(server.starts))]...)
	}
	if len(rivals) < 2 {
		rivals = t.made
	}
	switch {
	case len(rivals) > 1:
		var list strings.Builder
		for _, pkg := range rivals {
			list.WriteString("\n\t" + pkg.Path)
		}
		return nil, fmt.Errorf("there are %d servers here; name the package of one:%s", len(rivals), &list)
	case t.registered == nil:
		return nil, errors.New("found no server, tool, resource or prompt; name the server's package, as in ./cmd/server")
	}

	server := &Server{Options: &model.Server{Name: filepath.Base(t.starts[0].Dir)}, Warnings: t.warnings(named)}
	if t.made != nil {
		server.Options = models[t.made[0]].Server
	}
	for _, pkg := range t.registered {
		server.Packages = append(server.Packages, models[pkg])
	}
	return server, nil
}

func (t *trace) warnings(named []*source.Package) *diag.List {
	list := &diag.List{Fset: t.program.FileSet()}
	for name := range t.unknown {
		list.Warnf(name.Pos(), "what this %s adds is left out", name.Name).
			Hint("only the annotated features of this module are known without running the server")
	}
	for _, pkg := range named {
		if m := t.models[pkg]; m != nil && m.Register && !slices.Contains(t.registered, pkg) {
			list.Warnf(pkg.Files[0].Name.Pos(), "package %s is left out, as the server never calls its RegisterMCP", pkg.Name)
		}
	}
	return list
}
