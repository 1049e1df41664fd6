package mcpjson

import (
	"math"
	"unsafe"
)

// Items steps through the elements of an array. See [Decoder.Array].
type Items struct{ d *Decoder }

// Array starts on an array.
//
//go:noinline
func (d *Decoder) Array() Items {
	if !d.open(Array) {
		return Items{}
	}
	if !d.exactSizes {
		d.s.spent += sliceHeader
	}
	return Items{d}
}

// LimitItems requires the next value, an array, to have at most n elements.
// Unlike [Decoder.MaxItems] it comes first, so that no more than n are decoded.
func (d *Decoder) LimitItems(n int) { d.itemLimit = min(n, math.MaxInt-1) + 1 }

func (d *Decoder) takeItemLimit() int {
	n := d.itemLimit - 1
	if n < 0 {
		return math.MaxInt
	}
	d.itemLimit = 0
	return n
}

// Next moves to the next element, skipping one that was left unread, and
// reports whether there is one. Call it until there is not.
func (it Items) Next() bool {
	d := it.d
	if d == nil {
		return false
	}
	s, f := &d.s, d.top()
	if s.pos == f.valueAt {
		s.skip()
	}
	if !s.comma() && !s.hasNext(']') {
		d.close()
		return false
	}
	if f.index+1 == f.maxItems {
		d.refuseExcessItems()
		return false
	}
	s.next()
	f.index++
	f.valueAt = s.pos
	if !d.exactSizes {
		s.spent += estimatedItem
	}
	if !d.spend(0) {
		d.close()
		return false
	}
	return true
}

// refuseExcessItems ends an array at its first excess element. The rest are
// only counted, for the fault.
func (d *Decoder) refuseExcessItems() {
	f := d.top()
	limit := f.maxItems
	for more := true; more; more = d.s.hasNext(']') {
		d.s.skip()
		f.index++
	}
	d.close()
	d.MaxItems(limit)
}

// Index returns the position of the current element, from zero.
func (it Items) Index() int { return it.d.top().index }

// Append adds a zero element to a slice and returns it, to be decoded in place.
// Prefer [Add], which counts the memory exactly.
func Append[S ~[]E, E any](s *S) *E {
	var zero E
	if cap(*s) == 0 {
		*s = make(S, 0, firstCapacity(unsafe.Sizeof(zero)))
	}
	*s = append(*s, zero)
	return &(*s)[len(*s)-1]
}
