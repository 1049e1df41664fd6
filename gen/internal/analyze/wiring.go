package analyze

import (
	"cmp"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/gen/internal/directive"
	"github.com/mcpgen/mcpgen/gen/internal/model"
	"github.com/mcpgen/mcpgen/gen/internal/source"
	"github.com/mcpgen/mcpgen/internal/names"
	"github.com/mcpgen/mcpgen/runtime/mcprate"
)

// wiringOptions are the options of //mcp:server that only a generated main obeys.
var wiringOptions = []string{"include", "env", "auth", "redis", "otel"}

var envPrefix = regexp.MustCompile(`^_*[A-Za-z]\w*$`)

// wire works out what the package's generated main does, if it has one. The
// directive may be nil. The included packages have been analysed already.
func (a *analyzer) wire(d *directive.Directive, own *part) {
	var opts directive.Options
	if d != nil {
		opts = slices.DeleteFunc(slices.Clone(d.Options), func(o directive.Option) bool {
			return !slices.Contains(wiringOptions, o.Name) || o.Value == "false"
		})
	}
	server := a.out.Server
	if server == nil || !server.Main {
		a.reportUnwired(opts, own)
		return
	}
	if o := opts.Get("auth"); o != nil && !server.HTTP {
		a.Errorf(o.Pos, "auth applies only to HTTP, which this server does not serve").Hint("add http")
	}

	included := a.included(opts.Get("include"))
	parts := append([]*part{own}, included...)
	w := &model.Wiring{Auth: opts.Flag("auth"), Redis: opts.Flag("redis"), Otel: opts.Flag("otel")}
	r, flags := &resolver{analyzer: a, out: w, parts: parts}, newSettingNames(server.HTTP, w)
	for _, p := range parts {
		w.Slog = w.Slog || p.pkg.ImportNames["log"] != "" || p.pkg.ImportNames["log/slog"] != ""
		for _, m := range p.configs {
			config := a.config(m, flags)
			w.Configs = append(w.Configs, config)
			r.offer(m.obj.Type(), &supply{mark: m, variable: config.Variable})
		}
		for _, s := range p.providers {
			r.offer(s.result, &supply{mark: s.mark, provider: s})
		}
	}
	w.EnvPrefix = a.envPrefix(opts.Get("env"), parts)
	r.resolve(own, included)
	if len(opts)+len(own.marks) > 0 {
		server.Wiring = w
	}
}

// reportUnwired reports what asks for a generated main where there is none. A
// library's directives are for the servers that include it.
func (a *analyzer) reportUnwired(opts directive.Options, own *part) {
	hint := "remove func main, or remove this and do the same in your own main"
	if a.pkg.Name != "main" {
		hint = "move it to the //mcp:server of a package main"
	}
	for _, o := range opts {
		a.Errorf(o.Pos, "%s would have no effect, since mcpgen does not write this package's main", o.Name).Hint("%s", hint)
	}
	if a.pkg.Name == "main" {
		for _, m := range own.marks {
			a.Errorf(m.Pos, "//mcp:%s would have no effect, since mcpgen does not write this package's main", m.Name).Hint("%s", hint)
		}
	}
}

// included returns the parts that include= names: in the order of its patterns,
// and for each in order of import path.
func (a *analyzer) included(o *directive.Option) (parts []*part) {
	for _, pattern := range a.list(o, source.IsRelativePattern, "name folders from this package's, as in ./store or ./internal/..., and separate them with commas") {
		matched := false
		for _, pkg := range a.pkg.Includes[pattern] {
			p := a.parts[pkg]
			if p == nil || pkg.Name == "main" || !p.model.Register && p.marks == nil {
				continue
			}
			matched = true
			if !a.canName(types.NewTypeName(token.NoPos, pkg.Types, "T", nil)) {
				a.Errorf(o.ValuePos, "package %s is internal to another, so this one cannot import it", pkg.Path).Hint("move it, or narrow the pattern %s", pattern)
			} else if !slices.Contains(parts, p) {
				parts = append(parts, p)
			}
		}
		if !matched {
			a.Errorf(o.ValuePos, "%s matches no library of this module with anything to include", pattern).
				Hint("name, from this package's folder, packages that have features, configuration or providers")
		}
	}
	for _, p := range parts {
		a.includes[a.pkg] = append(a.includes[a.pkg], p.pkg)
	}
	return parts
}

// envPrefix returns the prefix of the server's variables, or "" if it has none.
func (a *analyzer) envPrefix(o *directive.Option, parts []*part) string {
	prefix, pos := names.Env(a.out.Server.Name), token.NoPos
	for _, p := range slices.Backward(parts) {
		if p.configs != nil {
			pos = p.configs[0].Pos
		}
	}
	if o != nil {
		if pos = cmp.Or(o.ValuePos, o.Pos); !o.Bare {
			prefix = o.Value
		}
	}
	if !pos.IsValid() {
		return ""
	}
	if !envPrefix.MatchString(prefix) {
		a.Errorf(pos, "%q cannot start the name of an environment variable", prefix).
			Hint("give //mcp:server env=PREFIX, with a letter and then ASCII letters, digits and underscores")
	}
	return strings.TrimRight(names.Env(prefix), "_")
}

func (a *analyzer) rate(o *directive.Option) model.Rate {
	if o == nil {
		return model.Rate{}
	}
	rate, err := mcprate.Parse(o.Value)
	if err != nil {
		a.Errorf(o.ValuePos, "%q is not a valid rate", o.Value).Hint("%v", err)
	}
	return model.Rate(rate)
}

// includedFirst puts last the packages that include others.
func includedFirst(roots []*source.Package) []*source.Package {
	return slices.SortedStableFunc(slices.Values(roots), func(x, y *source.Package) int {
		return min(len(x.Includes), 1) - min(len(y.Includes), 1)
	})
}
