package process

import (
	"flag"
	"os"
	"testing"
)

func TestProgramsOwnFlagWinsOverABuiltInOne(t *testing.T) {
	commandLine, args := flag.CommandLine, os.Args
	t.Cleanup(func() { flag.CommandLine, os.Args, Flags = commandLine, args, flag.FlagSet{} })
	flag.CommandLine = flag.NewFlagSet("server", flag.PanicOnError)
	os.Args = []string{"server", "--version", "v2", "--toolsets", "mine", "--read-only"}
	version, ownToolsets := flag.String("version", "", ""), flag.String("toolsets", "", "")

	var (
		readOnly bool
		toolsets []string
	)
	Flags.BoolVar(&readOnly, "read-only", false, "")
	ListFlag(&toolsets, "toolsets", "")
	Program{}.parseFlags()
	if *version != "v2" || *ownToolsets != "mine" || toolsets != nil || !readOnly {
		t.Errorf("got version %q, toolsets %q and %q, read-only %t", *version, *ownToolsets, toolsets, readOnly)
	}
}
