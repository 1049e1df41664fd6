package uritmpl

import (
	"strconv"
	"strings"

	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// An operator says how an expression writes its values, as in appendix A of RFC 6570.
type operator struct {
	first, separator string
	named            bool
	ifEmpty          string // follows the name of an empty value
	reserved         bool   // characters such as "/" are not escaped
}

func operatorOf(expression string) (op operator, variables string) {
	switch sign := expression[:1]; sign {
	case "+":
		op = operator{separator: ",", reserved: true}
	case "#":
		op = operator{first: sign, separator: ",", reserved: true}
	case ".", "/":
		op = operator{first: sign, separator: sign}
	case ";":
		op = operator{first: sign, separator: sign, named: true}
	case "?", "&":
		op = operator{first: sign, separator: "&", named: true, ifEmpty: "="}
	default:
		return operator{separator: ","}, expression
	}
	return op, expression[1:]
}

// Expand returns the URI that a template gives for a JSON object of variables. An
// array is a list, and any other value that is no string stands as its JSON text.
// Null and an empty list are undefined.
func Expand(template string, variables mcpjson.Raw) (string, error) {
	if _, err := Parse(template); err != nil {
		return "", err
	}
	var uri strings.Builder
	for rest := template; rest != ""; {
		literal, after, open := strings.Cut(rest, "{")
		uri.WriteString(escape(literal, true))
		if !open {
			break
		}
		var expression string
		expression, rest, _ = strings.Cut(after, "}")
		op, list := operatorOf(expression)
		lead := op.first
		for spec := range strings.SplitSeq(list, ",") {
			for _, part := range op.expand(spec, variables) {
				uri.WriteString(lead + part)
				lead = op.separator
			}
		}
	}
	return uri.String(), nil
}

// expand returns what one variable puts between the operator's separators.
func (op operator) expand(spec string, variables mcpjson.Raw) (parts []string) {
	name, explode := strings.CutSuffix(spec, "*")
	name, prefix, _ := strings.Cut(name, ":")
	switch value := variables.Get(name); value.Kind() {
	case mcpjson.Invalid, mcpjson.Null:
	case mcpjson.Array:
		for item := range value.Elements() {
			parts = append(parts, escape(textOf(item), op.reserved))
		}
	default:
		text := []rune(textOf(value))
		if n, err := strconv.Atoi(prefix); err == nil && n >= 0 {
			text = text[:min(n, len(text))]
		}
		parts = []string{escape(string(text), op.reserved)}
	}
	if !explode && len(parts) > 1 {
		parts = []string{strings.Join(parts, ",")}
	}
	for i, part := range parts {
		if op.named && part == "" {
			parts[i] = name + op.ifEmpty
		} else if op.named {
			parts[i] = name + "=" + part
		}
	}
	return parts
}

func textOf(value mcpjson.Raw) string {
	if text, isText := value.Text(); isText {
		return text
	}
	return string(value)
}

// escape percent-encodes all but unreserved characters and, if reserved is set,
// the reserved ones and what is encoded already.
func escape(text string, reserved bool) string {
	const digits = "0123456789ABCDEFabcdef"
	var out []byte
	for i := range len(text) {
		c := text[i]
		encoded := c == '%' && i+2 < len(text) && holds(digits, text[i+1]) && holds(digits, text[i+2])
		if c != '%' && !notNameChar(rune(c)) || holds("-~", c) || reserved && (encoded || holds(":/?#[]@!$&'()*+,;=", c)) {
			out = append(out, c)
		} else {
			out = append(out, '%', digits[c>>4], digits[c&15])
		}
	}
	return string(out)
}
