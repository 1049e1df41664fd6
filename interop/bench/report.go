package main

import (
	"fmt"
	"math"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"
	"unicode/utf8"
)

// A report is what one run found.
type report struct {
	servers  []*server
	rounds   int
	sample   time.Duration
	rows     []result
	findings []finding

	calculator float64 // its size in bytes, if it was built
}

type result struct {
	comparison
	medians map[*server]float64
}

type finding struct {
	figure
	change
}

// advantage is how many times better mcpgen is than the better peer. It is
// known only if all of them were measured.
func (r result) advantage() (times float64, known bool) {
	best := math.Inf(1)
	for _, s := range servers {
		if s.peer {
			best = min(best, r.medians[s])
		}
	}
	return best / r.medians[ours], best > 0 && r.medians[ours] > 0
}

// share is mcpgen's figure as a part of another checkout's.
func (r result) share() (part float64, known bool) {
	for s, before := range r.medians {
		if s.checkout != "" && before > 0 {
			return r.medians[ours] / before, true
		}
	}
	return 0, false
}

// table lays rows out, with a column for each server or ratio that one of them has.
func (r *report) table(rows []result) [][]string {
	table := [][]string{{"Measure"}}
	for _, row := range rows {
		table = append(table, []string{row.title})
	}
	column := func(title string, cell func(result) (string, bool)) {
		if !slices.ContainsFunc(rows, func(row result) bool { _, known := cell(row); return known }) {
			return
		}
		table[0] = append(table[0], title)
		for i, row := range rows {
			text, known := cell(row)
			if !known {
				text = ""
			}
			table[i+1] = append(table[i+1], text)
		}
	}
	for _, s := range r.servers {
		column(s.name, func(row result) (string, bool) { return row.format(row.medians[s]), row.medians[s] > 0 })
	}
	column("Times better", func(row result) (string, bool) { times, known := row.advantage(); return threeDigits(times), known })
	column("Of before", func(row result) (string, bool) { part, known := row.share(); return threeDigits(part), known })
	return table
}

func (r *report) markdown() string {
	var b strings.Builder
	withPeers := func(row result) bool { _, known := row.advantage(); return known }
	for _, wanted := range []bool{true, false} {
		rows := slices.DeleteFunc(slices.Clone(r.rows), func(row result) bool { return withPeers(row) != wanted })
		if len(rows) > 0 {
			writeTable(&b, r.table(rows))
		}
	}
	if len(r.findings) > 0 {
		table := [][]string{{"mcpgen alone", "From", "To", "Ratio"}}
		for _, f := range r.findings {
			table = append(table, []string{f.title, f.format(f.from), f.format(f.to), threeDigits(f.to / f.from)})
		}
		writeTable(&b, table)
	}
	if r.calculator > 0 {
		fmt.Fprintf(&b, "The stripped calculator is %s.\n\n", size(r.calculator))
	}
	fmt.Fprintf(&b, "Medians of %d rounds of %v. %d cores of %s, %s/%s, %s.\n",
		r.rounds, r.sample, runtime.NumCPU(), processor(), runtime.GOOS, runtime.GOARCH, runtime.Version())
	return b.String()
}

// writeTable pads the cells, so that the table reads well in a terminal too.
func writeTable(b *strings.Builder, table [][]string) {
	widths := make([]int, len(table[0]))
	for _, row := range table {
		for i, cell := range row {
			widths[i] = max(widths[i], utf8.RuneCountInString(cell))
		}
	}
	for n, row := range table {
		fmt.Fprintf(b, "| %-*s |", widths[0], row[0])
		for i := 1; i < len(row); i++ {
			fmt.Fprintf(b, " %*s |", widths[i], row[i])
		}
		if n == 0 {
			b.WriteString("\n|" + strings.Repeat("-", widths[0]+2) + "|")
			for _, width := range widths[1:] {
				b.WriteString(strings.Repeat("-", width+1) + ":|")
			}
		}
		b.WriteByte('\n')
	}
	b.WriteByte('\n')
}

func seconds(s float64) string {
	switch {
	case s >= 1:
		return threeDigits(s) + " s"
	case s >= 1e-3:
		return threeDigits(s*1e3) + " ms"
	}
	return threeDigits(s*1e6) + " µs"
}

func size(bytes float64) string { return threeDigits(bytes/mib) + " MiB" }

func threeDigits(v float64) string {
	switch {
	case v >= 100:
		return fmt.Sprintf("%.0f", v)
	case v >= 10:
		return fmt.Sprintf("%.1f", v)
	}
	return fmt.Sprintf("%.2f", v)
}

func processor() string {
	info, _ := os.ReadFile("/proc/cpuinfo") // without it there is just no name
	for line := range strings.Lines(string(info)) {
		if key, name, _ := strings.Cut(line, ":"); strings.TrimSpace(key) == "model name" {
			return strings.TrimSpace(name)
		}
	}
	return "an unnamed processor"
}
