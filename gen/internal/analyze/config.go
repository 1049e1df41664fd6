package analyze

import (
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/gen/internal/model"
)

// maxSettingFields limits the fields of a configuration, counting those of a
// nested struct at each use.
const maxSettingFields = 2000

var flagName = regexp.MustCompile(`^[a-z][a-z0-9]*(-[a-z0-9]+)*$`)

func (a *analyzer) isConfig(m mark) bool {
	named, _ := m.obj.Type().(*types.Named)
	if _, isStruct := m.obj.Type().Underlying().(*types.Struct); named == nil || !isStruct || named.TypeParams().Len() > 0 {
		a.reportNotConfig(m)
		return false
	}
	return true
}

func (a *analyzer) reportNotConfig(m mark) {
	a.Errorf(m.Pos, "%s is not a plain struct", m.obj.Name()).Hint("//mcp:config belongs above a struct type with no type parameters and no unmarshal method")
}

// settingNames holds the names that a server's settings have taken.
type settingNames struct {
	fields map[string]token.Pos
	// options gives, for a flag that //mcp:server asks for, the option that does.
	// A setting may replace any other built-in flag.
	options map[string]string
}

func newSettingNames(http bool, w *model.Wiring) settingNames {
	n := settingNames{map[string]token.Pos{}, map[string]string{}}
	reserve := func(asked bool, option string, flags ...string) {
		for _, flag := range flags {
			if asked {
				n.options[flag] = option
			}
		}
	}
	reserve(http, "http", "http")
	reserve(w.Auth, "auth", "auth-issuer", "auth-resource", "auth-audience", "auth-scopes", "auth-token", "auth-token-file", "no-auth",
		"auth-scope-prefix", "auth-scope-claims", "auth-client-ids", "auth-allow-id-tokens")
	reserve(w.Redis, "redis", "redis")
	reserve(w.Otel && http, "otel", "metrics")
	return n
}

// A configReader flattens one configuration into settings.
type configReader struct {
	*analyzer
	mark
	names    settingNames
	settings []*model.Setting
	open     []*model.Type // the structs being flattened
	visited  int
	searched map[*model.Type]bool // for secrets
}

// config models a configuration, of this package or of one that it includes.
func (a *analyzer) config(m mark, names settingNames) *model.Config {
	t := a.decoded.build(m.obj.Type(), newSite(m.obj.Pos()))
	c := &configReader{analyzer: a, mark: m, names: names, searched: map[*model.Type]bool{}}
	if t.Kind == model.Struct {
		c.flatten(t, model.Setting{Field: model.Field{Required: true}})
	} else if t.Kind != model.Invalid {
		a.reportNotConfig(m)
	}
	return &model.Config{Type: t.Go, Variable: a.variable(m.obj.Type(), m.obj), Settings: c.settings}
}

// flatten adds the fields of a struct, which outer leads to.
func (c *configReader) flatten(t *model.Type, outer model.Setting) {
	c.open = append(c.open, t)
	defer func() { c.open = c.open[:len(c.open)-1] }()
	for _, f := range t.Fields {
		if c.visited++; c.visited > maxSettingFields {
			c.Errorf(c.Pos, "%s is over the limit of %d fields, with those of the structs in it", c.obj.Name(), maxSettingFields).Hint("take some of them from a file")
			return
		}
		tag := c.fields[f].tag
		s := model.Setting{Field: *f, Secret: outer.Secret || tag.marked("secret")}
		s.Name = strings.TrimPrefix(outer.Name+"-"+strings.Join(words(f.Name), "-"), "-")
		s.Via = slices.Concat(outer.Via, f.Via)
		s.JSONType = target{t: f.Type.Deref(), c: &f.Constraints}.jsonType()
		// Nobody expects to have to write --verbose=false.
		s.Required = f.Required && outer.Required && (s.JSONType != "boolean" || tag.options(discard).Flag("required"))
		if f.Type.Kind == model.Struct && f.Default == "" && !slices.Contains(c.open, f.Type) {
			s.Via = append(s.Via, model.Embedded{GoName: f.GoName})
			c.flatten(f.Type, s)
		} else {
			c.add(&s, f)
		}
	}
}

func (c *configReader) add(s *model.Setting, f *model.Field) {
	pos := c.argumentPos(f, c.mark)
	c.settings = append(c.settings, s)
	delete(c.oddNames, f) // no model reads it
	s.Nullable, s.Unadvertised, s.Header = false, false, ""
	if !flagName.MatchString(s.Name) {
		c.Errorf(pos, "%q cannot be the name of a flag", s.Name).Hint(`name it in ASCII letters and digits, with a tag such as json:"page_size"`)
	}
	c.claim(s.Name, pos)
	switch {
	case s.Secret && (s.JSONType != "string" || f.Type.Deref().Kind == model.Bytes):
		c.Errorf(pos, "secret %s is not a string, so its value could not be kept out of logs", f.GoName).Hint("make it a string, and parse it in a provider")
	case s.Secret:
		c.claim(s.Name+"-file", pos)
	default:
		c.checkNoSecrets(f.Type, s)
	}
}

// claim takes a flag's name, and with it the name of a variable.
func (c *configReader) claim(name string, pos token.Pos) {
	const hint = "rename the field, or give it another name in its json tag"
	if option := c.names.options[name]; option != "" {
		c.Errorf(pos, "the option %s of //mcp:server already has a setting named %s", option, name).Hint(hint)
	} else if first, taken := c.names.fields[name]; taken {
		c.Errorf(pos, "the name %s is already that of a setting, or of a secret's file, at %s", name, c.where(first, pos)).Hint(hint)
	} else {
		c.names.fields[name] = pos
	}
}

// checkNoSecrets reports secrets within a value that is given whole, as JSON.
func (c *configReader) checkNoSecrets(t *model.Type, s *model.Setting) {
	if c.searched[t] {
		return
	}
	c.searched[t] = true
	for _, f := range t.Fields {
		if tag := c.fields[f].tag; tag != nil && tag.marked("secret") {
			c.Errorf(c.argumentPos(f, c.mark), "secret %s would be given on the command line, as part of --%s", f.GoName, s.Name).
				Hint("reach it from %s through plain struct fields alone, with no pointer, slice or map", c.obj.Name())
		}
	}
	for _, child := range t.Children() {
		c.checkNoSecrets(child, s)
	}
}
