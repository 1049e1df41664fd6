package mcpjson_test

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

var (
	textChoice    = mcpjson.Choice{Name: "text", Kind: mcpjson.String}
	numberChoice  = mcpjson.Choice{Name: "number", Kind: mcpjson.Number}
	booleanChoice = mcpjson.Choice{Name: "boolean", Kind: mcpjson.Bool}
	listChoice    = mcpjson.Choice{Name: "list", Kind: mcpjson.Array}
	idChoice      = mcpjson.Choice{Name: "id", Kind: mcpjson.Object, Required: []string{"id"}, Optional: []string{"in"}}
	nameChoice    = mcpjson.Choice{Name: "name", Kind: mcpjson.Object, Required: []string{"name"}, Optional: []string{"in"}}
	wholeChoice   = mcpjson.Choice{Name: "whole", Kind: mcpjson.Object, Optional: []string{"in"}}
)

func TestChooseGoesByKindAndKeysAndRepairsLast(t *testing.T) {
	type choices = []mcpjson.Choice
	for _, c := range []struct {
		mode    mcpjson.Mode
		choices choices
		sent    string
		want    string
	}{
		{mcpjson.Repair, choices{numberChoice, textChoice}, `"5"`, `text "5"`},
		{mcpjson.Repair, choices{textChoice, numberChoice}, `5`, `number 5`},
		{mcpjson.Repair, choices{listChoice, numberChoice}, `"5"`, `number "5"`},
		{mcpjson.Repair, choices{listChoice, booleanChoice}, `"true"`, `boolean "true"`},
		{mcpjson.Repair, choices{listChoice, textChoice}, `5`, `text 5`},
		{mcpjson.Repair, choices{numberChoice, listChoice}, `"[1]"`, `list "[1]"`},
		{mcpjson.Repair, choices{idChoice, nameChoice}, `"{\"name\":1}"`, `name "{\"name\":1}"`},
		{mcpjson.Repair, choices{idChoice, wholeChoice}, `[]`, `whole []`},
		{mcpjson.Text, choices{numberChoice, listChoice}, `"5 apples"`, `list "5 apples"`},
		{mcpjson.Text, choices{numberChoice, listChoice}, `"007"`, `number "007"`},
		{mcpjson.Strict, choices{wholeChoice, idChoice, nameChoice}, `{"in":{"id":1},"n\u0061me":2}`, `name {"in":{"id":1},"n\u0061me":2}`},
		{mcpjson.Strict, choices{idChoice, wholeChoice}, `{"in":1}`, `whole {"in":1}`},
		{mcpjson.Strict, choices{listChoice, numberChoice}, `"5"`, `x: must be an array, or a number, got "5"`},
		{mcpjson.Repair, choices{listChoice, numberChoice}, `"many"`, `x: must be an array, or a number, got "many"`},
		{mcpjson.Repair, choices{idChoice, nameChoice}, `{"in":1}`, `x: must be an object with "id", or an object with "name", got an object`},
		{mcpjson.Repair, choices{idChoice, nameChoice}, `{"in":}`, `arguments: unexpected "}" at byte 12 of JSON`},
	} {
		got := decodeX(c.mode, c.sent, func(d *mcpjson.Decoder) any {
			if name := d.Choose(c.choices); name != "" {
				return name + " " + string(d.Raw(""))
			}
			return nil
		})
		if got != c.want {
			t.Errorf("%s: got %s, want %s", c.sent, got, c.want)
		}
	}
}

// Each level's deciding key comes after all the levels within it. The innermost
// value is spoiled after two levels, so reading it ahead again would be an error.
func TestNestedChoicesReadALongValueAheadOnlyTwice(t *testing.T) {
	const depth = 100
	payload := `"` + strings.Repeat("p", 2000) + `"`
	data := []byte(strings.Repeat(`{"in":[`, depth) + `{"in":` + payload + `,"id":1}` + strings.Repeat(`],"name":1}`, depth))
	spoiled := bytes.Index(data, []byte(payload)) + 1
	choices, fields := []mcpjson.Choice{idChoice, nameChoice}, []mcpjson.Field{{Name: "in"}, {Name: "id"}, {Name: "name"}}

	var d mcpjson.Decoder
	d.Reset(data, mcpjson.Strict)
	var chosen []string
	var read func()
	read = func() {
		if len(chosen) == 2 {
			data[spoiled] = 0
		}
		name := d.Choose(choices)
		if chosen = append(chosen, name); name == "id" {
			data[spoiled] = 'p'
		}
		for members := d.Object(fields); members.Next(); {
			if name == "name" && members.Name() == "in" {
				for items := d.Array(); items.Next(); {
					read()
				}
			}
		}
	}
	read()
	if err := d.Err(); err != nil || strings.Join(chosen, "") != strings.Repeat("name", depth)+"id" {
		t.Errorf("chose %v, with %v", chosen, err)
	}
}

func TestOnlyAValueWithNoFaultIsConverted(t *testing.T) {
	for sent, want := range map[string]string{
		`"ab"`:   "converted ab",
		`"bad"`:  `x: is not valid (no such id), got "bad"`,
		`"long"`: "x: must have at most 3 characters, got 4",
		`true`:   "x: must be a string, got true",
	} {
		got := decodeX(mcpjson.Strict, sent, func(d *mcpjson.Decoder) any {
			start := d.Mark()
			value := d.String()
			if d.MaxLength(3); d.ValidSince(start) && value != "ab" {
				d.Refuse(start, errors.New("no such id"))
			}
			return fmt.Sprint("converted ", value)
		})
		if got != want {
			t.Errorf("%s: got %s, want %s", sent, got, want)
		}
	}
}
