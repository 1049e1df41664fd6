package uritmpl

import (
	"encoding/hex"
	"strings"
	"unicode/utf8"

	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// Normalize decodes spaces and non-ASCII text, so that both spellings of a URI
// compare equal. Other escapes stay, as decoding them changes the structure.
func Normalize(uri string) string {
	return unescape(uri, func(c byte) bool { return c == ' ' || c >= 0x80 })
}

// unescape decodes the chosen bytes, and leaves a stray percent sign alone.
func unescape(s string, choose func(byte) bool) string {
	if !strings.Contains(s, "%") {
		return s
	}
	out := make([]byte, 0, len(s))
	for i := 0; i < len(s); i++ {
		c := [1]byte{s[i]}
		if s[i] == '%' && i+2 < len(s) {
			if _, err := hex.Decode(c[:], []byte(s[i+1:i+3])); err == nil && choose(c[0]) {
				i += 2
			} else {
				c[0] = '%'
			}
		}
		out = append(out, c[0])
	}
	return string(out)
}

// Match returns the variables of a normalized URI as a JSON object of strings,
// with an array for each exploded variable. It returns nil for no match.
func (t *Template) Match(uri string) mcpjson.Raw {
	if len(t.steps) == 0 || !strings.HasPrefix(uri, t.steps[0].literal) {
		return nil
	}
	// fits[i][p] says that the steps from i on match uri[p:]. Knowing that, no
	// choice ever has to be taken back.
	fits := make([][]bool, len(t.steps)+1)
	fits[len(t.steps)] = append(make([]bool, len(uri), len(uri)+1), true)
	for i := len(t.steps) - 1; i >= 0; i-- {
		fits[i] = t.steps[i].fits(uri, fits[i+1])
	}
	if !fits[0][0] {
		return nil
	}

	object := []byte{'{'}
	for i, at := 0, 0; i < len(t.steps); i++ {
		s := &t.steps[i]
		var capture string
		capture, at = s.take(uri, at, fits[i+1])
		values, ok := s.split(capture)
		if !ok {
			return nil
		}
		for j, v := range s.vars {
			object = v.appendMember(object, values[j])
		}
	}
	return append(object, '}')
}

func holds(set string, c byte) bool { return strings.IndexByte(set, c) >= 0 }

// fits returns the positions from which the step can reach one in rest.
func (s *step) fits(uri string, rest []bool) []bool {
	fits := make([]bool, len(rest))
	fits[len(uri)] = s.leads != "" && rest[len(uri)]
	value := false // whether a value can start at the position last looked at
	for p := len(uri) - 1; p >= 0; p-- {
		afterLead := value || s.named && rest[p+1]
		value = !holds(s.excluded, uri[p]) && (value || rest[p+1])
		switch {
		case s.vars == nil:
			fits[p] = strings.HasPrefix(uri[p:], s.literal) && rest[p+len(s.literal)]
		case s.leads == "":
			fits[p] = value && utf8.RuneStart(uri[p])
		default:
			fits[p] = rest[p] || holds(s.leads, uri[p]) && afterLead
		}
	}
	return fits
}

// take returns the step's value at a position that fits, and where it ends.
func (s *step) take(uri string, at int, rest []bool) (value string, end int) {
	start := at
	switch {
	case s.vars == nil:
		return "", at + len(s.literal)
	case s.leads == "":
	case at < len(uri) && holds(s.leads, uri[at]):
		start++
	default:
		return "", at
	}
	if end = at; s.named && rest[start] {
		end = start
	}
	for p := start; p < len(uri) && !holds(s.excluded, uri[p]); p++ {
		if rest[p+1] {
			if value, end = uri[start:p+1], p+1; s.shortest {
				break
			}
		}
	}
	return value, end
}

// split returns the encoded values of each of the step's variables.
func (s *step) split(capture string) ([][]string, bool) {
	values := make([][]string, len(s.vars))
	switch {
	case capture == "":
	case s.named:
		for pair := range strings.SplitSeq(capture, s.separator) {
			name, value, _ := strings.Cut(pair, "=")
			i := s.index(name)
			if i < 0 || values[i] != nil && !s.vars[i].list {
				return nil, false
			}
			values[i] = append(values[i], value)
		}
	case s.vars[0].list:
		values[0] = strings.Split(capture, s.separator)
	default:
		values[0] = []string{capture}
	}
	return values, true
}

// appendMember adds the variable to a JSON object that is still open.
func (v variable) appendMember(object []byte, values []string) []byte {
	if values == nil {
		return object
	}
	if len(object) > 1 {
		object = append(object, ',')
	}
	object = append(mcpjson.AppendString(object, v.name), ':')
	decoded := func(value string) string { return unescape(value, func(byte) bool { return true }) }
	if !v.list {
		return mcpjson.AppendString(object, decoded(values[0]))
	}
	object = append(object, '[')
	for i, value := range values {
		if i > 0 {
			object = append(object, ',')
		}
		object = mcpjson.AppendString(object, decoded(value))
	}
	return append(object, ']')
}
