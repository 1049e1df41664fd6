package skills

import (
	"cmp"
	"fmt"
	"math/big"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// The limits of front matter, as YAML and as JSON. Aliases could make the one far
// larger than the other.
const (
	maxFrontMatterBytes = 1 << 20
	maxFrontMatterDepth = 64
)

var (
	openingLine = regexp.MustCompile(`\A---[ \t]*\n`)
	closingLine = regexp.MustCompile(`(?m)^---[ \t]*$`)
)

// normalize removes what an editor or a checkout may have added to a text. Doing it
// twice changes nothing more.
func normalize(text string) string {
	var b strings.Builder
	for line := range strings.Lines(strings.TrimLeft(text, "\uFEFF")) {
		if body, ended := strings.CutSuffix(line, "\n"); ended {
			line = strings.TrimRight(body, "\r") + "\n"
		}
		b.WriteString(line)
	}
	return b.String()
}

// cutFrontMatter returns the YAML at the start of a SKILL.md. It leaves the opening
// line empty, so that line numbers are the file's.
func cutFrontMatter(text string) (string, *Fault) {
	text = normalize(text)
	opening := openingLine.FindString(text)
	if opening == "" {
		return "", &Fault{Line: 1, Message: "it does not begin with front matter", Remedy: "begin it with these lines:\n---\nname: NAME\ndescription: What it does, and when to use it.\n---"}
	}
	text = text[len(opening)-1:]
	switch closing := closingLine.FindStringIndex(text); {
	case closing == nil:
		return "", &Fault{Line: 1, Message: "its front matter never ends", Remedy: "end it with a line of ---"}
	case closing[0] > maxFrontMatterBytes:
		return "", frontMatterTooLarge(1)
	default:
		return text[:closing[0]], nil
	}
}

func frontMatterTooLarge(line int) *Fault {
	return &Fault{
		Line: line, Remedy: "move the bulk to another file of the skill",
		Message: fmt.Sprintf("its front matter is over the limit of %d MiB or %d levels", maxFrontMatterBytes>>20, maxFrontMatterDepth),
	}
}

// A frontMatter is the fields of a SKILL.md.
type frontMatter struct {
	json  mcpjson.Raw
	lines map[string]int // of each field
}

// syntaxError matches any error of the library, whose error types are not yet stable.
var syntaxError = regexp.MustCompile(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)`)

func parseFrontMatter(source string) (*frontMatter, *Fault) {
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(source), &document); err != nil {
		m := syntaxError.FindStringSubmatch(err.Error())
		line, _ := strconv.Atoi(m[1]) // 0 if it names none
		return nil, &Fault{
			Line: max(line, 1), Message: "its front matter is not YAML: " + m[2],
			Remedy: `indent with spaces, and quote a value that has ": " in it or starts with punctuation`,
		}
	}
	if len(document.Content) == 0 || document.Content[0].Kind != yaml.MappingNode {
		return nil, &Fault{Line: 1, Message: "its front matter has no fields", Remedy: `write each on a line of its own, as in "name: triage"`}
	}
	fields := document.Content[0]
	var w jsonWriter
	if w.node(fields, 0); w.fault != nil {
		return nil, w.fault
	}
	front := &frontMatter{json: w.out, lines: map[string]int{}}
	for i := 0; i < len(fields.Content); i += 2 {
		front.lines[fields.Content[i].Value] = fields.Content[i].Line
	}
	return front, nil
}

// A jsonWriter writes YAML as JSON, in the author's order. It stops at the first fault.
type jsonWriter struct {
	out   []byte
	fault *Fault
}

func (w *jsonWriter) node(n *yaml.Node, depth int) {
	switch {
	case w.fault != nil:
	case depth > maxFrontMatterDepth || len(w.out) > maxFrontMatterBytes:
		w.fault = frontMatterTooLarge(n.Line)
	case n.Kind == yaml.AliasNode:
		w.node(n.Alias, depth+1)
	case n.Kind == yaml.MappingNode:
		w.mapping(n, depth)
	case n.Kind == yaml.SequenceNode:
		w.out = append(w.out, '[')
		for i, item := range n.Content {
			if i > 0 {
				w.out = append(w.out, ',')
			}
			w.node(item, depth+1)
		}
		w.out = append(w.out, ']')
	default:
		w.scalar(n)
	}
}

func (w *jsonWriter) mapping(n *yaml.Node, depth int) {
	seen := map[string]bool{}
	w.out = append(w.out, '{')
	for i := 0; i < len(n.Content) && w.fault == nil; i += 2 {
		key := cmp.Or(n.Content[i].Alias, n.Content[i])
		switch {
		case key.Kind != yaml.ScalarNode:
			w.fault = &Fault{Line: key.Line, Message: "its front matter has a key that is not text", Remedy: "quote a value that starts with { or ["}
		case seen[key.Value]:
			w.fault = &Fault{Line: key.Line, Message: fmt.Sprintf("its front matter has %q twice", key.Value), Remedy: "remove one"}
		case i > 0:
			w.out = append(w.out, ',')
		}
		seen[key.Value] = true
		w.out = append(mcpjson.AppendString(w.out, key.Value), ':')
		w.node(n.Content[i+1], depth+1)
	}
	w.out = append(w.out, '}')
}

// The plain scalars that YAML 1.2's core schema does not take for strings. Hosts read
// front matter by that schema, and refuse a skill whose entry differs. The library
// would also resolve YAML 1.1's dates, 1_000 and 010.
var (
	nullScalar      = regexp.MustCompile(`^(|~|null|Null|NULL)$`)
	booleanScalar   = regexp.MustCompile(`^(true|True|TRUE|false|False|FALSE)$`)
	decimalScalar   = regexp.MustCompile(`^[-+]?(\.\d+|\d+(\.\d*)?)([eE][-+]?\d+)?$`)
	radixScalar     = regexp.MustCompile(`^(0o[0-7]{1,64}|0x[[:xdigit:]]{1,64})$`)
	nonFiniteScalar = regexp.MustCompile(`^([-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN))$`)
)

func (w *jsonWriter) scalar(n *yaml.Node) {
	text := n.Value
	switch {
	case n.Style != 0 && n.Tag == "!!str":
		w.out = mcpjson.AppendString(w.out, text)
	case nullScalar.MatchString(text):
		w.out = append(w.out, "null"...)
	case booleanScalar.MatchString(text):
		w.out = append(w.out, strings.ToLower(text)...)
	case radixScalar.MatchString(text):
		number, _ := new(big.Int).SetString(text, 0) // it has matched
		w.out = number.Append(w.out, 10)
	case decimalScalar.MatchString(text), nonFiniteScalar.MatchString(text):
		w.number(n)
	default:
		w.out = mcpjson.AppendString(w.out, text)
	}
}

func (w *jsonWriter) number(n *yaml.Node) {
	if whole, err := strconv.ParseInt(n.Value, 10, 64); err == nil {
		w.out = strconv.AppendInt(w.out, whole, 10)
	} else if number, err := strconv.ParseFloat(n.Value, 64); err == nil {
		w.out = strconv.AppendFloat(w.out, number, 'g', -1, 64)
	} else {
		w.fault = &Fault{Line: n.Line, Message: "its front matter has a number that JSON cannot hold", Remedy: "quote it"}
	}
}

// FrontMatter returns the JSON objects that a server may list for the front matter of
// a SKILL.md. There are two, because servers differ on whether the last line end is
// part of it, which shows if the last field is a block of text.
func FrontMatter(text string) ([]mcpjson.Raw, error) {
	source, fault := cutFrontMatter(text)
	if fault != nil {
		return nil, fault
	}
	var readings []mcpjson.Raw
	for _, source := range []string{source, strings.TrimSuffix(source, "\n")} {
		front, fault := parseFrontMatter(source)
		if fault != nil {
			return nil, fault
		}
		readings = append(readings, front.json)
	}
	return readings, nil
}
