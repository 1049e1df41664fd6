package main

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/spf13/pflag"

	"github.com/mcpgen/mcpgen/cmd/mcpgen/internal/hosts"
	"github.com/mcpgen/mcpgen/cmd/mcpgen/internal/install"
	"github.com/mcpgen/mcpgen/cmd/mcpgen/internal/scaffold"
	"github.com/mcpgen/mcpgen/cmd/mcpgen/internal/terminal"
	"github.com/mcpgen/mcpgen/internal/suggest"
)

func configCommand() *command {
	return &command{
		name:    "config",
		summary: "Print what a host needs to use a server, and where it goes",
		usage:   hostUsage,
		details: hostList() + `The default command is the program that "go build" makes in this folder.
The snippet goes to standard output, and the instructions to standard error.
No file is changed; "mcpgen install" does that.`,
		example: `mcpgen config claude-desktop
mcpgen config cursor --env TZ=UTC -- ./notes --read-only
mcpgen config vscode --name notes --url http://localhost:8080/mcp`,
		setup: func(flags *pflag.FlagSet) runFunc {
			c := addConfigFlags(flags)
			return func(ctx context.Context, args []string, std streams) error {
				if err := c.parse(ctx, "config", args); err != nil {
					return err
				}
				return c.print(std)
			}
		},
	}
}

// configFlags name a host and a server, for config, install and uninstall.
type configFlags struct {
	hosts.Server
	host hosts.Host
	// source is the folder of the server's package, if the flags alone tell it.
	source string
	// warning is about a program that does not exist.
	warning string

	flags        *pflag.FlagSet
	env, headers []string
	dev          bool
}

const hostUsage = "HOST [flags] [--url URL | -- COMMAND...]"

func addConfigFlags(flags *pflag.FlagSet) *configFlags {
	c := &configFlags{flags: flags}
	flags.StringVar(&c.Name, "name", "", "the server's `NAME` in the host (default: its program's or its URL's host)")
	flags.StringArrayVar(&c.env, "env", nil, "give the command the variable `NAME=VALUE` (repeatable)")
	flags.BoolVar(&c.dev, "dev", false, `run this folder's server with "go tool mcpgen dev"; its arguments go after --`)
	flags.StringVar(&c.URL, "url", "", "reach the server at `URL`, by Streamable HTTP")
	flags.StringArrayVarP(&c.headers, "header", "H", nil, "send the HTTP header `\"Name: value\"` (repeatable)")
	flags.StringVar(&c.OS, "os", "", "write for `OS`: darwin, linux or windows (default: this one)")
	return c
}

func hostNames() (names []string) {
	for _, h := range hosts.All {
		names = append(names, h.Name)
	}
	return names
}

// hostList is the first line of these commands' help.
func hostList() string { return "HOST is one of " + strings.Join(hostNames(), ", ") + ".\n" }

// errNoProgram is the error of a command line that names no server.
var errNoProgram = usagef("there is no Go program in this folder; give --url URL or -- COMMAND")

// parse finds the host and the server in the command line of a command.
func (c *configFlags) parse(ctx context.Context, command string, args []string) error {
	if dash := c.flags.ArgsLenAtDash(); dash >= 0 {
		if args, c.Command = args[:dash], args[dash:]; len(c.Command) == 0 || c.Command[0] == "" {
			return usagef("the server's command is missing after --")
		}
	}
	names := hostNames()
	if len(args) != 1 {
		return usagef("%s takes one host (%s); a server's command goes after --", command, strings.Join(names, ", "))
	}
	i := slices.Index(names, args[0])
	if i < 0 {
		if near := suggest.Nearest(args[0], names); near != "" {
			return usagef("unknown host %q; did you mean %q?", args[0], near)
		}
		return usagef("unknown host %q; the hosts are %s", args[0], strings.Join(names, ", "))
	}
	c.host = hosts.All[i]
	if err := c.check(); err != nil || c.URL != "" {
		return err
	}
	return c.findProgram(ctx)
}

func (c *configFlags) print(std streams) error {
	snippet, err := c.host.Snippet(c.Server)
	if err != nil {
		return err
	}
	instructions, err := c.host.Instructions(c.Server)
	if err != nil {
		return err
	}
	fmt.Fprintln(std.err, c.warning+terminal.Safe(instructions))
	_, err = std.out.Write(snippet)
	return err
}

// check validates the flags, and fills in the server from them.
func (c *configFlags) check() (err error) {
	switch {
	case c.OS != "" && !slices.Contains([]string{"darwin", "linux", "windows"}, c.OS):
		return usagef("--os must be darwin, linux or windows, not %q", c.OS)
	case c.Name != "" && c.Name != scaffold.Name(c.Name):
		return usagef("hosts take only letters, digits, - and _ in a name; try --name %s", scaffold.Name(c.Name))
	case c.URL != "" && (c.Command != nil || c.env != nil):
		return usagef("--url does not go with a command or --env")
	case c.dev && (c.URL != "" || c.OS != "" && c.OS != runtime.GOOS):
		return usagef("--dev runs the server from this folder, so it does not go with --url or another --os")
	case !utf8.ValidString(strings.Join(slices.Concat(c.Command, c.env, c.headers, []string{c.URL}), " ")):
		return usagef("a host's file can hold only UTF-8 text")
	case c.URL == "" && c.headers != nil:
		return usagef("--header needs --url")
	}
	c.OS = cmp.Or(c.OS, runtime.GOOS)
	if c.URL != "" {
		u, err := url.Parse(c.URL)
		if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
			return usagef("--url needs an address such as http://localhost:8080/mcp")
		}
		c.Name = cmp.Or(c.Name, scaffold.Name(u.Hostname()))
	}
	if c.Env, err = namedValues(c.env, "=", "--env must be NAME=VALUE"); err != nil {
		return err
	}
	c.Headers, err = namedValues(c.headers, ":", `--header must be "Name: value"`)
	for name, value := range c.Headers {
		if c.Headers[name] = strings.TrimSpace(value); strings.ContainsAny(value, "\r\n") {
			return usagef("--header must be one line")
		}
	}
	return err
}

// namedValues splits each pair. Its errors do not repeat a value, which may be
// a secret.
func namedValues(pairs []string, separator, form string) (map[string]string, error) {
	values := map[string]string{}
	for _, pair := range pairs {
		name, value, ok := strings.Cut(pair, separator)
		if !ok || name == "" || strings.ContainsAny(name, " \t\r\n") {
			return nil, usagef("%s", form)
		}
		if _, repeated := values[name]; repeated {
			return nil, usagef("%q is given twice", name)
		}
		values[name] = value
	}
	return values, nil
}

// findProgram makes the command's path absolute, as a host starts it from
// another folder and with another PATH.
func (c *configFlags) findProgram(ctx context.Context) error {
	if c.OS != runtime.GOOS && c.Command == nil {
		return usagef("give the server's command on that system after --")
	}
	wd, err := os.Getwd()
	if err != nil {
		return err
	}
	if c.dev {
		if c.Command != nil {
			c.Command = append([]string{"--"}, c.Command...)
		}
		c.Command = install.DevCommand(wd, c.Command)
	} else if dir, args, ok := install.ParseDev(c.Command); ok && c.OS == runtime.GOOS {
		if !filepath.IsAbs(dir) {
			dir = filepath.Join(wd, dir)
		}
		c.Command = append(c.Command[:1:1], install.DevCommand(dir, args)[1:]...)
	}

	remedy := ""
	if c.OS == runtime.GOOS {
		c.source = install.DevSource(c.Command)
	}
	if c.Slow = c.source != ""; c.Slow || c.Command == nil {
		c.source = cmp.Or(c.source, wd)
		name, err := scaffold.Program(ctx, c.source)
		if err != nil && c.Slow {
			return usagef("there is no Go program in %s", terminal.Line(c.source))
		} else if err != nil {
			return errNoProgram
		}
		c.Name = cmp.Or(c.Name, scaffold.Name(strings.TrimSuffix(name, ".exe")))
		if c.Command == nil {
			c.Command, remedy = []string{"./" + name}, `; run "go build"`
		}
	}
	program := c.Command[0]
	base := program[strings.LastIndexAny(program, `/\`)+1:]
	c.Name = cmp.Or(c.Name, scaffold.Name(strings.TrimSuffix(base, ".exe")))
	// Only the host knows its ${variables}, and another system's files.
	if c.OS != runtime.GOOS || strings.Contains(program, "${") {
		return nil
	}
	if found, _ := exec.LookPath(program); found != "" {
		program = found
	} else {
		c.warning = fmt.Sprintf("mcpgen: warning: there is no program %s yet%s\n", terminal.Line(program), remedy)
		if program == base {
			return nil
		}
	}
	c.Command[0], err = filepath.Abs(program)
	return err
}
