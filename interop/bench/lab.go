package main

import (
	"fmt"
	"os"
	"slices"
	"time"
)

// A lab holds the settings and the binaries of one run.
type lab struct {
	dir      string // for binaries
	servers  []*server
	rounds   int
	sample   time.Duration
	profiles string // folder for CPU profiles, if any

	row      string // key of what is being measured, which names its profiles
	profiled int
}

func (l *lab) measure(rows []comparison, experiments []experiment) (*report, error) {
	r := &report{servers: l.servers, rounds: l.rounds, sample: l.sample}
	l.row = "validation"
	for _, s := range l.servers {
		if s == floor {
			continue
		}
		if err := l.requireValidation(s); err != nil {
			return nil, fmt.Errorf("%s: %w", s.name, err)
		}
	}
	for _, row := range rows {
		medians, err := l.compare(row)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", row.key, err)
		}
		r.rows = append(r.rows, result{row, medians})
	}
	if !slices.Contains(l.servers, ours) || len(experiments) == 0 {
		return r, nil
	}
	for _, e := range experiments {
		findings, err := l.conduct(e)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", e.key, err)
		}
		r.findings = append(r.findings, findings...)
	}
	var err error
	r.calculator, err = l.calculatorSize()
	return r, err
}

func (l *lab) begin(key string) {
	l.row, l.profiled = key, 0
	fmt.Fprintln(os.Stderr, "measuring", key)
}

// compare samples every server in each round. The order rotates, so that drift
// in the machine falls on all alike.
func (l *lab) compare(row comparison) (map[*server]float64, error) {
	l.begin(row.key)
	samples := map[*server][]float64{}
	for round := range l.rounds {
		for i := range l.servers {
			s := l.servers[(i+round)%len(l.servers)]
			v, err := row.sample(l, s)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", s.name, err)
			}
			samples[s] = append(samples[s], v)
		}
	}
	medians := map[*server]float64{}
	for s, values := range samples {
		medians[s] = median(values)
	}
	return medians, nil
}

func (l *lab) conduct(e experiment) ([]finding, error) {
	l.begin(e.key)
	rounds := l.rounds
	if e.once {
		rounds = 1
	}
	from, to := make([][]float64, len(e.figures)), make([][]float64, len(e.figures))
	for range rounds {
		changes, err := e.sample(l)
		if err != nil {
			return nil, err
		}
		for i, c := range changes {
			from[i], to[i] = append(from[i], c.from), append(to[i], c.to)
		}
	}
	var findings []finding
	for i, f := range e.figures {
		findings = append(findings, finding{f, change{median(from[i]), median(to[i])}})
	}
	return findings, nil
}

func median[T float64 | time.Duration](values []T) T {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}
