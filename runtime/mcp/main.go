package mcp

import (
	"cmp"

	"github.com/mcpgen/mcpgen/runtime/internal/process"
	"github.com/mcpgen/mcpgen/runtime/internal/profile"
)

// Main is the whole of a stdio server's main function, and does not return.
//
// It defines the flags that --help lists on [flag.CommandLine], beside any that
// the program has defined, and parses them; a flag of the program's own wins over
// a built-in one. Most set the field of [Options] that has their name, and
// --log-level and --log-format set its Logger.
//
// It then calls each setup function, which may use those flags and change the
// server's options, and serves until the input ends or a signal comes. --help and
// --version call none. The exit status is 0, 1 after an error, or 2 for wrong
// usage. Package mcpmain adds settings, environment variables and clean-ups.
func Main(s *Server, setup ...func() error) {
	s.Options.defineFlags()
	process.Program{
		Name: s.Options.Name, Version: s.Options.Version,
		UseLogger: func(logger process.Logger) { s.Options.Logger = logger },
		Setup:     setup, ServeStdio: s.ServeStdio,
	}.Main()
}

func (o *Options) defineFlags() {
	flags := &process.Flags
	flags.BoolVar(&o.ReadOnly, "read-only", o.ReadOnly, "offer only the tools that are marked read-only")
	process.ListFlag(&o.IgnoreArguments, "ignore-arguments", "drop the keys in this comma-separated `list` from calls of tools that do not declare them")
	process.ListFlag(&o.Toolsets, "toolsets", "offer only the toolsets in this comma-separated `list`, and features that are in none")
	process.ListFlag(&o.Tools, "tools", "offer only the tools in this comma-separated `list` of names or patterns, such as get_*")
	process.ListFlag(&o.ExcludeTools, "exclude-tools", "do not offer the tools in this comma-separated `list` of names or patterns")
	flags.BoolVar(&o.MaskErrors, "mask-errors", o.MaskErrors, "send clients an id in place of a handler's error, and log the error")
	flags.Func("schemas", "list input schemas in this `profile`: full, portable or openai-strict", func(name string) error {
		_, err := profile.Parse(name)
		o.Schemas = name
		return err
	})
	flags.Lookup("schemas").DefValue = cmp.Or(o.Schemas, "full")
}
