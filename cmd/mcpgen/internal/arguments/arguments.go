// Package arguments turns the key=value words of a command line into the JSON
// that a tool's schema wants.
package arguments

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// A Pair is one key=value word, or a key and the bytes of a file.
type Pair struct {
	Key, Value string
	// File is the path that Value was read from, if it was.
	File string
}

// Pairs splits words at their first "=".
func Pairs(words []string) ([]Pair, error) {
	pairs := make([]Pair, len(words))
	for i, word := range words {
		key, value, ok := strings.Cut(word, "=")
		if !ok || key == "" {
			return nil, fmt.Errorf("the argument %q is not in the form key=value", word)
		}
		if !utf8.ValidString(word) {
			return nil, fmt.Errorf("the argument %q is not valid UTF-8", word)
		}
		pairs[i] = Pair{Key: key, Value: value}
	}
	return pairs, nil
}

// Build returns the arguments that pairs give, typed by a tool's input schema,
// which may be nil. A repeated key builds an array, and a dotted one an object.
func Build(schema mcpjson.Raw, pairs []Pair) (map[string]any, error) {
	args := map[string]any{}
	for _, p := range pairs {
		if err := set(args, shapeOf(schema, schema), p.Key, p); err != nil {
			return nil, fmt.Errorf("%s: %w", p.Key, err)
		}
	}
	return args, nil
}

var errRepeated = errors.New("given more than once")

func set(object map[string]any, s shape, key string, p Pair) error {
	if head, rest, ok := strings.Cut(key, "."); ok && !s.declares(key) && s.declares(head) {
		if object[head] == nil {
			object[head] = map[string]any{}
		}
		inner, ok := object[head].(map[string]any)
		if !ok {
			return errRepeated
		}
		return set(inner, s.member(head), rest, p)
	}

	s = s.member(key)
	text, err := p.textFor(s)
	if err != nil {
		return err
	}
	earlier, repeated := object[key]
	value, err := convert(s, text)
	if err != nil && slices.Contains(s.types(), "array") {
		items, ok := earlier.([]any)
		if repeated && !ok {
			return errRepeated
		}
		// Text such as [a,b] is far likelier a mistaken array than an item.
		if t := strings.TrimSpace(text); strings.HasPrefix(t, "[") && strings.HasSuffix(t, "]") {
			return fmt.Errorf("%w; give JSON, or repeat the key for each item", err)
		}
		value, err = convert(s.at("items"), text)
		object[key] = append(items, value)
		return err
	}
	if repeated {
		return errRepeated
	}
	object[key] = value
	return err
}

// convert reads text as a value of one of the shape's types.
func convert(s shape, text string) (any, error) {
	types := s.types()
	allows := func(name string) bool { return slices.Contains(types, name) }
	if trimmed := strings.TrimSpace(text); json.Valid([]byte(trimmed)) {
		// Quotes, and the word null, are just text where text is wanted.
		kind := typeOf(trimmed)
		if kind == "number" && !allows("string") && strings.ContainsAny(trimmed, "eE") && !allows(kind) {
			kind = "integer" // whether it is whole is for the server to say
		}
		if len(types) == 0 || allows(kind) && kind != "string" && (kind != "null" || !allows("string")) {
			return json.RawMessage(trimmed), nil
		}
	}
	if allows("integer") || allows("number") {
		n, err := Number(text, !allows("number"))
		if err == nil && (!allows("string") || string(n) == text) {
			return n, nil
		}
	}
	if len(types) == 0 || allows("string") {
		return text, nil
	}
	wanted := make([]string, len(types))
	for i, t := range types {
		wanted[i] = phrases[t]
	}
	return nil, fmt.Errorf("must be %s, got %.200q", strings.Join(wanted, " or "), text)
}

var phrases = map[string]string{
	"null": "null", "boolean": "true or false", "integer": "an integer", "number": "a number",
	"array": "a JSON array", "object": "a JSON object",
}

var numberSyntax = regexp.MustCompile(`^(?:\+|(-))?(\d*)(?:\.(\d*))?([eE][-+]?\d+)?$`)

// Number returns a number as people write it, such as +5, .5 or 007, in JSON's
// form. Its digits never pass through floating point.
func Number(text string, integer bool) (json.Number, error) {
	m := numberSyntax.FindStringSubmatch(strings.TrimSpace(text))
	switch {
	case integer && (m == nil || m[2] == "" || strings.Trim(m[3], "0") != "" || m[4] != ""):
		return "", errors.New("must be an integer")
	case m == nil || m[2]+m[3] == "":
		return "", errors.New("must be a number")
	}
	sign, whole, fraction, exponent := m[1], strings.TrimLeft(m[2], "0"), m[3], m[4]
	if whole == "" {
		whole = "0"
	}
	if fraction != "" && !integer {
		whole += "." + fraction
	}
	return json.Number(sign + whole + exponent), nil
}
