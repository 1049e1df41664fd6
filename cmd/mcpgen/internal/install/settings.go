package install

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/cmd/mcpgen/internal/hosts"
	"github.com/mcpgen/mcpgen/cmd/mcpgen/internal/terminal"
	"github.com/mcpgen/mcpgen/internal/names"
	"github.com/mcpgen/mcpgen/internal/rawschema"
	"github.com/mcpgen/mcpgen/runtime/mcpclient"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// Config is what a server declares with //mcp:config.
type Config struct {
	prefix   string
	Settings []Setting
}

// A Setting is one flag and its variable.
type Setting struct {
	Name, Variable   string
	Secret, Required bool
	Schema           mcpjson.Raw
}

// ParseConfig reads it from a manifest.
func ParseConfig(manifest []byte) (c Config) {
	config := mcpjson.Raw(manifest).Get("config")
	c.prefix, _ = config.Get("envPrefix").Text()
	secrets := map[string]bool{}
	for secret := range config.Get("secrets").Elements() {
		name, _ := secret.Text()
		secrets[name] = true
	}
	schema := rawschema.Open(config.Get("schema"))
	required := schema.Required()
	for _, p := range schema.Properties() {
		c.Settings = append(c.Settings, Setting{p.Name, c.Variable(p.Name), secrets[p.Name], required[p.Name], p.Value})
	}
	return c
}

// Variable returns the name of the variable of a setting or a built-in flag.
func (c Config) Variable(name string) string { return names.Env(c.prefix + "_" + name) }

// An Interview completes a server's variables.
type Interview struct {
	Host hosts.Host
	Term *terminal.Terminal
	// Private says that the file is the user's own, so it may hold a secret.
	Private bool
	// DryRun asks nothing, and says what is missing.
	DryRun bool
	// Kept names the variables that the server's entry already has.
	Kept []string
}

// Complete adds to s.Env each required setting and each secret that s lacks.
// It asks for them at a terminal. A secret that is not typed is referred to.
func (in Interview) Complete(ctx context.Context, c Config, s *hosts.Server) error {
	var missing []string
	var open []Setting
	asks := in.Term.Interactive() && !in.DryRun
	has := func(variable string) bool {
		_, given := s.Env[variable]
		return given || slices.Contains(in.Kept, variable)
	}
	for _, setting := range c.Settings {
		switch {
		case has(setting.Variable):
		case setting.Secret && !has(setting.Variable+"_FILE"):
			open = append(open, setting)
		case setting.Secret || !setting.Required || HasFlag(s.Command, setting.Name):
		case asks:
			open = append(open, setting)
		default:
			missing = append(missing, "--env "+setting.Variable+"=VALUE")
		}
	}
	if missing != nil && !in.DryRun {
		return fmt.Errorf("%s needs settings; run this at a terminal, or give %s", s.Name, strings.Join(missing, " "))
	} else if missing != nil {
		in.Term.Notef("Without --dry-run, this asks for what %s would give.", strings.Join(missing, " "))
	}
	if err := in.askSettings(ctx, open, s); err != nil {
		return err
	}
	for _, setting := range open {
		if setting.Secret {
			if err := in.addSecret(ctx, setting, s, asks && in.Private); err != nil {
				return err
			}
		}
	}
	return nil
}

// askSettings asks for those that are not secrets as one form, which checks the
// answers.
func (in Interview) askSettings(ctx context.Context, open []Setting, s *hosts.Server) error {
	var properties, required []string
	for _, setting := range open {
		if !setting.Secret {
			name := `"` + setting.Variable + `"` // which needs no escapes
			properties, required = append(properties, name+":"+setting.field()), append(required, name)
		}
	}
	if properties == nil {
		return nil
	}
	schema := fmt.Sprintf(`{"type":"object","properties":{%s},"required":[%s]}`, strings.Join(properties, ","), strings.Join(required, ","))
	answers, err := in.Term.Ask(ctx, s.Name, mcpclient.Form{Message: "What are its settings? Give paths in full.", Schema: mcpjson.Raw(schema)})
	if err != nil {
		return errors.New("the settings were not given, so nothing is changed")
	}
	for variable, answer := range answers {
		text, isText := answer.(string)
		if !isText {
			data, _ := json.Marshal(answer) // a number or a boolean
			text = string(data)
		}
		s.Env[variable] = text
	}
	return nil
}

// field returns the setting's schema if a form can have it, and otherwise that
// of a text, which the server checks.
func (s Setting) field() string {
	schema := rawschema.Open(s.Schema)
	kind := schema.Text("type")
	if kind == "string" || slices.Contains([]string{"boolean", "integer", "number"}, kind) && schema.Get("enum") == nil {
		return string(s.Schema)
	}
	description, _ := json.Marshal(schema.Text("description"))
	return `{"type":"string","description":` + string(description) + `}`
}

func (in Interview) addSecret(ctx context.Context, secret Setting, s *hosts.Server, ask bool) error {
	if ask {
		if description := rawschema.Open(secret.Schema).Text("description"); description != "" {
			in.Term.Notef("  %s", terminal.Line(description))
		}
		typed, err := in.Term.ReadSecret(ctx, "  "+secret.Variable+" (a secret; Enter leaves it out of the file): ")
		if err != nil {
			return fmt.Errorf("%s was not given, so nothing is changed", secret.Variable)
		}
		if typed = strings.TrimSpace(typed); typed != "" {
			s.Env[secret.Variable] = typed
			if strings.Contains(typed, "${") || in.Host.Name == "gemini" && strings.Contains(typed, "$") {
				in.Term.Notef("warning: %s may take its $ for a variable; if so, give --env %s_FILE=PATH", in.Host.Name, secret.Variable)
			}
			return nil
		}
	}
	if reference := in.Host.Reference(secret.Variable, true); reference != "" {
		s.Env[secret.Variable] = reference
		in.Term.Notef("The secret %s is not in the file: set that variable where you start %s.", secret.Variable, in.Host.Name)
	} else {
		in.Term.Notef("The secret %s is not in the file, and %s expands no variables: give --env %[1]s_FILE=PATH, or type it at a terminal with --user.", secret.Variable, in.Host.Name)
	}
	return nil
}
