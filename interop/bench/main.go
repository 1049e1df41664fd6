// Bench measures the same tools on mcpgen, the official Go SDK, mcp-go, and a
// floor that answers with canned bytes. Each sample is a fresh process; the
// servers take turns in every round; a figure is the median of its rounds; and
// every answer is verified. It needs Linux.
//
//	go run ./bench
//	go run ./bench -rows 'search|echo' -servers mcpgen,floor -rounds 3
//	go run ./bench -rows http-add -servers mcpgen -time 5s -profile /tmp/profiles
//	go run ./bench -doc ../docs/performance.md
//
// Only a wrong answer or a server that does not run makes the command fail.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/mcpgen/mcpgen/interop/bench/internal/drive"
)

var (
	rowsFlag    = flag.String("rows", "", "measure only the rows whose key matches this `regexp` (see -list)")
	listFlag    = flag.Bool("list", false, "print the rows' keys and exit")
	serversFlag = flag.String("servers", "mcpgen,go-sdk,mcp-go,floor", "the servers to measure; typescript and fastmcp can join them")
	againstFlag = flag.String("against", "", "also measure the mcpgen of the checkout in this `folder`, such as the commit before a change")
	roundsFlag  = flag.Int("rounds", 5, "samples for each figure")
	timeFlag    = flag.Duration("time", 500*time.Millisecond, "length of a sample, after its warm-up")
	eraFlag     = flag.String("revision", drive.Modern, "protocol revision of the rows that are not run in both: "+drive.Modern+" or "+drive.Handshake)
	profileFlag = flag.String("profile", "", "write a CPU profile of each mcpgen process into this `folder`")
	docFlag     = flag.String("doc", "", "put the tables between "+docStart+" and "+docEnd+" in this Markdown `file`, and the chart beside it")
)

func main() {
	flag.Parse()
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run() error {
	keys, err := regexp.Compile(*rowsFlag)
	if err != nil {
		return fmt.Errorf("-rows: %w", err)
	}
	rows := slices.DeleteFunc(append(comparisons(*eraFlag), toolchainRows(1000)...), func(r comparison) bool { return !keys.MatchString(r.key) })
	alone := slices.DeleteFunc(experiments(*eraFlag), func(e experiment) bool { return !keys.MatchString(e.key) })
	switch {
	case len(rows)+len(alone) == 0:
		return fmt.Errorf("no row matches %q; -list names them", *rowsFlag)
	case *roundsFlag < 1 || *timeFlag <= 0:
		return errors.New("-rounds and -time must be above zero")
	case *eraFlag != drive.Modern && *eraFlag != drive.Handshake:
		return fmt.Errorf("-revision must be %s or %s", drive.Modern, drive.Handshake)
	case *listFlag:
		for _, r := range rows {
			fmt.Printf("%-18s %s\n", r.key, r.title)
		}
		for _, e := range alone {
			fmt.Printf("%-18s %s\n", e.key, e.figures[0].title)
		}
		return nil
	}
	if *docFlag != "" {
		// Find a fault in the page now, and not after minutes of measuring.
		if _, _, err := cutDoc(*docFlag); err != nil {
			return err
		}
	}

	dir, err := os.MkdirTemp("", "mcpgen-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	l := &lab{dir: dir, rounds: *roundsFlag, sample: *timeFlag, profiles: *profileFlag}
	if err := l.choose(strings.Split(*serversFlag, ",")); err != nil {
		return err
	}
	if *againstFlag != "" {
		l.servers = append(l.servers, &server{name: "before", stdio: ours.stdio, http: ours.http, checkout: *againstFlag})
	}
	r, err := l.measure(rows, alone)
	if err != nil {
		return err
	}
	fmt.Print("\n", r.markdown())
	if *docFlag != "" {
		return r.writeDoc(*docFlag)
	}
	return nil
}
