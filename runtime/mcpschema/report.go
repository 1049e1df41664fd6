package mcpschema

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// maxFaults is as many as a decoder records.
const maxFaults = 20

// A fault is a problem with the value at a path of names and indexes.
type fault struct {
	path    []string
	problem string
}

// firstFaults orders faults by their paths, as the validator finds them in the
// order of a map, and drops repeats and those that would not be shown.
func firstFaults(faults []fault) []fault {
	order := func(a, b fault) int {
		return cmp.Or(slices.CompareFunc(a.path, b.path, compareSteps), strings.Compare(a.problem, b.problem))
	}
	slices.SortFunc(faults, order)
	faults = slices.CompactFunc(faults, func(a, b fault) bool { return order(a, b) == 0 })
	return faults[:min(len(faults), maxFaults)]
}

// compareSteps puts indexes first, in the order of their numbers.
func compareSteps(a, b string) int {
	digits := func(step string) int {
		if strings.Trim(step, "0123456789") != "" {
			return math.MaxInt
		}
		return len(step)
	}
	return cmp.Or(cmp.Compare(digits(a), digits(b)), strings.Compare(a, b))
}

// report returns faults as an *mcpjson.Faults, which is how the server knows a
// fault of the arguments. Only a decoder makes one, and it spells the place where
// it stands. So it is led through a text that holds nothing but the faults' paths.
func report(root any, faults []fault) error {
	var d mcpjson.Decoder
	faults = firstFaults(faults)
	atRoot := 0
	for atRoot < len(faults) && len(faults[atRoot].path) == 0 {
		atRoot++
	}
	text := []byte{'{'}
	for i, f := range faults[atRoot:] {
		if i > 0 {
			text = append(text, ',')
		}
		text = append(mcpjson.AppendString(text, f.path[0]), ':')
		text = appendPath(text, child(root, f.path[0]), f.path[1:])
	}
	d.MaxDepth = len(text) + 1 // the arguments have passed the server's limit
	d.Reset(append(text, '}'), mcpjson.Strict)

	for _, f := range faults[:atRoot] {
		d.Fail(f.problem)
	}
	for entries, i := d.Map(), atRoot; entries.Next(); i++ {
		skipKey(&d)
		failAt(&d, child(root, faults[i].path[0]), faults[i].path[1:], faults[i].problem)
	}
	return d.Err()
}

// appendPath writes the least JSON in which a path of value leads somewhere.
func appendPath(text []byte, value any, path []string) []byte {
	if len(path) == 0 {
		return append(text, '0')
	}
	if _, isArray := value.([]any); isArray {
		index, _ := strconv.Atoi(path[0])
		text = append(append(text, '['), strings.Repeat("0,", index)...)
		return append(appendPath(text, child(value, path[0]), path[1:]), ']')
	}
	text = append(mcpjson.AppendString(append(text, '{'), path[0]), ':')
	return append(appendPath(text, child(value, path[0]), path[1:]), '}')
}

// failAt follows what appendPath wrote.
func failAt(d *mcpjson.Decoder, value any, path []string, problem string) {
	if len(path) == 0 {
		d.Fail(problem)
	} else if _, isArray := value.([]any); isArray {
		index, _ := strconv.Atoi(path[0])
		for items := d.Array(); items.Next(); {
			if items.Index() == index {
				failAt(d, child(value, path[0]), path[1:], problem)
			}
		}
	} else {
		for entries := d.Map(); entries.Next(); {
			skipKey(d)
			failAt(d, child(value, path[0]), path[1:], problem)
		}
	}
}

// skipKey allows a key to be repeated, as several faults may lie below it.
func skipKey(d *mcpjson.Decoder) { mcpjson.EndKey(d, map[string]bool(nil), d.String()) }

// child returns a member or an item, or nil.
func child(value any, step string) any {
	if items, ok := value.([]any); ok {
		if index, err := strconv.Atoi(step); err == nil && index >= 0 && index < len(items) {
			return items[index]
		}
	}
	members, _ := value.(map[string]any)
	return members[step]
}
