package mcpagent

import (
	"context"
	"fmt"
	"maps"
	"math"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/mcpgen/mcpgen/internal/uritmpl"
)

// maxMatchedBytes is how much of a resource's description, or of its names, is
// split into terms.
const maxMatchedBytes = 16 << 10

func (a *Agent) chooseByKeyword(_ context.Context, question string, c *catalog) (choices []choice, _ error) {
	limit := a.opts.Resources.MaxCount
	for _, p := range a.opts.Resources.Patterns {
		for _, uri := range p.expand(question) {
			if found, ok := c.find(uri); ok {
				choices = append(choices, choice{candidate: found})
			} else {
				a.warn(fmt.Errorf("not attaching %s: no server has it", uri))
			}
		}
	}
	for _, found := range byWords(question, c.resources, limit) {
		choices = append(choices, choice{candidate: found})
	}
	return choices, nil
}

// expand returns the URI for each match in a question.
func (p Pattern) expand(question string) (uris []string) {
	const maxMatches = 100
	for _, groups := range p.Regexp.FindAllStringSubmatch(question, maxMatches) {
		var encoded string
		var bounds []int
		for _, group := range groups {
			start := len(encoded)
			encoded += escape(group)
			bounds = append(bounds, start, len(encoded))
		}
		uris = append(uris, string(p.Regexp.ExpandString(nil, p.URI, encoded, bounds)))
	}
	return slices.Compact(uris)
}

// escape percent-encodes all but unreserved characters, as RFC 6570 does.
func escape(value string) string {
	return strings.ReplaceAll(url.QueryEscape(value), "+", "%20")
}

// byWords picks the resource that accounts best for the question's words, then
// the best for the words that are left, and so on. So "finance news" gets the
// finance news alone, and "finance and health news" gets two.
func byWords(question string, resources []candidate, limit int) (picked []candidate) {
	asked := terms(question, true)
	matches := make([]map[string]float64, len(resources))
	holders := map[string]float64{}
	for i, r := range resources {
		matches[i] = r.match(asked)
		for term := range matches[i] {
			holders[term]++
		}
	}
	for len(picked) < limit {
		best, tied := 0.0, []int(nil)
		for i, match := range matches {
			evidence, score := 0.0, 0.0
			for term, weight := range match {
				evidence += weight
				score += weight / holders[term]
			}
			switch {
			case evidence < 1:
			case math.Abs(score-best) < 1e-9:
				tied = append(tied, i)
			case score > best:
				best, tied = score, []int{i}
			}
		}
		if len(tied) == 0 {
			break
		}
		used := maps.Clone(matches[tied[0]])
		// Words that fit too many resources equally, or all, choose none of them.
		tied = slices.DeleteFunc(tied, func(i int) bool { return !maps.Equal(matches[i], used) })
		if len(tied) == 1 || len(tied) <= limit && len(tied) < len(resources) {
			for _, i := range tied {
				picked = append(picked, resources[i])
			}
		}
		for _, match := range matches {
			maps.DeleteFunc(match, func(term string, _ float64) bool { return used[term] > 0 })
		}
	}
	return picked
}

// match returns the question's terms that a resource has, and their weights.
// One word of a name is evidence enough, but it takes two of a description.
func (c candidate) match(asked map[string]bool) map[string]float64 {
	found := map[string]float64{}
	note := func(text string, weight float64) {
		for term := range terms(head(text, maxMatchedBytes), false) {
			if asked[term] {
				found[term] = weight
			}
		}
	}
	note(c.Description, 0.5)
	note(c.Name+" "+c.Title+" "+uritmpl.Normalize(c.URI), 1)
	return found
}

// gramSize returns how many characters make a term in the script of r, if it is
// one whose words are not set apart by spaces. Korean joins particles to them.
func gramSize(r rune) int {
	switch {
	case r == 'ー' || unicode.In(r, unicode.Han, unicode.Katakana, unicode.Hangul):
		return 2
	case unicode.Is(unicode.Hiragana, r):
		return 3
	case unicode.In(r, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar, unicode.Tibetan):
		return 4
	}
	return 0
}

// terms returns the words of a text or, in scripts without spaces, its runs of
// a few characters. A question has the shorter runs too, to match short names.
func terms(text string, question bool) map[string]bool {
	found := map[string]bool{}
	words := strings.FieldsFunc(norm.NFKC.String(text), func(r rune) bool {
		return !unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark)
	})
	for _, word := range words {
		// Going through upper case makes one letter of σ and ς.
		letters := []rune(strings.ToLower(strings.ToUpper(word)))
		for rest := letters; len(rest) > 0; {
			size, end := gramSize(rest[0]), 1
			for end < len(rest) && gramSize(rest[end]) == size {
				end++
			}
			run, whole := rest[:end], end == len(letters)
			rest = rest[end:]
			if size == 0 {
				if word := string(run); !commonWords[word] {
					found[singular(word)] = true
				}
				continue
			}
			// A lone particle or character inside a name says too little.
			if len(run) < size && !whole && !question {
				continue
			}
			for n := min(size, len(run)); n > 0; n-- {
				for i := 0; i+n <= len(run); i++ {
					found[string(run[i:i+n])] = true
				}
				if !question {
					break
				}
			}
		}
	}
	return found
}

// singular takes an English plural's ending off. It is applied to both sides,
// so it needs only to be consistent.
func singular(word string) string {
	if stem, ok := strings.CutSuffix(word, "ies"); ok && len(stem) > 2 {
		return stem + "y"
	}
	if len(word) > 3 && word != "news" {
		return strings.TrimSuffix(word, "s")
	}
	return word
}

var commonWords = func() map[string]bool {
	words := map[string]bool{}
	for word := range strings.FieldsSeq(`a about all an and any are as at be by can do does file for from has have how http
		https i in is it its me my of on one or please return returns s t that the their there this to was we what when
		where which who why will with you your`) {
		words[word] = true
	}
	return words
}()
