package schema

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/mcpgen/mcpgen/gen/internal/model"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// limit reads a keyword that is a number, and keeps any other as unknown.
func limit(s *Schema, n *node) (err error) {
	if strings.HasPrefix(n.key, "exclusiveM") && n.raw.Kind() == mcpjson.Bool {
		return nil // see exclusiveFlag
	}
	switch n.key {
	case "minimum":
		s.Minimum, err = n.number()
	case "maximum":
		s.Maximum, err = n.number()
	case "exclusiveMinimum":
		s.ExclusiveMinimum, err = n.number()
	case "exclusiveMaximum":
		s.ExclusiveMaximum, err = n.number()
	case "multipleOf":
		if s.MultipleOf, err = n.number(); err == nil && Rational(s.MultipleOf).Sign() <= 0 {
			s.MultipleOf, err = "", fmt.Errorf("%q must be positive, not %s", n.key, n.raw)
		}
	case "minLength":
		s.MinLength, err = n.count()
	case "maxLength":
		s.MaxLength, err = n.count()
	case "minItems":
		s.MinItems, err = n.count()
	case "maxItems":
		s.MaxItems, err = n.count()
	default:
		setExtra(s, n.key, n.raw)
	}
	return err
}

// exclusiveFlag reads draft 4's way to say that a bound is exclusive.
func exclusiveFlag(flag *node, inclusive, exclusive *json.Number) {
	if flag != nil && string(flag.raw) == "true" {
		*inclusive, *exclusive = "", *inclusive
	}
}

func wrongType(n *node, want string) error {
	return fmt.Errorf("%q must be of type %s, not %s", n.key, want, n.typeName())
}

func (n *node) number() (json.Number, error) {
	switch {
	case n.raw.Kind() != mcpjson.Number:
		return "", wrongType(n, "number")
	case Rational(json.Number(n.raw)) == nil:
		return "", fmt.Errorf("the number %.24s is past the limit of %d characters and %d digits of exponent", n.raw, model.MaxNumberLength, model.MaxExponentDigits)
	}
	return json.Number(n.raw), nil
}

func (n *node) count() (*uint64, error) {
	number, err := n.number()
	if err != nil {
		return nil, err
	}
	if r := Rational(number); r.IsInt() && r.Num().IsUint64() {
		return new(r.Num().Uint64()), nil
	}
	return nil, fmt.Errorf("%q must be a count, not %s", n.key, number)
}
