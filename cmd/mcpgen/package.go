package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/mcpgen/mcpgen/cmd/mcpgen/internal/install"
	"github.com/mcpgen/mcpgen/cmd/mcpgen/internal/ship"
	"github.com/mcpgen/mcpgen/cmd/mcpgen/internal/terminal"
	"github.com/mcpgen/mcpgen/gen"
)

func packageCommand() *command {
	return &command{
		name:    "package",
		summary: "Build a server's binaries, bundles, npm packages and container folder",
		usage:   "[flags] [package]",
		details: `The formats are mcpb (bundles for desktop hosts), npm (for npx), container (a
folder for "docker build") and registry (server.json, which lists the others).
Binaries and checksums are always made; --format binary makes nothing else.
The same source gives the same bytes. Nothing is uploaded. Outputs of an earlier
run are replaced or removed, and no other file is touched.`,
		example: `mcpgen package -o dist --version 1.0.0
mcpgen package -o dist --format mcpb --platform local ./cmd/server`,
		setup: func(flags *pflag.FlagSet) runFunc {
			p := addPackageFlags(flags)
			return func(ctx context.Context, args []string, std streams) error {
				if len(args) > 1 {
					return usagef("package takes one main package")
				}
				if err := p.parse(flags.Changed("format")); err != nil {
					return err
				}
				return p.run(ctx, append(args, ".")[0], std)
			}
		},
	}
}

// packaging is one run of the command.
type packaging struct {
	ship.Release
	source       *sourceFlags
	dir, ldflags string
	platforms    []string
	notes        []string // for the end, where they are seen
}

func addPackageFlags(flags *pflag.FlagSet) *packaging {
	p := new(packaging)
	flags.StringVarP(&p.dir, "output", "o", "dist", "write into `DIR`")
	flags.StringSliceVar(&p.Formats, "format", ship.Formats[1:], "make the formats in `LIST`")
	flags.StringSliceVar(&p.platforms, "platform", ship.DefaultPlatforms, "build for each OS/ARCH in `LIST`, or local for this machine's")
	flags.StringVar(&p.Version, "version", "", "the semantic `VERSION` (default: the server's, or the commit's git tag)")
	flags.StringVar(&p.Name, "name", "", "the `NAME` of the program and its files (default: the server's)")
	flags.StringVar(&p.Description, "description", "", "a line of `TEXT` (default: the first sentence of the package's comment)")
	flags.StringVar(&p.Author, "author", "", "the author's `NAME` (default: from the module's path)")
	flags.StringVar(&p.License, "license", "", "the license's SPDX `ID`, such as MIT")
	flags.StringVar(&p.NPMName, "npm-name", "", "the npm package's `NAME` (default: @OWNER/NAME for a module on GitHub)")
	flags.StringVar(&p.RegistryName, "registry-name", "", "the `NAME` in the MCP registry (default: io.github.OWNER/NAME)")
	flags.StringVar(&p.Image, "image", "", "the image's `NAME`, with no tag (default: ghcr.io/OWNER/NAME)")
	flags.StringVar(&p.DownloadURL, "download-url", "", "the `URL` of the folder that will hold the bundle (default: the GitHub release's)")
	flags.StringArrayVar(&p.Remotes, "remote", nil, "also list the server as running at `URL` (repeatable)")
	flags.StringVar(&p.ldflags, "ldflags", "", "more `FLAGS` for the linker")
	flags.BoolVar(&p.Cgo, "cgo", false, "build with cgo, which needs a C compiler for the platform")
	p.source = addSourceFlags(flags)
	return p
}

// parse checks what needs no source. chosen says that --format was given.
func (p *packaging) parse(chosen bool) (err error) {
	if p.Platforms, err = ship.ParsePlatforms(p.platforms); err != nil {
		return usagef("%v", err)
	}
	p.Formats = slices.Clone(p.Formats)
	for i, format := range p.Formats {
		if p.Formats[i] = strings.TrimSpace(format); !slices.Contains(ship.Formats, p.Formats[i]) {
			return usagef("unknown format %q; the formats are %s", format, strings.Join(ship.Formats, ", "))
		}
	}
	switch {
	case p.dir == "":
		return usagef("-o needs a folder")
	case !p.Has("container") || p.HasLinux():
	case chosen:
		return usagef("a container needs a binary for Linux; add one to --platform, such as linux/%s", p.Platforms[0].Arch)
	default:
		p.Formats = slices.DeleteFunc(p.Formats, func(format string) bool { return format == "container" })
		p.notes = append(p.notes, "there is no container, as no platform is Linux")
	}
	return nil
}

func (p *packaging) run(ctx context.Context, pattern string, std streams) error {
	folder, err := ship.OpenFolder(p.dir)
	if err != nil {
		return err
	}
	source, err := p.read(ctx, pattern, std)
	if err != nil {
		return cmp.Or(interrupted(ctx), err)
	}
	plan := ship.NewPlan(&p.Release, func(platform ship.Platform) ([]byte, error) {
		return source.Build(ctx, &p.Release, platform, p.ldflags)
	})
	if err := folder.Check(plan.Steps); err != nil {
		return err
	}
	fmt.Fprintf(std.err, "Packaging %s %s. The first build for a platform can take a minute.\n", p.Name, p.Version)
	files, err := runPlan(ctx, plan, std.err)
	if err != nil {
		return err
	}
	// The builds were slow, and a file may have come meanwhile.
	if err := cmp.Or(folder.Check(plan.Steps), interrupted(ctx)); err != nil {
		return err
	}
	removed, err := folder.Write(files)
	for _, path := range removed {
		fmt.Fprintf(std.err, "Removed %s, from an earlier run.\n", terminal.Line(path))
	}
	if err != nil {
		return err
	}
	for _, note := range p.notes {
		fmt.Fprintf(std.err, "Note: %s.\n", note)
	}
	fmt.Fprintf(std.err, "Wrote %d files to %s. Nothing was uploaded.\n", len(files), terminal.Line(p.dir))
	return nil
}

// read completes the release from the source, whose generated code must be current.
func (p *packaging) read(ctx context.Context, pattern string, std streams) (*ship.Source, error) {
	source, err := ship.ReadSource(ctx, pattern, p.source.config.Tags)
	if err != nil {
		return nil, err
	}
	m, err := p.source.describe(ctx, []string{pattern}, std)
	if err != nil {
		return nil, err
	}
	if err := p.requireCurrent(ctx, source, std); err != nil {
		return nil, err
	}
	manifest, err := m.JSON()
	if err != nil {
		return nil, err
	}
	given := p.Version != ""
	if err := p.Complete(source, manifest, source.Tag(ctx)); err != nil {
		return nil, usagef("%v", err)
	}
	if p.Has("registry") && p.ListsNothing() {
		return nil, usagef("server.json would list nothing; add the format npm, or mcpb and --download-url, or container and --image, or --remote")
	} else if p.Has("registry") {
		p.notes = append(p.notes, p.RegistryNotes()...)
	}
	if p.Version == ship.NoVersion && !given {
		p.notes = append(p.notes, "the version is "+ship.NoVersion+"; give --version, or package a commit with a tag such as v1.0.0 and no changes")
	}
	if source.NeedCgo != nil && !p.Cgo {
		fmt.Fprintf(std.err, "mcpgen: warning: the C code of %s is left out; if the server needs it, give --cgo\n", strings.Join(source.NeedCgo, ", "))
		if p.source.failOnWarning {
			return nil, exitStatus(1)
		}
	}
	// A bundle is for Claude Desktop above all, so it gets the profile that install gives that.
	if install.ReadMain(source.Dir).TakesProfile {
		p.BundleArgs = []string{"--schemas", "portable"}
	}
	return source, nil
}

// requireCurrent refuses stale generated code, which may still compile, and
// would ship tools as they used to be.
func (p *packaging) requireCurrent(ctx context.Context, source *ship.Source, std streams) error {
	result, err := untilInterrupted(ctx, func() (*gen.Result, error) { return gen.Generate(ctx, p.source.config, source.Local...) })
	if err != nil {
		return err
	}
	faults := slices.DeleteFunc(result.Diagnostics, func(d gen.Diagnostic) bool { return d.Warning }) // those are printed already
	if err := p.source.report(faults, std); err != nil {
		return err
	}
	var stale []string
	for _, file := range result.Files {
		if file.Stale() {
			stale = append(stale, relativePath(file.Path))
		}
	}
	if stale != nil {
		return fmt.Errorf(`generated code is stale: %s; run "go generate ./..."`, strings.Join(stale, ", "))
	}
	return nil
}

// runPlan names each file as it starts on it.
func runPlan(ctx context.Context, plan *ship.Plan, progress io.Writer) (files []ship.File, err error) {
	total := fmt.Sprint(len(plan.Steps))
	for i, step := range plan.Steps {
		fmt.Fprintf(progress, "[%*d/%s] %s", len(total), i+1, total, step.Path)
		start := time.Now()
		file, err := plan.Run(step)
		if err := cmp.Or(interrupted(ctx), err); err != nil {
			fmt.Fprintln(progress)
			return nil, err
		}
		size := fmt.Sprintf("%.1f MB", float64(len(file.Data))/1e6)
		if len(file.Data) < 1e5 {
			size = fmt.Sprintf("%.1f kB", float64(len(file.Data))/1e3)
		}
		fmt.Fprintf(progress, " (%s, %.1f s)\n", size, time.Since(start).Seconds())
		files = append(files, file)
	}
	return files, nil
}
