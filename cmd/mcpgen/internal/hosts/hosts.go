// Package hosts knows each host's configuration: where it is, what it must say
// about a server, and how to add a server to it.
package hosts

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"text/template"

	"github.com/mcpgen/mcpgen/cmd/mcpgen/internal/hostfile"
	"github.com/mcpgen/mcpgen/templates"
)

// A Server says how a host reaches a server: by URL if it has one, or else by
// running Command.
type Server struct {
	Name    string
	Command []string
	Env     map[string]string
	URL     string
	Headers map[string]string
	OS      string // where the host runs, as in GOOS
	// Slow says that the command compiles the server before it answers.
	Slow bool
}

// A Host is a program that connects models to servers.
type Host struct {
	Name string
	// Key is that of the map of servers in its file.
	Key string
	// ProjectFile is its file in a project, with slashes, or "" if it has none.
	ProjectFile string
	// Profile is the schema profile that it needs, or "" if it takes any.
	Profile string
	// Next tells the user how to make it see a new server.
	Next string

	// The values of "type" for a command and for a URL, or "" for none.
	commandType, urlType string
	urlKey               string // if it is not "url"
	// reference is the format of a reference to one of the host's environment
	// variables, or "" if it expands none.
	reference string
	// connectors says that a URL goes in a dialog, and not in the file.
	connectors bool
	toml       bool
	userFile   func(folders) string
}

// All lists the hosts.
var All = []Host{
	{
		Name: "claude-code", Key: "mcpServers", ProjectFile: ".mcp.json", userFile: folders.claudeCode, Profile: "portable",
		commandType: "stdio", urlType: "http", reference: "${%s}",
		Next: "Start Claude Code again. It asks before it uses a project's server.",
	},
	{
		Name: "claude-desktop", Key: "mcpServers", userFile: folders.claudeDesktop, Profile: "portable", connectors: true,
		Next: "Quit Claude Desktop and start it again.",
	},
	{
		Name: "codex", Key: "mcp_servers", ProjectFile: ".codex/config.toml", userFile: folders.codex, Profile: "portable",
		toml: true, reference: "${%s}", // which codexEntry turns into keys
		Next: "Start Codex again. It reads a project's file only if you trust the project.",
	},
	{
		Name: "cursor", Key: "mcpServers", ProjectFile: ".cursor/mcp.json", userFile: folders.cursor,
		commandType: "stdio", reference: "${env:%s}",
		Next: "Turn the server on in Cursor's MCP settings.",
	},
	{
		Name: "gemini", Key: "mcpServers", ProjectFile: ".gemini/settings.json", userFile: folders.gemini,
		urlType: "http", reference: "${%s}",
		Next: "Start Gemini CLI again. It runs servers only in a folder that you trust.",
	},
	{
		Name: "vscode", Key: "servers", ProjectFile: ".vscode/mcp.json", userFile: folders.vscode,
		commandType: "stdio", urlType: "http", reference: "${env:%s}",
		Next: `Start the server with VS Code's command "MCP: List Servers".`,
	},
	{
		Name: "windsurf", Key: "mcpServers", ProjectFile: ".devin/mcp_config.json", userFile: folders.devin, Profile: "portable",
		reference: "${env:%s}",
		Next:      "Refresh the MCP servers in the agent's panel.",
	},
	{
		Name: "zed", Key: "context_servers", ProjectFile: ".zed/settings.json", userFile: folders.zed, Profile: "portable",
		Next: "Zed lists the server in its agent's settings.",
	},
}

// envReference matches a reference to an environment variable. Editors' own
// variables, such as ${userHome}, start in lower case.
var envReference = regexp.MustCompile(`\$\{(?:env:(\w+)|([A-Z_][A-Z0-9_]*))\}`)

// variableOf returns the variable that all of text refers to, or "".
func variableOf(text string) string {
	if m := envReference.FindStringSubmatch(text); m != nil && m[0] == text {
		return m[1] + m[2]
	}
	return ""
}

// Reference returns the text that stands for one of the host's environment
// variables, or "" if the host expands none.
func (h Host) Reference(variable string, optional bool) string {
	if h.reference == "" {
		return ""
	}
	if optional && h.reference == "${%s}" && !h.toml {
		variable += ":-" // or the reference itself would be the value
	}
	return fmt.Sprintf(h.reference, variable)
}

// Respell rewrites ${NAME} and ${env:NAME} in a server as the host spells them.
// Arguments that the host does not expand are left for a shell that may.
func (h Host) Respell(s *Server) error {
	spell := func(text string) string {
		return envReference.ReplaceAllStringFunc(text, func(written string) string {
			return h.Reference(variableOf(written), false)
		})
	}
	for _, values := range []map[string]string{s.Env, s.Headers} {
		for _, name := range slices.Sorted(maps.Keys(values)) {
			if h.reference == "" && strings.Contains(values[name], "${") {
				return fmt.Errorf("%s expands no variables, so %s needs its value, with --user", h.Name, name)
			}
			values[name] = spell(values[name])
		}
	}
	if h.reference == "" || h.toml {
		if envReference.MatchString(s.URL) {
			return fmt.Errorf("%s expands no variables in a URL; give the value, with --user", h.Name)
		}
		return nil
	}
	s.URL = spell(s.URL)
	for i, word := range s.Command {
		s.Command[i] = spell(word)
	}
	return nil
}

// entry returns what the host's file says about a server.
func (h Host) entry(s Server) (hostfile.Object, error) {
	var e entryBuilder
	switch {
	case h.toml:
		return codexEntry(s)
	case s.URL == "":
		e.text("type", h.commandType)
		e.text("command", s.Command[0])
		e.add("args", s.Command[1:])
		e.table("env", s.Env)
	case h.connectors:
		return nil, errors.New(`the file of Claude Desktop is only for local servers; "mcpgen config claude-desktop --url URL" says where a URL goes`)
	default:
		e.text("type", h.urlType)
		e.text(cmp.Or(h.urlKey, "url"), s.URL)
		e.table("headers", s.Headers)
	}
	return e.Object, nil
}

// An entryBuilder leaves out empty texts and tables.
type entryBuilder struct{ hostfile.Object }

func (e *entryBuilder) add(key string, value any) {
	e.Object = append(e.Object, hostfile.Member{Key: key, Value: value})
}

func (e *entryBuilder) text(key, value string) {
	if value != "" {
		e.add(key, value)
	}
}

func (e *entryBuilder) table(key string, values map[string]string) {
	if len(values) > 0 {
		e.add(key, values)
	}
}

// Snippet returns the text to give the host.
func (h Host) Snippet(s Server) ([]byte, error) {
	switch {
	case !h.connectors || s.URL == "":
	case !strings.HasPrefix(s.URL, "https://"):
		return nil, errors.New("a connector in Claude Desktop needs an https URL; for a server on this machine, give its command instead")
	case len(s.Headers) > 0:
		return nil, errors.New("a connector in Claude Desktop is added by its URL alone, so leave out --header")
	default:
		return []byte(s.URL + "\n"), nil
	}
	f, err := hostfile.Parse(h.ProjectFile, nil)
	if err != nil {
		return nil, err
	}
	err = h.Replace(f, s)
	return f.Bytes(), err
}

// Instructions say where the snippet goes.
func (h Host) Instructions(s Server) (string, error) {
	t, err := template.ParseFS(templates.FS, "hosts/"+h.Name+".tmpl")
	if err != nil {
		return "", err
	}
	var b strings.Builder
	err = t.Execute(&b, s)
	return b.String(), err
}

// ClaudeCommand returns the command line that adds the server to Claude Code.
func (s Server) ClaudeCommand() string {
	// --env and --header take every word up to the next flag, so --transport
	// stands between them and the name.
	words := []string{"claude", "mcp", "add"}
	for _, name := range slices.Sorted(maps.Keys(s.Env)) {
		words = append(words, "--env", name+"="+s.Env[name])
	}
	for _, name := range slices.Sorted(maps.Keys(s.Headers)) {
		words = append(words, "--header", name+": "+s.Headers[name])
	}
	if s.URL != "" {
		words = append(words, "--transport", "http", s.Name, s.URL)
	} else {
		words = append(append(words, "--transport", "stdio", s.Name, "--"), s.Command...)
	}
	return CommandLine(s.OS, words...)
}
