package process

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"strings"
)

// Flags holds the built-in flags. Main adds each to flag.CommandLine unless the
// program has defined one of that name, so a new one breaks no program.
var Flags flag.FlagSet

// Settings holds the program's settings, which come before the built-in flags.
var Settings []Setting

// A Setting is a flag whose value is checked once all flags have been read.
type Setting interface {
	Flag() Flag
	// Load takes in the value, and returns a line for each fault.
	Load() (faults []string)
}

// A Flag is a setting as --help shows it. A secret is only a variable.
type Flag struct {
	flag.Flag
	Placeholder string
	Secret      bool
}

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

// parseFlags reads the flags and variables. It exits if they are wrong, or ask only
// for help or the version. The logger is nil unless they ask for one.
func (p Program) parseFlags() Logger {
	var log logFlags
	Flags.Func("log-level", "log on standard error from this `level` up: debug, info (each finished handler), warn or error", log.setLevel)
	Flags.Func("log-format", "write the log in this `format`: text or json; alone, it implies the level info", log.setFormat)
	version := Flags.Bool("version", false, "print the version and exit")
	help := Flags.Bool("help", false, "print this help and exit")
	added := addFlags()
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

	var faults []string
	if Env.Read != nil {
		faults = Env.Read(added)
	}
	for _, setting := range Settings {
		faults = append(faults, setting.Load()...)
	}
	for _, fault := range faults {
		fmt.Fprintf(os.Stderr, "%s: %s\n", p.Name, Redact(fault))
	}
	if len(faults) > 0 {
		os.Exit(2)
	}
	if !log.given {
		return nil
	}
	return NewLogger(log.level, log.json)
}

// addFlags adds the settings and built-in flags to flag.CommandLine, and returns
// those whose names were free.
func addFlags() (added []*flag.Flag) {
	add := func(f *flag.Flag) {
		if flag.Lookup(f.Name) == nil {
			flag.Var(f.Value, f.Name, f.Usage)
			flag.Lookup(f.Name).DefValue = f.DefValue
			added = append(added, f)
		}
	}
	for _, setting := range Settings {
		if f := setting.Flag(); !f.Secret {
			add(&f.Flag)
		}
	}
	Flags.VisitAll(add)
	return added
}

type logFlags struct {
	given bool
	level int
	json  bool
}

func (l *logFlags) setLevel(name string) error {
	for i, known := range []string{"debug", "info", "warn", "error"} {
		if strings.EqualFold(name, known) {
			l.given, l.level = true, LevelDebug+i*(LevelInfo-LevelDebug)
			return nil
		}
	}
	return errors.New("use debug, info, warn or error")
}

func (l *logFlags) setFormat(name string) error {
	if name != "text" && name != "json" {
		return errors.New("use text or json")
	}
	l.given, l.json = true, name == "json"
	return nil
}

func (p Program) usage(w io.Writer) {
	fmt.Fprintf(w, "%s is an MCP server. A host starts it and talks to it on standard input and output.\n\n", p.Name)
	fmt.Fprintf(w, "Usage: %s [flags]\n\n", Command())
	flag.VisitAll(func(f *flag.Flag) {
		value, usage := flag.UnquoteUsage(f)
		if setting, ok := f.Value.(Setting); ok {
			value, usage = setting.Flag().Placeholder, f.Usage
		}
		if f.DefValue != "" && f.DefValue != "false" {
			usage += " (default " + f.DefValue + ")"
		}
		fmt.Fprintf(w, "  --%-22s %s\n", f.Name+" "+strings.ToUpper(value), usage)
	})
	if Env.Read != nil {
		fmt.Fprintf(w, "\nA flag can also be set by a variable, as --log-level is by %s.\n", Variable("log-level"))
	}
	heading := "\nSecrets are read from these variables, or from the file that NAME_FILE names:\n\n"
	for _, setting := range Settings {
		if f := setting.Flag(); f.Secret {
			fmt.Fprintf(w, "%s  %-24s %s\n", heading, Variable(f.Name), f.Usage)
			heading = ""
		}
	}
}
