// Package caller is the main function of every benchmarked client.
package caller

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"runtime/pprof"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mcpgen/mcpgen/interop/bench/internal/drive"
	"github.com/mcpgen/mcpgen/interop/bench/internal/tools"
	"github.com/mcpgen/mcpgen/interop/bench/internal/workload"
)

var (
	// Server is the program to start, and Revision the one to speak to it.
	Server   = flag.String("server", "", "the stdio server's `program`")
	Revision = flag.String("revision", drive.Modern, "the protocol revision")

	callers = flag.Int("callers", 1, "goroutines that make calls")
	length  = flag.Duration("time", time.Second, "length of the sample, after its warm-up")
	profile = flag.String("profile", "", "write a CPU profile of the sample to this `file`")
)

// Run calls search with Go values for arguments and results, verifies every
// answer with equal, and prints the seconds of this process's CPU for each call.
func Run[Query, Page any](search func(context.Context, *Query) (*Page, error), equal func(a, b *Page) bool) {
	cases := workload.Search().Cases
	queries, pages := make([]Query, len(cases)), make([]Page, len(cases))
	for i, c := range cases {
		Must(errors.Join(json.Unmarshal(c.Arguments, &queries[i]), json.Unmarshal(c.Structured, &pages[i])))
	}
	load := func(length time.Duration) int64 {
		var calls atomic.Int64
		var over atomic.Bool
		time.AfterFunc(length, func() { over.Store(true) })
		var group sync.WaitGroup
		for range *callers {
			group.Go(func() {
				for !over.Load() || calls.Load() < int64(len(cases)) {
					i := calls.Add(1) % int64(len(cases))
					page, err := search(context.Background(), &queries[i])
					Must(err)
					if !equal(page, &pages[i]) {
						log.Fatalf("got %+v, want %+v", *page, pages[i])
					}
				}
			})
		}
		group.Wait()
		return calls.Load()
	}
	load(*length / 5)
	if *profile != "" {
		f, err := os.Create(*profile)
		Must(err)
		Must(pprof.StartCPUProfile(f))
		defer pprof.StopCPUProfile()
	}
	before, err := drive.OwnCPU()
	Must(err)
	calls := load(*length)
	after, err := drive.OwnCPU()
	Must(err)
	fmt.Println((after - before).Seconds() / float64(calls))
}

// Must ends the program if there is an error.
func Must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// RequireRevision ends the program unless it speaks the revision that was asked for.
func RequireRevision(spoken string) {
	if spoken != *Revision {
		log.Fatalf("the client speaks %s, want %s", spoken, *Revision)
	}
}

// EqualPages compares results without reflection, which would cost more than a call.
func EqualPages(a, b *tools.Page) bool {
	return a.Total == b.Total && slices.EqualFunc(a.Records, b.Records, func(a, b tools.Record) bool {
		return a.Number == b.Number && a.Title == b.Title && a.Summary == b.Summary &&
			a.Score == b.Score && a.Open == b.Open && slices.Equal(a.Tags, b.Tags)
	})
}
