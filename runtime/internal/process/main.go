package process

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"
)

// A Program is a server's main function.
type Program struct {
	Name, Version string
	// UseLogger is called before the set-up, if the flags ask for a log.
	UseLogger  func(Logger)
	Setup      []func() error
	ServeStdio func(ctx context.Context) error
}

// HTTP is how mcphttp.Main offers its transport. If the flags give an address, Main
// calls Serve in place of serving stdio.
var HTTP struct {
	Address string
	Serve   func(ctx context.Context) error
}

// ServesHTTP reports whether the flags have chosen HTTP.
func ServesHTTP() bool { return HTTP.Address != "" }

// setupGrace is how long a set-up that a signal has interrupted may take to return.
const setupGrace = 2 * time.Second

var errInterrupted = errors.New("stopped by a signal while starting")

// Main parses flag.CommandLine, serves until a signal comes, cleans up, and exits.
func (p Program) Main() {
	p.Name = cmp.Or(p.Name, Name())
	Env.Prefix = cmp.Or(Env.Prefix, p.Name)
	logger := p.parseFlags()
	if logger != nil {
		p.UseLogger(logger)
	}
	ownMemory()

	var once sync.Once // an interrupted set-up may return just as it is given up
	exit := func(err error) {
		once.Do(func() {
			status := p.report(logger, err)
			cleanUp()
			os.Exit(status)
		})
	}
	defer cleanUp() // if a setup function panics
	exit(p.run(exit))
}

// report tells of the error that ends the program, and returns the exit status.
func (p Program) report(logger Logger, err error) (status int) {
	switch {
	case err == nil:
		return 0
	case logger != nil:
		logger.ErrorContext(context.Background(), Redact(err.Error()))
	default:
		fmt.Fprintf(os.Stderr, "%s: %s\n", p.Name, Redact(err.Error()))
	}
	if _, usage := errors.AsType[UsageError](err); usage {
		return 2
	}
	return 1
}

func (p Program) run(exit func(error)) error {
	serve := HTTP.Serve
	if !ServesHTTP() {
		serve = p.ServeStdio
		// Set-up code may print too.
		if _, err := ClaimStdout(); err != nil {
			return err
		}
	}
	// The first signal is caught until the process exits, so that it cannot cut the
	// clean-ups short.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once

	uninterrupted := context.AfterFunc(ctx, func() {
		endLifetime()
		time.Sleep(setupGrace)
		exit(errInterrupted)
	})
	var err error
	for _, setup := range p.Setup {
		if err == nil && ctx.Err() == nil {
			err = setup()
		}
	}
	if !uninterrupted() || ctx.Err() != nil {
		return errInterrupted
	}
	if err != nil {
		return err
	}
	return serve(ctx)
}
