package hosts

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/cmd/mcpgen/internal/hostfile"
)

// compileSeconds is how long Codex waits for a server that is built first.
const compileSeconds = 120

// codexEntry has keys for what other hosts say with ${NAME}, as Codex expands
// nothing.
func codexEntry(s Server) (hostfile.Object, error) {
	var passed []string
	var bearer string
	env, headers, envHeaders := map[string]string{}, map[string]string{}, map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(s.Env)) {
		switch value := s.Env[name]; {
		case variableOf(value) == name:
			passed = append(passed, name)
		case envReference.MatchString(value):
			return nil, fmt.Errorf("codex passes a variable on only under its own name, as in %s=${%[1]s}", name)
		default:
			env[name] = value
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s.Headers)) {
		value := s.Headers[name]
		switch token, ok := strings.CutPrefix(value, "Bearer "); {
		case ok && strings.EqualFold(name, "Authorization") && variableOf(token) != "":
			bearer = variableOf(token)
		case variableOf(value) != "":
			envHeaders[name] = variableOf(value)
		case envReference.MatchString(value):
			return nil, fmt.Errorf(`codex takes a variable only as the whole of the header %s, or as "Authorization: Bearer ${NAME}"`, name)
		default:
			headers[name] = value
		}
	}

	var e entryBuilder
	if s.URL == "" {
		e.text("command", s.Command[0])
		e.add("args", s.Command[1:])
	}
	e.table("env", env)
	if passed != nil {
		e.add("env_vars", passed)
	}
	if s.Slow {
		e.add("startup_timeout_sec", compileSeconds)
	}
	e.text("url", s.URL)
	e.text("bearer_token_env_var", bearer)
	e.table("http_headers", headers)
	e.table("env_http_headers", envHeaders)
	return e.Object, nil
}
