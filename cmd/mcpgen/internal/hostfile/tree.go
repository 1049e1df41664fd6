package hostfile

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
)

func lookup(tree map[string]any, keys []string) (value any, ok bool) {
	value, ok = tree, true
	for _, key := range keys {
		object, _ := value.(map[string]any)
		value, ok = object[key]
	}
	return value, ok
}

// with returns a copy of tree with value under keys, or with nothing there if
// value is nil.
func with(tree map[string]any, keys []string, value any) (map[string]any, error) {
	changed, key := map[string]any{}, keys[0]
	maps.Copy(changed, tree)
	if len(keys) > 1 {
		inner, ok := tree[key].(map[string]any)
		if !ok && tree[key] != nil {
			return nil, fmt.Errorf("%q does not hold names and values", key)
		}
		var err error
		if value, err = with(inner, keys[1:], value); err != nil {
			return nil, err
		}
	}
	if changed[key] = value; value == nil {
		delete(changed, key)
	}
	return changed, nil
}

// plain returns a value with a map in place of an Object.
func plain(value any) any {
	object, ok := value.(Object)
	if !ok {
		return value
	}
	members := map[string]any{}
	for _, m := range object {
		members[m.Key] = m.Value
	}
	return members
}

// canonical returns a value as compact JSON, with the keys of maps in order.
func canonical(value any) []byte {
	var b bytes.Buffer
	out := json.NewEncoder(&b)
	out.SetEscapeHTML(false)
	if err := out.Encode(value); err != nil {
		panic(err) // trees hold only what JSON can
	}
	return bytes.TrimSuffix(b.Bytes(), []byte("\n"))
}

// MarshalJSON writes the members in their order.
func (o Object) MarshalJSON() ([]byte, error) {
	members := make([][]byte, len(o))
	for i, m := range o {
		members[i] = fmt.Appendf(nil, "%s:%s", canonical(m.Key), canonical(m.Value))
	}
	return fmt.Appendf(nil, "{%s}", bytes.Join(members, []byte(","))), nil
}
