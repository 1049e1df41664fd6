// Package uritmpl matches URIs against RFC 6570 templates, in linear time.
//
// It accepts more than a strict expansion would give, because people and
// models write URIs by hand: query parameters in any order, and characters
// such as "@", spaces and non-ASCII text whether or not they are encoded.
package uritmpl

import (
	"errors"
	"slices"
	"strings"
)

// A Template is a parsed URI template.
type Template struct{ steps []step }

type variable struct {
	name string
	list bool
}

// A step matches literal text or, if it has vars, a value.
type step struct {
	literal string

	vars      []variable
	leads     string // if not empty, the value is optional and follows one of these
	excluded  string // what the value cannot hold
	separator string // between the items of a list, or between named values
	named     bool   // the value is name=value pairs, for any of vars
	shortest  bool   // it takes as little as it can, as the next step may be optional
}

// IsTemplate reports whether a URI has variables.
func IsTemplate(uri string) bool { return strings.ContainsAny(uri, "{}") }

// Parse parses a template.
func Parse(template string) (*Template, error) {
	t := new(Template)
	for rest := template; rest != ""; {
		literal, after, open := strings.Cut(rest, "{")
		expression, after, closed := strings.Cut(after, "}")
		if open != closed || strings.Contains(literal, "}") {
			return nil, errors.New("its braces do not match")
		}
		if literal != "" {
			t.steps = append(t.steps, step{literal: Normalize(literal)})
		}
		if open {
			if err := t.add(expression, strings.HasPrefix(after, "{")); err != nil {
				return nil, err
			}
		}
		rest = after
	}
	return t, nil
}

func (t *Template) add(expression string, shortest bool) error {
	operator := ""
	if expression != "" && strings.Contains("+#./;?&", expression[:1]) {
		operator, expression = expression[:1], expression[1:]
	}
	vars, err := parseVariables(expression)
	if err != nil {
		return err
	}
	switch last := len(t.steps) - 1; {
	case operator == ";":
		t.steps = append(t.steps, step{vars: vars, leads: ";", excluded: "/?#", separator: ";", named: true})
	case operator != "?" && operator != "&":
		for i, v := range vars {
			t.steps = append(t.steps, valueStep(operator, v, i, len(vars), shortest))
		}
	case last >= 0 && t.steps[last].separator == "&":
		t.steps[last].vars = append(t.steps[last].vars, vars...)
	default:
		t.steps = append(t.steps, step{vars: vars, leads: "?&", excluded: "#", separator: "&", named: true})
	}
	return nil
}

// valueStep returns the step for the i-th of an expression's n variables.
func valueStep(operator string, v variable, i, n int, shortest bool) step {
	s := step{vars: []variable{v}, leads: operator, excluded: "/?#", separator: ",", shortest: shortest}
	switch operator {
	case "+":
		s.leads, s.excluded = "", ""
	case "#":
		s.excluded = ""
	case ".", "/":
		s.separator = operator
	}
	if i > 0 {
		s.leads = s.separator
	}
	if v.list {
		s.excluded = strings.ReplaceAll(s.excluded, s.separator, "")
	} else if n > 1 || operator == "." {
		s.excluded += s.separator
	}
	return s
}

func parseVariables(list string) ([]variable, error) {
	var vars []variable
	for spec := range strings.SplitSeq(list, ",") {
		name, explode := strings.CutSuffix(spec, "*")
		name, _, _ = strings.Cut(name, ":")
		if name == "" || strings.ContainsFunc(name, notNameChar) {
			return nil, errors.New("{" + list + "} is not a list of variable names")
		}
		vars = append(vars, variable{name, explode})
	}
	return vars, nil
}

func notNameChar(r rune) bool {
	alphanumeric := 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
	return !alphanumeric && !strings.ContainsRune("_.%", r)
}

// Has reports whether the template has a variable of that name.
func (t *Template) Has(name string) bool {
	return slices.ContainsFunc(t.steps, func(s step) bool { return s.index(name) >= 0 })
}

func (s *step) index(name string) int {
	return slices.IndexFunc(s.vars, func(v variable) bool { return v.name == name })
}
