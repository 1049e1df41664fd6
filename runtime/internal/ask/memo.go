package ask

import (
	"strconv"

	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// A handler that passes another server's questions on has no use for old answers.
// It keeps a memo in their place, and takes each round's answers whole.

// Remember replaces the memo, and forgets the answers that came last.
func (d *Dialogue) Remember(memo mcpjson.Raw) {
	// Each leaves a key behind, as rounds are told apart by the number of answers.
	if n := len(d.used); n > 0 {
		d.used[strconv.Itoa(n-1)] = mcpjson.Raw("0")
	} else {
		d.used = map[string]mcpjson.Raw{}
	}
	d.used[strconv.Itoa(len(d.used))] = memo
	d.Offer(nil)
}

// Memo returns what was remembered last, or nil.
func (d *Dialogue) Memo() mcpjson.Raw { return d.used[strconv.Itoa(len(d.used)-1)] }

// Offered returns a compact copy of the answers that came last, or nil.
func (d *Dialogue) Offered() mcpjson.Raw {
	object := d.object
	if d.offered != nil {
		var b wire.Builder
		b.Map("", d.offered)
		object = b.B
	}
	if wire.Absent(object) {
		return nil
	}
	compact, _ := mcpjson.AppendCompact(nil, object) // its message was checked
	return compact
}
