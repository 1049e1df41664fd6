package hostfile

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// jsonFormat is JSON, with comments and trailing commas.
type jsonFormat struct{}

// parseJSON adds the line end without which a last comment would not parse.
// A lone CR ends a comment too, as in hosts. Offsets stay as they are in text.
func parseJSON(text string) (hujson.Value, error) {
	return hujson.Parse([]byte(lineFeeds.Replace(text) + "\n"))
}

var lineFeeds = strings.NewReplacer("\r\n", "\r\n", "\r", "\n")

// onlyComments reports whether text holds no value.
func onlyComments(text string) bool {
	v, err := parseJSON(text + "\n{}")
	return err == nil && v.StartOffset > len(text)
}

func (jsonFormat) decode(text string) (tree map[string]any, err error) {
	root, err := parseJSON(text)
	if err != nil {
		if onlyComments(text) {
			return map[string]any{}, nil
		}
		// hujson has the position only in its message.
		e := &syntaxError{message: errors.Unwrap(err).Error()}
		_, _ = fmt.Sscanf(err.Error(), "hujson: line %d, column %d", &e.line, &e.column)
		e.line = min(e.line, strings.Count(text, "\n")+1)
		return nil, e
	}
	if root.Value.Kind() != '{' {
		return nil, errors.New("it has no servers, as it is not a JSON object")
	}
	root.Standardize()
	in := json.NewDecoder(bytes.NewReader(root.Pack()))
	in.UseNumber()
	err = in.Decode(&tree)
	return tree, err
}

// A jsonPlace is where a path of keys leads: to a member of an object, or to
// the object that lacks the next key.
type jsonPlace struct {
	start, end int // of the object, with its braces
	members    []hujson.ObjectMember
	index      int      // of the member, or -1
	rest       []string // the keys from that member's on
	unit       string   // one level of the file's indentation
}

func findJSON(text string, keys []string) (p jsonPlace, err error) {
	value, err := parseJSON(text)
	if err != nil {
		return p, err
	}
	for i, key := range keys {
		object, ok := value.Value.(*hujson.Object)
		if !ok {
			break // a null, which set replaces
		}
		named := func(m hujson.ObjectMember) bool { return m.Name.Value.(hujson.Literal).String() == key }
		p.start, p.end, p.members, p.rest = value.StartOffset, value.EndOffset, object.Members, keys[i:]
		if i == 0 && len(p.members) > 0 {
			p.unit = strings.TrimPrefix(indentation(text, p.members[0].Name.StartOffset), indentation(text, p.start))
		}
		if p.index = slices.IndexFunc(p.members, named); p.index < 0 {
			break
		}
		if slices.ContainsFunc(p.members[p.index+1:], named) {
			return p, fmt.Errorf("%q is there twice; remove one", strings.Join(keys[:i+1], "."))
		}
		value = p.members[p.index].Value
	}
	p.unit = cmp.Or(p.unit, "  ")
	return p, nil
}

// comma returns the offset of the comma after a member, or -1.
func (p jsonPlace) comma(i int) int {
	value := p.members[i].Value
	if i == len(p.members)-1 && value.AfterExtra == nil {
		return -1
	}
	return value.EndOffset + len(value.AfterExtra)
}

func (jsonFormat) set(text string, keys []string, value any, _ map[string]any) (string, error) {
	if onlyComments(text) {
		text = terminated(text) + "{}" + newline(text)
	}
	p, err := findJSON(text, keys)
	if err != nil {
		return "", err
	}
	for _, key := range slices.Backward(p.rest[1:]) {
		value = Object{{key, value}}
	}
	nl, compact := newline(text), canonical(value)
	indented := func(indent string) string {
		var b bytes.Buffer
		_ = json.Indent(&b, compact, indent, p.unit) // it is valid
		return strings.ReplaceAll(b.String(), "\n", nl)
	}
	oneLine := len(p.members) > 0 && !strings.Contains(text[p.start:p.end], "\n")

	if p.index >= 0 {
		m, written := p.members[p.index], string(compact)
		if !oneLine {
			written = indented(indentation(text, m.Name.StartOffset))
		}
		return text[:m.Value.StartOffset] + written + text[m.Value.EndOffset:], nil
	}

	// The member goes last, after any comment on the one before it.
	name, outer := string(canonical(p.rest[0]))+": ", indentation(text, p.start)
	indent, last := outer+p.unit, len(p.members)-1
	if last >= 0 && lineStart(text, p.members[last].Name.StartOffset) > p.start {
		indent = indentation(text, p.members[last].Name.StartOffset)
	}
	member, comma := name+indented(indent), ""
	if last >= 0 && p.comma(last) >= 0 {
		comma = ","
	}
	at := len(strings.TrimRight(text[:p.end-1], " \t\r\n"))
	switch {
	case strings.Contains(text[at:p.end], "\n"):
		at, member = nextLine(text, at), indent+member+comma+nl
	case last < 0:
		member = nl + indent + member + nl + outer
	default:
		member = " " + name + string(compact) + comma
	}
	text = text[:at] + member + text[at:]
	if last >= 0 && comma == "" {
		at = p.members[last].Value.EndOffset
		text = text[:at] + "," + text[at:]
	}
	return text, nil
}

func (jsonFormat) remove(text string, keys []string, _ map[string]any) (string, error) {
	p, err := findJSON(text, keys)
	if err != nil {
		return "", err
	}
	// Cuts go from right to left, so that the offsets hold.
	cut := func(from, to int) { text, p.end = text[:from]+text[to:], p.end-(to-from) }
	comma := p.comma(p.index)
	if comma >= 0 {
		cut(comma, comma+1)
	}
	from, to := p.members[p.index].Name.StartOffset, p.members[p.index].Value.EndOffset
	switch first := blank(text[lineStart(text, from):from]); {
	case first && blank(text[to:nextLine(text, to)]):
		cut(lineStart(text, from), nextLine(text, to))
	case first || p.index == 0:
		cut(from, len(text)-len(strings.TrimLeft(text[to:], " \t")))
	default:
		cut(len(strings.TrimRight(text[:from], " \t")), to)
	}
	if comma < 0 && p.index > 0 {
		cut(p.comma(p.index-1), p.comma(p.index-1)+1)
	}
	if blank(text[p.start+1 : p.end-1]) {
		cut(p.start+1, p.end-1)
	}
	return text, nil
}
