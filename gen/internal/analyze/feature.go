package analyze

import (
	"cmp"
	"go/token"
	"go/types"
	"regexp"
	"strings"
	"time"

	"github.com/mcpgen/mcpgen/gen/internal/directive"
	"github.com/mcpgen/mcpgen/gen/internal/model"
	"github.com/mcpgen/mcpgen/internal/names"
)

// scopeToken is RFC 6749's grammar for a scope.
var scopeToken = regexp.MustCompile(`^[!#-\[\]-~]+$`)

const nameRule = "use " + names.Rule

// feature reads the options that tools, resources and prompts share.
func (a *analyzer) feature(m mark) model.Feature {
	documented := m.obj
	if m.exposure != nil {
		documented = m.exposure.method
	}
	f := model.Feature{
		Name:        snakeCase(m.obj.Name()),
		Title:       m.Options.Value("title"),
		Description: cmp.Or(m.Options.Value("description"), a.description(documented)),
		Icons:       a.icons(m.Options),
		Meta:        a.meta(m.Options.Get("meta")),
		Toolset:     a.toolset(m.Options),
		Scopes:      a.scopes(m.Options),
	}
	pos, hint := m.Pos, "add name=NAME, and "+nameRule
	if o := m.Options.Get("name"); o != nil {
		f.Name, pos, hint = o.Value, o.ValuePos, nameRule
	}
	// A resource is found by its URI, so its name is free.
	if m.Name != "resource" && !names.Legal(f.Name) {
		a.Errorf(pos, "%q is not a valid %s name", f.Name, m.Name).Hint("%s", hint)
	}
	a.claim(m.Name, f.Name, f.Name, pos)
	return f
}

func (a *analyzer) scopes(opts directive.Options) []string {
	return a.list(opts.Get("scope"), scopeToken.MatchString, "separate scopes with commas, and use no spaces, quotes or backslashes")
}

// toolset returns the one that the options name, or else the package's.
func (a *analyzer) toolset(opts directive.Options) string {
	a.checkToolset(opts.Get("toolset"))
	if o := a.optionOrDefault(opts, "toolset"); o != nil {
		return o.Value
	}
	return ""
}

func (a *analyzer) checkToolset(o *directive.Option) {
	if o != nil && !names.Legal(o.Value) {
		a.Errorf(o.ValuePos, "%q is not a valid toolset name", o.Value).Hint("name one toolset, and " + nameRule)
	}
}

func (a *analyzer) tool(m mark) {
	opts := m.Options
	defer a.useTagKey(m.obj.(*types.Func), opts.Get("tags"))()
	t := &model.Tool{
		Feature:     a.feature(m),
		Handler:     a.handler(m),
		ReadOnly:    opts.Flag("readonly"),
		Idempotent:  opts.Flag("idempotent"),
		Destructive: stated(opts, "destructive"),
		OpenWorld:   stated(opts, "openworld"),
		Aliases:     a.list(opts.Get("alias"), names.Legal, "separate names with commas, and "+nameRule),
		Timeout:     a.duration(opts.Get("timeout")),
		Rate:        a.rate(opts.Get("rate")),
		Strict:      opts.Flag("strict"),
		Task:        a.taskMode(opts.Get("task")),
	}
	if o := a.optionOrDefault(opts, "output"); o != nil {
		t.Handler.Result.TextOnly = o.Value == "false"
	}
	a.toolApp(t, opts)
	a.out.Tools = append(a.out.Tools, t)
	a.tools = append(a.tools, declaredTool{t, m.Pos})

	for _, alias := range t.Aliases {
		a.claim("tool", alias, alias, opts.Get("alias").ValuePos)
	}
	if t.ReadOnly && opts.Flag("destructive") {
		a.Errorf(opts.Get("destructive").Pos, "a tool cannot be both readonly and destructive").Hint("remove one")
	}
	if t.Description == "" {
		remedy := "write a doc comment"
		if a.exposedAt[m.obj.Pos()] {
			remedy = `add description="..."`
		}
		a.Warnf(m.Pos, "tool %q has no description", t.Name).Hint("%s: it is all that a model has to choose the tool by", remedy)
	}
	if t.Timeout > 0 && !t.Handler.Context {
		a.Warnf(opts.Get("timeout").Pos, "%s takes no context, so a timeout cannot stop it", m.obj.Name()).Hint("make its first parameter a context.Context")
	}
	if t.Task == model.TaskManual && !t.Handler.Context {
		a.Errorf(opts.Get("task").Pos, "%s takes no context, so it cannot call mcp.StartTask", m.obj.Name()).Hint("make its first parameter a context.Context")
	}
	for _, f := range t.Handler.Args.Fields {
		delete(a.oddNames, f)
		if !isPropertyName(f.Name) {
			a.Errorf(a.argumentPos(f, m), "hosts refuse an argument named %q", f.Name).Hint(propertyRule)
		}
	}
	a.checkHeaders(m, t.Handler.Args)
}

const propertyRule = "rename it, with at most 64 ASCII letters, digits, underscores, hyphens and dots"

// argumentPos returns where to report a fault in an argument of m.
func (a *analyzer) argumentPos(f *model.Field, m mark) token.Pos {
	if source := a.fields[f]; source.own {
		return source.pos
	}
	return m.obj.Pos()
}

func (a *analyzer) prompt(m mark) {
	p := &model.Prompt{Feature: a.feature(m), Handler: a.handler(m)}
	a.out.Prompts = append(a.out.Prompts, p)
	for _, f := range p.Handler.Args.Fields {
		delete(a.oddNames, f) // a person reads these, not a model's API
	}
}

func (a *analyzer) form(m mark) {
	name := m.obj.Name()
	named, _ := m.obj.Type().(*types.Named)
	if named == nil || named.TypeParams().Len() > 0 {
		a.Errorf(m.Pos, "a form cannot be generic").Hint("remove the type parameters of %s", name)
		return
	}
	t := a.decoded.build(named, newSite(m.obj.Pos()))
	if t.Kind != model.Struct {
		a.Errorf(m.Pos, "%s is not a plain struct", name).Hint("//mcp:form belongs above a struct type with no unmarshal method")
		return
	}
	for _, f := range t.Fields {
		delete(a.oddNames, f) // a person reads these, not a model's API
		ft := f.Type.Deref()
		if !isChoices(ft, f.Constraints) && !isScalar(ft) {
			a.Errorf(a.argumentPos(f, m), "a form cannot ask for field %s", f.GoName).
				Hint(`a form holds strings, numbers, booleans, enums and slices of enums; exclude this with json:"-"`)
		}
	}
	form := &model.Form{Func: "Ask" + name, Type: t}
	if !m.obj.Exported() {
		r := []rune(name)
		form.Func = "ask" + strings.ToUpper(string(r[0])) + string(r[1:])
	}
	a.out.Forms = append(a.out.Forms, form)
}

// isChoices reports whether t is, on the wire, a list of strings from a fixed set.
func isChoices(t *model.Type, c model.Constraints) bool {
	if t.Kind != model.Slice {
		return false
	}
	item := t.Elem.Deref()
	return item.Kind == model.Enum || item.Kind == model.String && c.Elem != nil && c.Elem.Enum != nil
}

// isScalar reports whether t is one string, number or boolean on the wire. A
// type that has been reported passes.
func isScalar(t *model.Type) bool {
	switch t.Kind {
	case model.Struct, model.Slice, model.Array, model.Map, model.Union, model.Raw, model.Any:
		return false
	case model.JSON:
		return t.JSONType != ""
	}
	return true
}

// stated returns a flag's value, or nil if it was not written.
func stated(opts directive.Options, name string) *bool {
	if opts.Get(name) == nil {
		return nil
	}
	return new(opts.Flag(name))
}

func (a *analyzer) taskMode(o *directive.Option) model.TaskMode {
	switch {
	case o == nil || o.Value == "false":
		return model.TaskNever
	case o.Bare || o.Value == "true" || o.Value == "optional":
		return model.TaskOptional
	case o.Value == "required":
		return model.TaskRequired
	case o.Value == "manual":
		return model.TaskManual
	}
	a.Errorf(o.ValuePos, "unknown task mode %q", o.Value).Respell(o.Value, "the modes are", []string{"optional", "required", "manual"})
	return model.TaskNever
}

func (a *analyzer) duration(o *directive.Option) time.Duration {
	if o == nil {
		return 0
	}
	d, err := time.ParseDuration(o.Value)
	if err != nil || d < 0 || d == 0 && o.Name == "timeout" {
		a.Errorf(o.ValuePos, "%s must be a positive duration, not %q", o.Name, o.Value).Hint("write a number and a unit, such as 500ms, 30s or 1h30m")
		return 0
	}
	return d
}

// list splits an option's value at commas.
func (a *analyzer) list(o *directive.Option, valid func(string) bool, hint string) []string {
	if o == nil {
		return nil
	}
	var items []string
	for item := range strings.SplitSeq(o.Value, ",") {
		if item = strings.TrimSpace(item); valid(item) {
			items = append(items, item)
		} else {
			a.Errorf(o.ValuePos, "%q is not a valid %s", item, o.Name).Hint("%s", hint)
		}
	}
	return items
}
