package mcpschema

import (
	"strconv"

	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// The validator cannot be stopped at the first faults. It keeps a record of each,
// with a copy of its path, so the two bytes of "0," can cost hundreds.
const (
	faultBytes    = 256
	pathStepBytes = 16
)

// unmetered is a cost too small to tell the server's meter of.
const unmetered = 64 << 10

// checkingCost is the memory that the validator takes if each value has one fault.
func checkingCost(value any, depth int64) int64 {
	cost := faultBytes + depth*pathStepBytes
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			cost += checkingCost(item, depth+1)
		}
	case map[string]any:
		for _, member := range value {
			cost += checkingCost(member, depth+1)
		}
	}
	return cost
}

// reserve holds a cost to the decoder's limits. It records a fault if it reports false.
func reserve(d *mcpjson.Decoder, cost int64) bool {
	switch {
	case d.MaxBytes > 0 && cost > int64(d.MaxBytes):
		d.Fail("have too many values to check within the limit of " + strconv.Itoa(d.MaxBytes) + " bytes (Options.MaxDecodedBytes); send less")
	case d.Meter != nil && cost > unmetered && !d.Meter.Reserve(int(cost)):
		d.Fail("the calls in progress have taken all the memory for arguments (Options.MaxDecodedBytes); try again")
	default:
		return true
	}
	return false
}
