package terminal

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpgen/mcpgen/cmd/mcpgen/internal/arguments"
	"github.com/mcpgen/mcpgen/internal/formats"
	"github.com/mcpgen/mcpgen/internal/rawschema"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// A field is one property of a form's schema.
type field struct {
	name     string
	required bool
	schema   rawschema.Object
	choices  []choice
}

type choice struct{ value, title string }

func (c choice) label() string {
	if c.title == "" || c.title == c.value {
		return c.value
	}
	return c.title + " (" + c.value + ")"
}

// formFields returns the fields in the order that the server wrote them.
func formFields(schema mcpjson.Raw) ([]*field, error) {
	form := rawschema.Open(schema)
	required := form.Required()
	var fields []*field
	for _, p := range form.Properties() {
		f := &field{name: p.Name, required: required[p.Name], schema: rawschema.Open(p.Value)}
		if p.Value.Kind() != mcpjson.Object || f.schema.Get("type") != nil && f.schema.Text("type") == "" {
			return nil, fmt.Errorf("the form's field %q is not one that a form can have: it needs one type", p.Name)
		}
		for _, c := range append(f.schema.Choices(), rawschema.Open(f.schema.Get("items")).Choices()...) {
			value, ok := c.Value.Text()
			if !ok {
				return nil, fmt.Errorf("the form's field %q is not one that a form can have: its choices must be strings", p.Name)
			}
			f.choices = append(f.choices, choice{value, c.Title})
		}
		fields = append(fields, f)
	}
	return fields, nil
}

func (f *field) hasDefault() bool {
	value := f.schema.Get("default")
	return value != nil && value.Kind() != mcpjson.Null
}

func (f *field) prompt() string {
	var hints []string
	switch kind, format := f.schema.Text("type"), f.schema.Text("format"); {
	case kind == "boolean":
		hints = append(hints, "y/n")
	case kind == "array":
		hints = append(hints, "separate with commas")
	case format != "" || kind == "integer" || kind == "number":
		hints = append(hints, cmp.Or(format, kind))
	}
	if f.hasDefault() {
		hints = append(hints, "default "+string(f.schema.Get("default")))
	} else if !f.required {
		hints = append(hints, "optional")
	}
	title := cmp.Or(f.schema.Text("title"), f.name)
	if len(hints) == 0 {
		return title
	}
	return title + " (" + strings.Join(hints, ", ") + ")"
}

// parse converts what was typed. Its errors follow the word "That".
func (f *field) parse(text string) (any, error) {
	trimmed := strings.TrimSpace(text)
	switch kind := f.schema.Text("type"); {
	case kind == "boolean":
		switch strings.ToLower(trimmed) {
		case "y", "yes", "true":
			return true, nil
		case "n", "no", "false":
			return false, nil
		}
		return nil, errors.New("must be y or n")
	case kind == "integer" || kind == "number":
		number, err := arguments.Number(trimmed, kind == "integer")
		if err != nil {
			return nil, err
		}
		return number, f.checkNumber(mcpjson.Raw(number))
	case kind == "array":
		return f.chooseSeveral(trimmed)
	case len(f.choices) > 0:
		return f.choose(trimmed)
	case f.schema.Text("format") != "":
		text = trimmed
	}
	return text, f.checkText(text)
}

// choose takes a choice by its value, or else by its title or number.
func (f *field) choose(text string) (string, error) {
	if len(f.choices) == 0 || slices.ContainsFunc(f.choices, func(c choice) bool { return c.value == text }) {
		return text, nil
	}
	for i, c := range f.choices {
		if text != "" && (strings.EqualFold(text, c.value) || strings.EqualFold(text, c.title) || text == strconv.Itoa(i+1)) {
			return c.value, nil
		}
	}
	return "", fmt.Errorf("must be one of the choices, or its number from 1 to %d", len(f.choices))
}

func (f *field) chooseSeveral(text string) ([]string, error) {
	values := []string{}
	for item := range strings.SplitSeq(text, ",") {
		value, err := f.choose(strings.TrimSpace(item))
		if err != nil {
			return nil, err
		}
		if !slices.Contains(values, value) {
			values = append(values, value)
		}
	}
	if n, ok := f.count("minItems"); ok && len(values) < n {
		return nil, fmt.Errorf("must have at least %d choices", n)
	}
	if n, ok := f.count("maxItems"); ok && len(values) > n {
		return nil, fmt.Errorf("must have at most %d choices", n)
	}
	return values, nil
}

func (f *field) count(keyword string) (int, bool) {
	n, ok := f.schema.Get(keyword).Int()
	return int(n), ok && int64(int(n)) == n
}

// checkNumber and checkText use the decoder that a server uses, so that the
// terminal never lets through an answer that the server then refuses.
func (f *field) checkNumber(number mcpjson.Raw) error {
	var d mcpjson.Decoder
	d.Reset(number, mcpjson.Strict)
	d.Number()
	if bound := f.schema.Get("minimum"); bound.Kind() == mcpjson.Number {
		d.Minimum(string(bound))
	}
	if bound := f.schema.Get("maximum"); bound.Kind() == mcpjson.Number {
		d.Maximum(string(bound))
	}
	return firstProblem(&d)
}

func (f *field) checkText(text string) error {
	var d mcpjson.Decoder
	d.Reset(rawschema.String(text), mcpjson.Strict)
	_ = d.String() // the checks apply to the value that was read last
	if n, ok := f.count("minLength"); ok {
		d.MinLength(n)
	}
	if n, ok := f.count("maxLength"); ok {
		d.MaxLength(n)
	}
	if format := f.schema.Text("format"); formats.Find(format) != nil {
		d.Format(format)
	}
	return firstProblem(&d)
}

// firstProblem returns the decoder's first fault without its path.
func firstProblem(d *mcpjson.Decoder) error {
	err := d.Err()
	if err == nil {
		return nil
	}
	line, _, _ := strings.Cut(err.Error(), "\n")
	_, problem, _ := strings.Cut(line, ": ")
	return errors.New(problem)
}
