package process

import (
	"cmp"
	"flag"
	"os"
	"strings"

	"github.com/mcpgen/mcpgen/internal/names"
)

// Env says how flags are read from the environment.
var Env struct {
	Prefix string // the server's name, unless the program chose another
	// Read is ReadEnv, or nil unless the program has asked for that.
	Read func([]*flag.Flag) (faults []string)
}

// Variable returns the name of a flag's environment variable.
func Variable(flagName string) string {
	return names.Env(cmp.Or(strings.TrimSuffix(Env.Prefix, "_"), "mcp") + "_" + flagName)
}

// ReadEnv sets those of the flags that the command line left out, and returns a
// line for each variable that is wrong. An empty variable counts as unset.
func ReadEnv(flags []*flag.Flag) (faults []string) {
	given := map[string]bool{}
	flag.Visit(func(f *flag.Flag) { given[f.Name] = true })
	for _, setting := range Settings {
		if f := setting.Flag(); f.Secret {
			given[f.Name] = true // its variable is not for a built-in flag of that name
		}
	}
	for _, f := range flags {
		// Deployments often set NAME_VERSION for purposes of their own.
		_, declared := f.Value.(Setting)
		if given[f.Name] || !declared && (f.Name == "version" || f.Name == "help") {
			continue
		}
		name := Variable(f.Name)
		if value := strings.TrimSpace(os.Getenv(name)); value != "" {
			if err := f.Value.Set(value); err != nil {
				faults = append(faults, name+" is not a value for --"+f.Name+": "+err.Error())
			}
		}
	}
	return faults
}
