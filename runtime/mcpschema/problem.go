package mcpschema

import (
	"encoding/json"
	"errors"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"

	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

var typeNames = map[string]string{
	"string": "a string", "integer": "an integer", "number": "a number", "boolean": "true or false",
	"array": "an array", "object": "an object", "null": "null",
}

// problem says what is wrong with a value, in the words of package mcpjson.
func problem(failure jsonschema.ErrorKind, value any) string {
	got := ", got " + show(value)
	switch k := failure.(type) {
	case *kind.Type:
		var names []string
		for _, name := range k.Want {
			if !slices.Contains(names, typeNames[name]) {
				names = append(names, typeNames[name])
			}
		}
		return "must be " + strings.Join(names, " or ") + got
	case *kind.Enum:
		return "must be " + oneOf(k.Want) + got
	case *kind.Const:
		return "must be " + oneOf([]any{k.Want}) + got
	case *kind.Format:
		if want, ok := errors.AsType[wrongFormat](k.Err); ok {
			return want.Error() + got
		}
		return "must have the format " + k.Want + got
	case *kind.Pattern:
		return "must match the pattern " + k.Want + got
	case *kind.Minimum:
		return "must be at least " + decimal(k.Want) + got
	case *kind.Maximum:
		return "must be at most " + decimal(k.Want) + got
	case *kind.ExclusiveMinimum:
		return "must be greater than " + decimal(k.Want) + got
	case *kind.ExclusiveMaximum:
		return "must be less than " + decimal(k.Want) + got
	case *kind.MultipleOf:
		return "must be a multiple of " + decimal(k.Want) + got
	case *kind.MinLength:
		return "must have at least " + count(k.Want, "character") + got
	case *kind.MaxLength:
		return "must have at most " + count(k.Want, "character") + ", got " + strconv.Itoa(k.Got)
	case *kind.MinItems:
		return "must have at least " + count(k.Want, "item") + ", got " + strconv.Itoa(k.Got)
	case *kind.MaxItems:
		return "must have at most " + count(k.Want, "item") + ", got " + strconv.Itoa(k.Got)
	case *kind.MinProperties:
		return "must have at least " + count(k.Want, "member") + ", got " + strconv.Itoa(k.Got)
	case *kind.MaxProperties:
		return "must have at most " + count(k.Want, "member") + ", got " + strconv.Itoa(k.Got)
	case *kind.UniqueItems:
		return "must not repeat an item, but [" + strconv.Itoa(k.Duplicates[1]) + "] repeats [" + strconv.Itoa(k.Duplicates[0]) + "]"
	case *kind.AdditionalItems:
		return "has " + count(k.Count, "item") + " too many"
	case *kind.Contains:
		return `must have an item that fits "contains"`
	case *kind.MinContains:
		return "must have at least " + count(k.Want, "item") + ` fitting "contains", got ` + strconv.Itoa(len(k.Got))
	case *kind.MaxContains:
		return "must have at most " + count(k.Want, "item") + ` fitting "contains", got ` + strconv.Itoa(len(k.Got))
	case *kind.OneOf:
		return "must fit only one alternative, but fits several" + got
	case *kind.Not:
		return `must not fit the schema under "not"` + got
	case *kind.FalseSchema:
		return "is not allowed"
	}
	return "does not fit its schema" + got
}

// show describes a value that came.
func show(value any) string {
	switch value := value.(type) {
	case []any:
		return "an array"
	case map[string]any:
		return "an object"
	case string:
		return literal(cut(value, 60))
	}
	return literal(value)
}

func literal(value any) string {
	if text, ok := value.(string); ok {
		return string(mcpjson.AppendString(nil, text))
	}
	text, _ := json.Marshal(value) // it was decoded from JSON
	return string(text)
}

// cut shortens text to n characters.
func cut(text string, n int) string {
	for i := range text {
		if n--; n < 0 {
			return text[:i] + "…"
		}
	}
	return text
}

// oneOf lists the values that would do.
func oneOf[T any](values []T) string {
	const most = 30
	if len(values) == 1 {
		return literal(values[0])
	}
	var shown []string
	for _, value := range values[:min(len(values), most)] {
		shown = append(shown, literal(value))
	}
	list := "one of " + strings.Join(shown, ", ")
	if len(values) > most {
		list += " and " + strconv.Itoa(len(values)-most) + " more"
	}
	return list
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

func decimal(number *big.Rat) string {
	digits, _ := number.FloatPrec() // exact, as it was written as a decimal
	return number.FloatString(digits)
}
