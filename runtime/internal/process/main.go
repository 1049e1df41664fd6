package process

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"
)

// A Program is a server's main function. Its pointers lead into the server's
// options, which the flags change.
type Program struct {
	Name, Version string
	ReadOnly      *bool
	Toolsets      *[]string
	Schemas       *string
	// UsesStdio is asked once the flags are parsed.
	UsesStdio func() bool
	Setup     []func() error
	Serve     func(ctx context.Context) error
}

// Main parses flag.CommandLine, serves until a signal comes, and exits.
func (p Program) Main() {
	p.Name = cmp.Or(p.Name, Name())
	p.parseFlags()
	ownMemory()
	if err := p.run(); err != nil {
		fmt.Fprintf(os.Stderr, "%s: %v\n", p.Name, err)
		os.Exit(1)
	}
	os.Exit(0)
}

func (p Program) run() error {
	if p.UsesStdio() {
		// Set-up code may print too.
		if _, err := ClaimStdout(); err != nil {
			return err
		}
	}
	for _, setup := range p.Setup {
		if err := setup(); err != nil {
			return err
		}
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	return p.Serve(ctx)
}
