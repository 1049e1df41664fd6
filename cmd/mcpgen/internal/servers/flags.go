// Package servers finds the servers that a command line names, by URL, by
// command or in a host's configuration file, and connects to them.
package servers

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/mcpgen/mcpgen/cmd/mcpgen/internal/terminal"
	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpclient"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// ErrUsage matches the errors that are mistakes in the command line.
var ErrUsage = errors.New("wrong usage")

type usageError struct{ error }

func (usageError) Is(target error) bool { return target == ErrUsage }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// A Spec says how to reach one server: by URL if it has one, or else by Command.
type Spec struct {
	Name    string // its key in a configuration file, its host or its program
	URL     string
	Header  http.Header
	SSE     bool
	Command mcpclient.Command
	// Configured is true if Name is a key in a file, and so the user's choice.
	Configured bool

	inputs *inputs // nil unless it has a ${input:ID}, which Connect asks for
}

// Flags are the flags of every command that talks to servers.
type Flags struct {
	// Timeout is --timeout, or zero. Connect applies it to connecting.
	Timeout time.Duration
	// Version is the version that the client gives as its own.
	Version string
	// Extensions are those that the client declares.
	Extensions map[string]mcpjson.Raw
	// Sample, if not nil, answers a server's requests for a model.
	Sample func(context.Context, mcp.SampleRequest) (*mcp.SampleResult, error)

	url, config, protocol string
	headers, names, roots []string
	verbose, allowPrivate bool
}

// Register defines the flags.
func (f *Flags) Register(flags *pflag.FlagSet) {
	flags.StringVar(&f.url, "url", "", "reach the server at `URL`, by Streamable HTTP or HTTP+SSE")
	flags.StringArrayVarP(&f.headers, "header", "H", nil, "send the HTTP header `\"Name: value\"` (repeatable)")
	flags.StringVar(&f.config, "config", "", "find the server in `FILE`, a host's configuration")
	flags.StringArrayVar(&f.names, "server", nil, "use the server called `NAME` in that file")
	flags.StringVar(&f.protocol, "protocol", "", "speak only `REVISION`, such as 2025-06-18")
	flags.StringArrayVar(&f.roots, "root", nil, "offer the server the folder `DIR` as a root (repeatable)")
	flags.DurationVar(&f.Timeout, "timeout", 0, "give up after `DURATION`, such as 30s")
	flags.BoolVar(&f.allowPrivate, "allow-private", false, "let a remote server send a sign-in to a private or loopback address")
	flags.BoolVarP(&f.verbose, "verbose", "v", false, "show the server's standard error and debug logs")
}

// Resolve returns the command's own arguments, and a Spec for each server that
// the command line names: at least one. dash is the flag set's ArgsLenAtDash.
func (f *Flags) Resolve(args []string, dash int) (own []string, specs []Spec, err error) {
	if f.Timeout < 0 {
		return nil, nil, usagef("--timeout must not be negative")
	}
	if f.url != "" {
		u, err := url.Parse(f.url)
		if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
			return nil, nil, usagef("--url needs an address such as http://localhost:8080/mcp")
		}
		specs = append(specs, Spec{Name: u.Hostname(), URL: f.url, Header: http.Header{}})
	}
	if f.config != "" {
		configured, err := load(f.config, f.names)
		if err != nil {
			return nil, nil, err
		}
		specs = append(specs, configured...)
	} else if len(f.names) > 0 {
		return nil, nil, usagef("--server needs --config FILE")
	}
	own = args
	if dash >= 0 {
		if dash == len(args) {
			return nil, nil, usagef("the server's command is missing after --")
		}
		own = args[:dash]
		command := mcpclient.Command{Path: args[dash], Args: args[dash+1:]}
		specs = append(specs, Spec{Name: strings.TrimSuffix(filepath.Base(command.Path), ".exe"), Command: command})
	}
	if len(specs) == 0 {
		return nil, nil, usagef("name a server with --url URL, --config FILE or -- COMMAND")
	}
	return own, specs, f.addHeaders(specs)
}

var headerSyntax = regexp.MustCompile("^([-!#$%&'*+.^_`|~0-9A-Za-z]+):([^\r\n\x00]*)$")

// addHeaders gives --header to one server only, as it may hold a secret.
func (f *Flags) addHeaders(specs []Spec) error {
	if len(f.headers) > 0 && f.url == "" && (len(specs) > 1 || specs[0].URL == "") {
		return usagef("--header needs --url, or one server of --config that has a URL")
	}
	given := map[string]bool{}
	for _, header := range f.headers {
		m := headerSyntax.FindStringSubmatch(header)
		if m == nil {
			return usagef(`--header must be one line in the form "Name: value"`)
		}
		name := http.CanonicalHeaderKey(m[1])
		if !given[name] {
			given[name] = true
			specs[0].Header.Del(name) // the file's
		}
		specs[0].Header.Add(name, strings.TrimSpace(m[2]))
	}
	return nil
}

// Connect connects to a server, whose questions, logs and warnings go to t.
func (f *Flags) Connect(ctx context.Context, spec Spec, t *terminal.Terminal) (*mcpclient.Client, error) {
	spec, err := spec.Fill(ctx, t)
	if err != nil {
		return nil, err
	}
	opts := &mcpclient.Options{
		Extensions: f.Extensions, Sample: f.Sample,
		Ask: func(ctx context.Context, form mcpclient.Form) (any, error) {
			return t.Ask(ctx, spec.Name, form)
		},
		AskURL: func(ctx context.Context, message, url string) error {
			return t.AskURL(ctx, spec.Name, message, url)
		},
		Log:  t.Log,
		Warn: func(err error) { t.Notef("warning: %v", err) },
	}
	f.apply(spec, opts)
	if f.verbose {
		opts.LogLevel, spec.Command.Stderr = mcp.LogDebug, terminal.NewWriter(t)
	}
	if len(f.roots) > 0 {
		opts.Roots = f.Roots
	}
	if spec.URL != "" {
		return dial(ctx, f.SignIn(spec, t), opts)
	}
	return mcpclient.Start(ctx, spec.Command, opts)
}

// Roots returns the folders of --root, or nil.
func (f *Flags) Roots(context.Context) (roots []mcp.Root, err error) {
	for _, dir := range f.roots {
		if dir, err = filepath.Abs(dir); err != nil {
			return nil, err
		}
		uri := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(dir), "/")}
		roots = append(roots, mcp.Root{URI: uri.String(), Name: filepath.Base(dir)})
	}
	return roots, nil
}
