package wire

import (
	"bytes"
	"encoding/base64"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpgen/mcpgen/internal/rawschema"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

const encodedPrefix, encodedSuffix = "=?base64?", "?="

func unprintable(r rune) bool { return r < ' ' && r != '\t' || r > '~' }

func encoded(value string) (string, bool) {
	rest, ok := strings.CutPrefix(value, encodedPrefix)
	if !ok {
		return "", false
	}
	return strings.CutSuffix(rest, encodedSuffix)
}

// EncodeHeader returns text in the form that a mirrored header can carry.
func EncodeHeader(text string) string {
	_, ambiguous := encoded(text)
	if !ambiguous && strings.TrimSpace(text) == text && !strings.ContainsFunc(text, unprintable) {
		return text
	}
	return encodedPrefix + base64.StdEncoding.EncodeToString([]byte(text)) + encodedSuffix
}

// DecodeHeader undoes EncodeHeader, and reports whether the value is legal.
func DecodeHeader(value string) (string, bool) {
	if inner, ok := encoded(value); ok {
		text, err := base64.StdEncoding.Strict().DecodeString(inner)
		return string(text), err == nil
	}
	return value, !strings.ContainsFunc(value, unprintable)
}

// A HeaderParam is an argument that x-mcp-header mirrors into a header.
type HeaderParam struct {
	Name string   // follows HeaderParamPrefix
	Path []string // of properties, from the root
}

// Argument returns the mirrored argument, or nil.
func (p HeaderParam) Argument(arguments mcpjson.Raw) mcpjson.Raw {
	for _, name := range p.Path {
		arguments = arguments.Get(name)
	}
	return arguments
}

// Hidden reports whether the argument could be inside JSON that is encoded in
// a string. Repairs would find it there, where no header vouches for it.
func (p HeaderParam) Hidden(arguments mcpjson.Raw) bool {
	for _, name := range p.Path {
		if arguments.Kind() == mcpjson.String {
			return true
		}
		arguments = arguments.Get(name)
	}
	return false
}

// HeaderText returns a value as a header states it, before EncodeHeader. It
// reports false for a value that has no header.
func HeaderText(value mcpjson.Raw) (string, bool) {
	switch value.Kind() {
	case mcpjson.String:
		return value.Text()
	case mcpjson.Number:
		if n, ok := value.Int(); ok {
			return strconv.FormatInt(n, 10), true
		}
		return string(value), true
	case mcpjson.Bool:
		return string(value), true
	}
	return "", false
}

// HeaderParams returns the mirrored arguments of an input schema, or why its
// use of x-mcp-header makes the tool invalid.
func HeaderParams(schema mcpjson.Raw) ([]HeaderParam, error) {
	var w headerWalk
	w.schema(schema, nil, true)
	return w.params, w.err
}

type headerWalk struct {
	params []HeaderParam
	err    error
}

// schema visits a schema. It is reachable if only properties lead to it.
func (w *headerWalk) schema(raw mcpjson.Raw, path []string, reachable bool) {
	if !bytes.Contains(raw, []byte("x-mcp-header")) {
		return
	}
	schema := rawschema.Open(raw)
	if name := schema.Get("x-mcp-header"); name != nil {
		w.add(Text(name), schema.Text("type"), path, reachable)
	}
	for step, child := range schema.Subschemas() {
		w.schema(child, append(slices.Clip(path), step.Name), reachable && step.Keyword == "properties")
	}
}

func (w *headerWalk) add(name, typ string, path []string, reachable bool) {
	problem := ""
	switch {
	case name == "" || strings.ContainsFunc(name, notTokenChar):
		problem = "is not a legal header name"
	case !reachable || len(path) == 0:
		problem = "is not reached through properties alone"
	case typ != "string" && typ != "integer" && typ != "boolean":
		problem = "is not on a string, an integer or a boolean"
	case slices.ContainsFunc(w.params, func(p HeaderParam) bool { return strings.EqualFold(p.Name, name) }):
		problem = "is used twice"
	default:
		w.params = append(w.params, HeaderParam{name, path})
		return
	}
	w.err = errors.Join(w.err, errors.New("x-mcp-header "+Quote(name)+" "+problem))
}

func notTokenChar(r rune) bool {
	return r <= ' ' || r > '~' || strings.ContainsRune(`"(),/:;<=>?@[\]{}`, r)
}
