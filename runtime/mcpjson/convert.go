package mcpjson

// A Mark is a point in the reading of arguments, just before a value.
type Mark struct{ start, faults int }

// Mark notes where the next value starts, for a caller that will convert that
// value once it has been read:
//
//	start := d.Mark()
//	text := d.String()
//	if d.ValidSince(start) {
//		id, err := parseID(text)
//		d.Refuse(start, err)
//		v.ID = id
//	}
func (d *Decoder) Mark() Mark { return Mark{d.start(), d.allFaults()} }

// ValidSince reports whether all that has been read since m is free of faults.
func (d *Decoder) ValidSince(m Mark) bool { return d.s.err == nil && d.allFaults() == m.faults }

// Refuse records err, unless it is nil, as a fault of the value that was read
// since m.
func (d *Decoder) Refuse(m Mark, err error) { d.refuse(m.start, err) }

func (d *Decoder) allFaults() int {
	if d.faults == nil {
		return 0
	}
	return d.faultCount + len(d.faults.blanks)
}
