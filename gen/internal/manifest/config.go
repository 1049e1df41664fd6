package manifest

import (
	"errors"
	"fmt"
	"slices"

	"github.com/mcpgen/mcpgen/gen/internal/model"
	"github.com/mcpgen/mcpgen/gen/internal/schema"
	"github.com/mcpgen/mcpgen/internal/names"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// Config is what a server's generated main reads, beside its built-in flags.
type Config struct {
	// EnvPrefix starts the name of each flag's variable.
	EnvPrefix string `json:"envPrefix"`
	// Secrets names the settings that have no flag.
	Secrets []string `json:"secrets,omitempty"`
	// Schema describes an object with a property for each setting.
	Schema mcpjson.Raw `json:"schema"`
	// Settings is Schema, parsed.
	Settings *schema.Schema `json:"-"`
}

// Variable returns the name of a setting's environment variable.
func (c *Config) Variable(setting string) string { return names.Env(c.EnvPrefix + "_" + setting) }

// IsSecret reports whether a setting is a secret.
func (c *Config) IsSecret(setting string) bool { return slices.Contains(c.Secrets, setting) }

// newConfig returns nil for a server that reads no variables.
func newConfig(w *model.Wiring) *Config {
	if w == nil || w.EnvPrefix == "" {
		return nil
	}
	all := &model.Type{Kind: model.Struct, Fields: w.SettingFields()}
	c := &Config{EnvPrefix: w.EnvPrefix, Schema: schema.Input(&model.Handler{Args: all})}
	for _, config := range w.Configs {
		for _, s := range config.Settings {
			if s.Secret {
				c.Secrets = append(c.Secrets, s.Name)
			}
		}
	}
	return c
}

func (c *Config) read() (err error) {
	if c == nil {
		return nil
	}
	if c.Schema == nil {
		return errors.New(`config has no "schema"`)
	}
	if c.Settings, err = schema.Parse(c.Schema); err != nil {
		return fmt.Errorf("config: schema: %w", err)
	}
	return nil
}
