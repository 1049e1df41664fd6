package mcpjson

import (
	"hash/maphash"
	"slices"
	"strconv"
	"unsafe"
)

// Unique requires the decoded elements of the last array to differ. Unlike
// [Decoder.UniqueItems], it sees that repairs made 5 and "5" the same.
func Unique[S ~[]E, E comparable](d *Decoder, items S) {
	// An element with a fault holds a zero that was never sent.
	if d.last.kind != Array || d.last.faulty {
		return
	}
	if len(items) <= 16 {
		for i, item := range items {
			if first := slices.Index(items[:i], item); first >= 0 {
				d.failUnique(first, i)
				return
			}
		}
		return
	}
	if !d.borrow(mapEntries(len(items), unsafe.Sizeof(items[0]), 8)) {
		return
	}
	index := make(map[E]int, len(items))
	for i, item := range items {
		if first, ok := index[item]; ok {
			d.failUnique(first, i)
			return
		}
		index[item] = i
	}
}

// UniqueItems requires the elements of the last array to differ as JSON values:
// 1 and 1.0 are the same, and the order of members does not count.
func (d *Decoder) UniqueItems() {
	if d.last.kind != Array || !d.borrow(mapEntries(d.last.count, unsafe.Sizeof(valueHash{}), 8)) {
		return
	}
	h := hasher{s: d.last.raw.scanner(), base: d.last.start}
	h.s.maxDepth, h.s.buf = d.s.maxDepth, d.s.buf
	if h.base >= 0 {
		h.known = d.digests
	}
	index := make(map[valueHash]int, d.last.count)
	all := h.array(func(item valueHash) {
		if first, ok := index[item]; ok {
			d.failUnique(first, len(index))
			index = nil
		} else if index != nil {
			index[item] = len(index)
		}
	})
	d.s.buf = h.s.buf
	d.spend(h.s.spent)
	// An enclosing array may be checked too, and need not read this one again.
	if h.base >= 0 && len(d.last.raw) > 64 && d.spend(mapEntries(1, 8, unsafe.Sizeof(digest{}))) {
		if d.digests == nil {
			d.digests = map[int]digest{}
		}
		d.digests[h.base] = digest{all, len(d.last.raw)}
	}
}

func (d *Decoder) failUnique(first, second int) {
	d.Fail("must not repeat an item, but [" + strconv.Itoa(second) + "] repeats [" + strconv.Itoa(first) + "]")
}

// A valueHash stands for a JSON value. At 128 bits under a secret seed, two hashes are
// equal only if their values are.
type valueHash [2]uint64

// A digest is the hash of an array, and the length of its text.
type digest struct {
	hash valueHash
	size int
}

var seeds = [2]maphash.Seed{maphash.MakeSeed(), maphash.MakeSeed()}

func hashOf[T comparable](v T) valueHash {
	return valueHash{maphash.Comparable(seeds[0], v), maphash.Comparable(seeds[1], v)}
}

// A hasher reads valid JSON, and hashes each value.
type hasher struct {
	s      Scanner
	base   int // the offset of s.data in the input
	known  map[int]digest
	digits []byte
}

func (h *hasher) value() valueHash {
	type scalar struct {
		kind  Kind
		text  string
		scale int64
	}
	switch kind := h.s.Peek(); kind {
	case String:
		text, _ := h.s.text()
		return hashOf(scalar{kind, view(text), 0})
	case Number:
		x := parseDecimal(h.s.number())
		h.digits = append(append(append(h.digits[:0], byte(x.sign())), x.whole...), x.frac...)
		return hashOf(scalar{kind, view(h.digits), x.point})
	case Array:
		if known, ok := h.known[h.base+h.s.pos]; ok {
			h.s.pos += known.size
			return known.hash
		}
		return h.array(func(valueHash) {})
	case Object:
		var all valueHash
		for ok := h.s.descend(); ok && h.s.hasNext('}'); {
			name := h.value()
			h.s.colon()
			member := hashOf([2]valueHash{name, h.value()})
			all = valueHash{all[0] + member[0], all[1] + member[1]}
		}
		return hashOf(all)
	default:
		return hashOf(scalar{kind, view(h.s.Value()), 0})
	}
}

func (h *hasher) array(each func(valueHash)) (all valueHash) {
	for ok := h.s.descend(); ok && h.s.hasNext(']'); {
		item := h.value()
		each(item)
		all = hashOf([2]valueHash{all, item})
	}
	return all
}
