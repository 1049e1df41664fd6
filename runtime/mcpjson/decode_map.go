package mcpjson

import "unsafe"

// Entries steps through an object that is a map. See [Decoder.Map].
type Entries struct{ d *Decoder }

// Map starts on an object with any keys. For each entry, read the key as one
// reads a string, call [EndKey], and read the value.
func (d *Decoder) Map() Entries {
	if !d.open(Object) {
		return Entries{}
	}
	d.top().isMap = true
	d.s.spent += mapHeader
	return Entries{d}
}

// Next moves to the next key and reports whether there is one. Call it until
// there is not.
func (it Entries) Next() bool {
	d := it.d
	if d == nil {
		return false
	}
	s, f := &d.s, d.top()
	if s.pos == f.valueAt {
		s.skip()
	}
	if s.hasNext('}') {
		if s.next() == '"' {
			f.keyAt, f.valueAt = s.pos, -1
			return true
		}
		s.unexpected(s.pos)
	}
	d.close()
	return false
}

// EndKey moves from a map's key to its value. It is a fault if m has the key
// already.
func EndKey[M ~map[K]V, K comparable, V any](d *Decoder, m M, key K) {
	if _, ok := m[key]; ok && d.last.kind != Invalid {
		d.Fail(repeated)
	}
	var value V
	d.spend(pointeeSize + nextEntry(len(m), unsafe.Sizeof(key), unsafe.Sizeof(value)))
	d.s.colon()
	d.top().valueAt = d.s.pos
}
