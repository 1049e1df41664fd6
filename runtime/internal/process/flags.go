package process

import (
	"cmp"
	"flag"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/mcpgen/mcpgen/runtime/internal/profile"
)

// Flags holds the built-in flags. Main adds each to flag.CommandLine unless the
// program has defined one of that name, so a new one breaks no program.
var Flags flag.FlagSet

// ListFlag defines a built-in flag that takes comma-separated values and may be
// repeated. Giving it replaces what the list held.
func ListFlag(list *[]string, name, usage string) {
	var given []string
	Flags.Func(name, usage, func(values string) error {
		for value := range strings.SplitSeq(values, ",") {
			given = append(given, strings.TrimSpace(value))
		}
		*list = given
		return nil
	})
}

func (p Program) parseFlags() {
	Flags.BoolVar(p.ReadOnly, "read-only", *p.ReadOnly, "offer only the tools that are marked read-only")
	ListFlag(p.Toolsets, "toolsets", "offer only the toolsets in this comma-separated `list`, and features that are in none")
	Flags.Func("schemas", "list input schemas in this `profile`: full, portable or openai-strict", func(name string) error {
		_, err := profile.Parse(name)
		*p.Schemas = name
		return err
	})
	Flags.Lookup("schemas").DefValue = cmp.Or(*p.Schemas, "full")
	version := Flags.Bool("version", false, "print the version and exit")
	help := Flags.Bool("help", false, "print this help and exit")
	Flags.VisitAll(func(f *flag.Flag) {
		if flag.Lookup(f.Name) == nil {
			flag.Var(f.Value, f.Name, f.Usage)
		}
	})
	flag.Usage = func() { p.usage(os.Stderr) }
	flag.Parse()
	switch {
	case *help:
		p.usage(os.Stdout)
		os.Exit(0)
	case *version:
		fmt.Println(p.Name, cmp.Or(p.Version, Version()))
		os.Exit(0)
	case flag.NArg() > 0:
		fmt.Fprintf(os.Stderr, "%s: unexpected argument %q; see --help\n", p.Name, flag.Arg(0))
		os.Exit(2)
	}
}

func (p Program) usage(w io.Writer) {
	fmt.Fprintf(w, "%s is an MCP server. A host starts it and talks to it on standard input and output.\n\n", p.Name)
	fmt.Fprintf(w, "Usage: %s [flags]\n\n", Command())
	flag.VisitAll(func(f *flag.Flag) {
		value, usage := flag.UnquoteUsage(f)
		if f.DefValue != "" && f.DefValue != "false" {
			usage += " (default " + f.DefValue + ")"
		}
		fmt.Fprintf(w, "  --%-22s %s\n", f.Name+" "+strings.ToUpper(value), usage)
	})
}
