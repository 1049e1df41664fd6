package compat

import (
	"fmt"
	"regexp/syntax"
	"slices"
	"unicode"
)

// A proof can need exponentially many steps. Once all the proofs of a report have
// taken maxReportSteps, each later one gets only enough for simple patterns.
const (
	maxProofSteps  = 2_000_000
	maxReportSteps = 10 * maxProofSteps
	minProofSteps  = 20_000
)

// patternWithin remembers its answers, as many fields may share a pattern.
func (r *report) patternWithin(inner, outer string) bool {
	if r.proofs == nil {
		r.proofs = map[[2]string]bool{}
	}
	pair := [2]string{inner, outer}
	if _, known := r.proofs[pair]; !known {
		allowed := min(maxProofSteps, max(maxReportSteps-r.proofSteps, minProofSteps))
		left := allowed
		r.proofs[pair] = patternWithin(inner, outer, &left)
		r.proofSteps = min(r.proofSteps+allowed-left, maxReportSteps)
	}
	return r.proofs[pair]
}

// patternWithin reports whether every string that has a match of inner can be
// shown to have one of outer. It runs both as automata over all strings at
// once, looking for one that only inner accepts, until the steps run out.
func patternWithin(inner, outer string, steps *int) bool {
	x, y := compile(inner), compile(outer)
	if x == nil || y == nil {
		return false
	}
	type state struct {
		x, y []uint32
		last rune // stands for the character before, or is -1
	}
	letters := alphabet(x, y)
	queue := []state{{[]uint32{uint32(x.Start)}, []uint32{uint32(y.Start)}, -1}}
	seen := map[string]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		s := queue[0]
		for _, r := range letters {
			nextX, acceptsX := x.advance(s.x, s.last, r)
			nextY, acceptsY := y.advance(s.y, s.last, r)
			*steps -= 1 + len(nextX) + len(nextY) + x.spent() + y.spent()
			if *steps < 0 || r < 0 && acceptsX && !acceptsY {
				return false
			}
			if r < 0 || nextX == nil {
				continue
			}
			next := state{nextX, nextY, context(r)}
			if key := fmt.Sprint(next); !seen[key] {
				seen[key], queue = true, append(queue, next)
			}
		}
	}
	return true
}

// An automaton accepts the strings that contain a match of a pattern.
type automaton struct {
	*syntax.Prog
	visited map[uint32]bool // by the last advance
}

func compile(pattern string) *automaton {
	re, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return nil
	}
	rest := &syntax.Regexp{Op: syntax.OpStar, Sub: []*syntax.Regexp{{Op: syntax.OpAnyChar}}}
	re = &syntax.Regexp{Op: syntax.OpConcat, Sub: []*syntax.Regexp{rest, re, rest}}
	prog, err := syntax.Compile(re.Simplify())
	if err != nil {
		return nil
	}
	return &automaton{prog, map[uint32]bool{}}
}

func (a *automaton) spent() int { return len(a.visited) }

// advance returns the states after reading r, and whether the text may end
// before it. r is -1 at the end of the text.
func (a *automaton) advance(states []uint32, last, r rune) (next []uint32, accepts bool) {
	clear(a.visited)
	for stack := slices.Clone(states); len(stack) > 0; {
		pc := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; a.visited[pc] {
			continue
		}
		a.visited[pc] = true
		switch inst := &a.Inst[pc]; inst.Op {
		case syntax.InstMatch:
			accepts = true
		case syntax.InstFail:
		case syntax.InstAlt, syntax.InstAltMatch:
			stack = append(stack, inst.Out, inst.Arg)
		case syntax.InstCapture, syntax.InstNop:
			stack = append(stack, inst.Out)
		case syntax.InstEmptyWidth:
			if inst.MatchEmptyWidth(last, r) {
				stack = append(stack, inst.Out)
			}
		default:
			if r >= 0 && inst.MatchRune(r) {
				next = append(next, inst.Out)
			}
		}
	}
	slices.Sort(next)
	return slices.Compact(next), accepts
}

// context returns a character that anchors and \b cannot tell from r.
func context(r rune) rune {
	switch {
	case r == '\n':
		return r
	case syntax.IsWordChar(r):
		return 'a'
	}
	return ' '
}

// alphabet returns -1, and the first character of each range that no automaton
// tells apart.
func alphabet(automata ...*automaton) []rune {
	letters := []rune{-1, 0, '\n', '\n' + 1, '0', '9' + 1, 'A', 'Z' + 1, '_', '_' + 1, 'a', 'z' + 1}
	for _, a := range automata {
		for _, inst := range a.Inst {
			for i, r := range inst.Rune {
				letters = append(letters, r+rune(i%2)) // ranges are pairs of first and last
			}
			if len(inst.Rune) == 1 {
				r := inst.Rune[0]
				letters = append(letters, r+1)
				for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
					letters = append(letters, other, other+1)
				}
			}
		}
	}
	slices.Sort(letters)
	return slices.DeleteFunc(slices.Compact(letters), func(r rune) bool { return r > unicode.MaxRune })
}
