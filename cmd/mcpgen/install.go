package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"
	"github.com/spf13/pflag"

	"github.com/mcpgen/mcpgen/cmd/mcpgen/internal/hostfile"
	"github.com/mcpgen/mcpgen/cmd/mcpgen/internal/hosts"
	"github.com/mcpgen/mcpgen/cmd/mcpgen/internal/install"
	"github.com/mcpgen/mcpgen/cmd/mcpgen/internal/scaffold"
	"github.com/mcpgen/mcpgen/cmd/mcpgen/internal/terminal"
	"github.com/mcpgen/mcpgen/gen"
)

func installCommand() *command {
	return &command{
		name:    "install",
		summary: "Add a server to a host's configuration",
		usage:   hostUsage,
		details: hostList() + `The default command is the program that "go build" makes in this folder.
It edits the host's file in this folder, and changes only the server's entry.
For a server of this module it picks the schema profile, and asks for required
settings. A secret is never written into a project's file.`,
		example: `mcpgen install claude-code
mcpgen install codex --dev
mcpgen install cursor --user --dry-run -- ./notes --read-only`,
		setup: func(flags *pflag.FlagSet) runFunc {
			e := addEditFlags(flags, "replace")
			return func(ctx context.Context, args []string, std streams) error {
				if err := e.parse(ctx, "install", args); err != nil {
					return err
				}
				return safeError(e.install(ctx, std))
			}
		},
	}
}

// safeError makes an error safe to print, as it may quote a host's file.
func safeError(err error) error {
	if _, ok := errors.AsType[*usageError](err); ok || err == nil {
		return err
	}
	return errors.New(terminal.Safe(err.Error()))
}

// An edit is what install and uninstall share.
type edit struct {
	*configFlags
	user, force, dryRun bool
}

func addEditFlags(flags *pflag.FlagSet, verb string) *edit {
	e := new(edit)
	flags.BoolVar(&e.user, "user", false, "edit your own file, for all projects, and not this project's")
	flags.BoolVar(&e.dryRun, "dry-run", false, "print the diff, and change nothing")
	flags.BoolVar(&e.force, "force", false, verb+" an entry of that name even if it is another server's")
	e.configFlags = addConfigFlags(flags)
	return e
}

// open reads the host's file, and looks for the server's source.
func (e *edit) open(ctx context.Context) (f *hostfile.File, err error) {
	e.host = e.host.Installed(runtime.GOOS)
	if err := e.host.Respell(&e.Server); err != nil {
		return nil, err
	}
	path := filepath.FromSlash(e.host.ProjectFile)
	if e.user = e.user || path == ""; e.user {
		if e.OS != runtime.GOOS {
			return nil, usagef(`your own file is for this system; for %s, use "mcpgen config"`, e.OS)
		}
		if path, err = e.host.UserFile(runtime.GOOS); err != nil {
			return nil, err
		}
	}
	if e.source == "" && e.Command != nil {
		e.source = sourceOf(ctx, e.Command)
	}
	if f, err = hostfile.ReadOrNew(path); err != nil {
		return nil, fmt.Errorf("%w\n\tthe file is left as it is", err)
	}
	return f, nil
}

// sourceOf returns the folder of the package that a command serves, or "" if
// that is unknown.
func sourceOf(ctx context.Context, command []string) string {
	if _, _, dev := install.ParseDev(command); dev {
		return install.DevSource(command)
	}
	if _, err := os.Stat(command[0]); err == nil || !filepath.IsAbs(command[0]) {
		return install.SourceOf(ctx, command[0])
	}
	// It is not built yet.
	dir, base := filepath.Dir(command[0]), filepath.Base(command[0])
	if name, err := scaffold.Program(ctx, dir); err != nil || name != base {
		return ""
	}
	return dir
}

// owns reports whether an entry is the server's own, from an earlier install.
func (e *edit) owns(ctx context.Context, found *hosts.Existing) bool {
	if e.URL != "" || found.Command == nil {
		return e.URL != "" && e.URL == found.URL
	}
	if install.SameCommand(e.Command, found.Command) {
		return true
	}
	ours, err := os.Stat(e.source)
	if err != nil {
		return false
	}
	theirs, err := os.Stat(sourceOf(ctx, found.Command))
	return err == nil && os.SameFile(ours, theirs)
}

// refuse returns the error for an entry that is another server's. It does not
// repeat the entry's arguments or URL, which may hold secrets.
func (e *edit) refuse(f *hostfile.File, found *hosts.Existing, remedy string) error {
	what := "is not this server's"
	if found.Command != nil && e.Command != nil && found.Command[0] == e.Command[0] {
		what = "has other arguments"
	} else if found.Command != nil {
		what = "runs " + found.Command[0]
	} else if found.URL != "" {
		what = "is for another URL"
	}
	return fmt.Errorf("%s has an entry %q that %s; %s", f.Path, e.Name, what, remedy)
}

func (e *edit) install(ctx context.Context, std streams) error {
	f, err := e.open(ctx)
	if err != nil {
		return err
	}
	term := terminal.New(std.in, std.err)
	interview := install.Interview{Host: e.host, Term: term, Private: e.user, DryRun: e.dryRun}
	write, found := e.host.Replace, e.host.Find(f, e.Name)
	if found != nil && e.owns(ctx, found) {
		write, interview.Kept = e.host.Update, found.Variables
		if found.Disabled {
			term.Notef("mcpgen: warning: %s is turned off in %s, and stays so", e.Name, f.Path)
		}
	} else if found != nil && !e.force {
		return e.refuse(f, found, "give --name for another name, or --force to replace it")
	}
	config, err := e.readSource(ctx, interview)
	if err != nil {
		return err
	}
	// A trial finds what cannot be written before the user types anything.
	if err := cmp.Or(e.checkSecrets(config, f), write(f, e.Server)); err != nil {
		return err
	}
	if err := interview.Complete(ctx, config, &e.Server); err != nil {
		return err
	}
	// A host that is running may have written its file meanwhile.
	if f, err = hostfile.ReadOrNew(f.Path); err != nil {
		return err
	}
	if err := cmp.Or(e.checkSecrets(config, f), write(f, e.Server)); err != nil {
		return err
	}

	fmt.Fprint(std.err, e.warning)
	if bytes.Equal(f.Bytes(), f.Old) {
		term.Notef("%s is already in %s.", e.Name, f.Path)
		return nil
	}
	if err := e.save(ctx, f, std); err != nil || e.dryRun {
		return err
	}
	if info, err := os.Stat(f.Path); err == nil && info.Mode()&0o044 != 0 && runtime.GOOS != "windows" && config.Secrets(e.Server) != nil {
		term.Notef("mcpgen: warning: %s now holds a secret, and other users may read it; consider chmod 600", f.Path)
	}
	term.Notef("Wrote %s to %s.\n%s", e.Name, f.Path, e.host.Next)
	return nil
}

func (e *edit) checkSecrets(config install.Config, f *hostfile.File) error {
	secrets := config.Secrets(e.Server)
	if secrets == nil || e.user {
		return nil
	}
	return fmt.Errorf("will not write the secret in %s into %s, which a project shares; give --user, or refer to a variable as ${NAME}", strings.Join(secrets, ", "), f.Path)
}

// readSource returns the configuration that the server declares, and gives its
// command the profile that suits the host.
func (e *edit) readSource(ctx context.Context, in install.Interview) (config install.Config, err error) {
	if e.source == "" {
		return config, nil
	}
	program := install.ReadMain(e.source)
	if program.Generated {
		manifest, err := untilInterrupted(ctx, func() ([]byte, error) {
			m, diagnostics, err := gen.Describe(ctx, gen.Config{Dir: e.source})
			if i := slices.IndexFunc(diagnostics, func(d gen.Diagnostic) bool { return !d.Warning }); i >= 0 {
				return nil, fmt.Errorf("%v", diagnostics[i])
			} else if err != nil {
				return nil, err
			}
			return m.JSON()
		})
		if ctx.Err() != nil {
			return config, interrupted(ctx)
		} else if err != nil {
			in.Term.Notef("mcpgen: warning: the server's settings are not asked for, as its source cannot be read: %v", err)
		} else {
			config = install.ParseConfig(manifest)
		}
	}
	variable := config.Variable("schemas")
	_, given := e.Env[variable]
	given = given || slices.Contains(in.Kept, variable) || install.HasFlag(e.Command, "schemas")
	if program.TakesProfile && e.host.Profile != "" && !given {
		e.Command = install.WithFlag(e.Command, "schemas", e.host.Profile)
	}
	return config, nil
}

// save writes the file or, with --dry-run, prints the diff.
func (e *edit) save(ctx context.Context, f *hostfile.File, std streams) error {
	if e.dryRun {
		name := filepath.ToSlash(f.Path)
		_, err := fmt.Fprint(std.out, terminal.Safe(string(diff.Diff(name, f.Old, name, f.Bytes()))))
		return err
	}
	if err := interrupted(ctx); err != nil {
		return err
	}
	return f.Save(e.user)
}
