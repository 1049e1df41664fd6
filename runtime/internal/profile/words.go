package profile

import (
	"strconv"
	"strings"

	"github.com/mcpgen/mcpgen/internal/rawschema"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// constraintNotes says a schema's format and bounds, a short sentence for each.
func constraintNotes(schema rawschema.Object) []string {
	var notes []string
	say := func(before, value, after string) {
		if value != "" {
			notes = append(notes, before+value+after+".")
		}
	}
	number := func(keyword string) string {
		if value := schema.Get(keyword); value.Kind() == mcpjson.Number {
			return string(value)
		}
		return ""
	}
	bounds := func(least, most, unit string) {
		switch {
		case least != "" && least == most:
			say("Exactly ", least, counted(unit, least))
		case least != "" && most != "":
			say("From "+least+" to ", most, counted(unit, most))
		default:
			say("At least ", least, counted(unit, least))
			say("At most ", most, counted(unit, most))
		}
	}
	say("Format: ", schema.Text("format"), formatExample(schema.Text("format")))
	say("Encoding: ", schema.Text("contentEncoding"), "")
	say("Media type: ", schema.Text("contentMediaType"), "")
	bounds(number("minimum"), number("maximum"), "")
	say("Greater than ", number("exclusiveMinimum"), "")
	say("Less than ", number("exclusiveMaximum"), "")
	say("A multiple of ", number("multipleOf"), "")
	bounds(number("minLength"), number("maxLength"), " character")
	bounds(number("minItems"), number("maxItems"), " item")
	if string(schema.Get("uniqueItems")) == "true" {
		notes = append(notes, "No duplicates.")
	}
	return notes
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
