package profile

import (
	"strconv"
	"strings"

	"github.com/mcpgen/mcpgen/internal/rawschema"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// sayings has the words around each keyword's value, in the order of saying.
// A pair of bounds is said together.
var sayings = [...]struct{ keyword, before, upper, unit string }{
	{keyword: "format", before: "Format: "},
	{keyword: "contentEncoding", before: "Encoding: "},
	{keyword: "contentMediaType", before: "Media type: "},
	{keyword: "minimum", upper: "maximum"},
	{keyword: "exclusiveMinimum", before: "Greater than "},
	{keyword: "exclusiveMaximum", before: "Less than "},
	{keyword: "multipleOf", before: "A multiple of "},
	{keyword: "minLength", upper: "maxLength", unit: " character"},
	{keyword: "minItems", upper: "maxItems", unit: " item"},
}

// constraintNotes says a schema's format and bounds, a short sentence for each.
func constraintNotes(schema rawschema.Object) []string {
	var notes []string
	for _, s := range &sayings {
		before, value, upper := s.before, scalar(schema, s.keyword), scalar(schema, s.upper)
		switch {
		case value == "" && upper == "":
			continue
		case s.upper == "":
			value += formatExample(value)
		case upper == "":
			before = "At least "
		case value == "":
			before, value = "At most ", upper
		case value == upper:
			before = "Exactly "
		default:
			before, value = "From "+value+" to ", upper
		}
		notes = append(notes, before+value+counted(s.unit, value)+".")
	}
	if string(schema.Get("uniqueItems")) == "true" {
		notes = append(notes, "No duplicates.")
	}
	return notes
}

// scalar returns a keyword's number or string, or else "".
func scalar(schema rawschema.Object, keyword string) string {
	if value := schema.Get(keyword); value.Kind() == mcpjson.Number {
		return string(value)
	}
	return schema.Text(keyword)
}

func counted(unit, count string) string {
	if unit == "" || count == "1" {
		return unit
	}
	return unit + "s"
}

// formatExample shows the formats whose names leave their spelling in doubt.
func formatExample(format string) string {
	switch format {
	case "date":
		return ", as 2026-01-31"
	case "date-time":
		return ", as 2026-01-31T09:30:00Z"
	case "time":
		return ", as 09:30:00Z"
	case "duration":
		return ", as P1DT12H"
	}
	return ""
}

func list(values []mcpjson.Raw) string {
	texts := make([]string, len(values))
	for i, value := range values {
		texts[i] = string(value)
	}
	return strings.Join(texts, ", ")
}

func integer(n int64) mcpjson.Raw { return strconv.AppendInt(nil, n, 10) }
