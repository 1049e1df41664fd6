package hostfile

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

type tomlFormat struct{}

func (tomlFormat) decode(text string) (map[string]any, error) {
	tree := map[string]any{}
	err := toml.Unmarshal([]byte(text), &tree)
	if e, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, column := e.Position()
		return nil, &syntaxError{line, column, strings.TrimPrefix(e.Error(), "toml: ")}
	}
	finite(tree)
	return tree, err
}

// finite replaces nan and inf, which JSON lacks, by their names.
func finite(value any) any {
	switch v := value.(type) {
	case map[string]any:
		for key, member := range v {
			v[key] = finite(member)
		}
	case []any:
		for i, element := range v {
			v[i] = finite(element)
		}
	case float64:
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return fmt.Sprint(v)
		}
	}
	return value
}

// A statement is a table's header, or a key with its value.
type statement struct {
	keys                 []string // from the root
	inTable              int      // how many of them the header gives
	start, end           int      // its whole lines
	valueStart, valueEnd int
}

func (s statement) isHeader() bool { return s.inTable == len(s.keys) }

func statements(text string) (all []statement, err error) {
	var p unstable.Parser
	var table []string
	p.Reset([]byte(text))
	for p.NextExpression() {
		node := p.Expression()
		if node.Kind != unstable.KeyValue {
			table = nil
		}
		s, keyEnd := statement{keys: slices.Clone(table), inTable: len(table)}, 0
		for keys := node.Key(); keys.Next(); {
			key := keys.Node()
			s.keys, keyEnd = append(s.keys, string(key.Data)), int(key.Raw.Offset+key.Raw.Length)
		}
		s.start, s.end = lineStart(text, keyEnd), nextLine(text, keyEnd)
		if node.Kind == unstable.KeyValue {
			s.valueStart = len(text) - len(strings.TrimLeft(text[keyEnd:], " \t="))
			s.valueEnd = int(node.Raw.Offset + node.Raw.Length)
			s.end = nextLine(text, s.valueEnd)
		} else {
			table, s.inTable = s.keys, len(s.keys)
		}
		all = append(all, s)
	}
	return all, p.Error()
}

func under(keys, prefix []string) bool {
	return len(keys) >= len(prefix) && slices.Equal(keys[:len(prefix)], prefix)
}

// rewrite writes anew the value of the statement that holds keys, if one does.
func rewrite(text string, all []statement, keys []string, want map[string]any) (_ string, done bool, err error) {
	i := slices.IndexFunc(all, func(s statement) bool { return !s.isHeader() && under(keys, s.keys) })
	if i < 0 {
		return text, false, nil
	}
	s := all[i]
	value, ok := lookup(want, s.keys)
	if !ok {
		return text, false, nil // the whole statement is to go
	}
	if len(s.keys) == 1 && len(keys) > 1 { // it would rewrite other entries
		return "", true, fmt.Errorf("%s is one inline table; give each server a table of its own, as [%[1]s.NAME]", keys[0])
	}
	written, err := tomlValue(value)
	return text[:s.valueStart] + written + text[s.valueEnd:], true, err
}

func (tomlFormat) set(text string, keys []string, value any, want map[string]any) (string, error) {
	all, err := statements(text)
	if err != nil {
		return "", err
	}
	if text, done, err := rewrite(text, all, keys, want); done {
		return text, err
	}
	nl := newline(text)
	if object, ok := value.(Object); ok {
		table := "[" + tomlKey(keys...) + "]" + nl
		for _, m := range object {
			written, err := tomlValue(m.Value)
			if err != nil {
				return "", err
			}
			table += tomlKey(m.Key) + " = " + written + nl
		}
		// A table of that name gives up its place.
		if i := slices.IndexFunc(all, func(s statement) bool { return s.isHeader() && slices.Equal(s.keys, keys) }); i >= 0 {
			return cutTOML(text, all, keys, all[i].start, table), nil
		}
		if text = terminated(cutTOML(text, all, keys, -1, "")); text != "" {
			text += nl
		}
		return text + table, nil
	}

	text = cutTOML(text, all, keys, -1, "")
	if all, err = statements(text); err != nil {
		return "", err
	}
	// The key goes after the last of its siblings.
	for _, s := range slices.Backward(all) {
		if under(s.keys, keys[:len(keys)-1]) && s.inTable < len(keys) {
			written, err := tomlValue(value)
			line := indentation(text, s.end-1) + tomlKey(keys[s.inTable:]...) + " = " + written + nl
			return terminated(text[:s.end]) + line + text[s.end:], err
		}
	}
	return "", fmt.Errorf("there is no table [%s]", tomlKey(keys[:len(keys)-1]...))
}

func (tomlFormat) remove(text string, keys []string, want map[string]any) (string, error) {
	all, err := statements(text)
	if err != nil {
		return "", err
	}
	if text, done, err := rewrite(text, all, keys, want); done {
		return text, err
	}
	return cutTOML(text, all, keys, -1, ""), nil
}

// cutTOML removes the statements under keys, and puts table in place of the
// header that starts at an offset. A table goes with the comments among its
// keys and the empty line above it; comments above or below it stay.
func cutTOML(text string, all []statement, keys []string, at int, table string) string {
	var b strings.Builder
	kept := 0
	for _, s := range all {
		if !under(s.keys, keys) {
			continue
		}
		if before := text[kept:s.start]; s.start == at {
			b.WriteString(before + table)
		} else if s.isHeader() {
			if above := lineStart(before, max(0, len(before)-1)); blank(before[above:]) {
				before = before[:above]
			}
			b.WriteString(before)
		} else if s.inTable < len(keys) {
			b.WriteString(before)
		}
		kept = s.end
	}
	return b.String() + text[kept:]
}

var bareKey = regexp.MustCompile(`^[\w-]+$`)

func tomlKey(keys ...string) string {
	parts := slices.Clone(keys)
	for i, key := range keys {
		if !bareKey.MatchString(key) {
			parts[i], _ = tomlValue(key) // any string can be written
		}
	}
	return strings.Join(parts, ".")
}

func tomlValue(value any) (string, error) {
	var b strings.Builder
	err := toml.NewEncoder(&b).SetTablesInline(true).Encode(map[string]any{"v": value})
	return strings.TrimSuffix(strings.TrimPrefix(b.String(), "v = "), "\n"), err
}
