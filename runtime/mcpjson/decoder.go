package mcpjson

import (
	"bytes"
	"cmp"
	"errors"
)

// Mode says how closely arguments must follow their schema.
type Mode uint8

const (
	// Repair makes exact repairs: "5" for a number, "true" for a boolean, 7 for
	// a string, an array or object inside a string, [] for an object, an enum
	// value in another letter case, and null for an optional field. It passes
	// over unknown top-level keys that hosts are known to add.
	Repair Mode = iota
	// Strict accepts just what the schema does.
	Strict
	// Text is for prompt arguments and URI variables, which are all strings.
	// Beyond Repair, a lone string is a list of one, an integer may have leading
	// zeros, and "" for an optional argument that is not a string is absent.
	Text
	// Tolerant is for results, whose schema may have grown since the code that
	// reads them was written. Beyond Repair, unknown keys are skipped at any depth,
	// null leaves a field as it is, and a time with no zone is in UTC. For an
	// unknown variant, [Decoder.Variant] and [Decoder.Choose] return "" with no
	// fault, and leave the value unread.
	Tolerant
)

// A Decoder reads one JSON object into Go values. Each reading method consumes
// one value. If that value is not what was asked for, the method records a
// fault and returns zero, and reading goes on, so that [Decoder.Err] can report
// all faults at once. Methods named for a JSON Schema keyword check the value
// that was read last.
//
// No value that is returned shares memory with the input. The zero Decoder is
// ready for Reset.
type Decoder struct {
	// MaxDepth limits the nesting of arrays and objects. Zero means 256.
	// Reset keeps it.
	MaxDepth int
	// MaxBytes limits the memory that the decoded values keep, which the decoder
	// counts as it goes: see [Charge]. Past it, reading stops with a fault. Zero
	// means no limit. Reset keeps it.
	MaxBytes int
	// Meter, if not nil, is told of that memory too. Reset keeps it.
	Meter Meter

	s        Scanner
	frames   []frame  // the arrays and objects that are open
	marks    []mark   // one for each field of the open objects
	defaults *Decoder // reads defaults, and is kept for its buffers
	progress
}

// progress is the part of a Decoder that Reset clears.
type progress struct {
	mode        Mode
	quoted      bool // the next value is wanted inside a string
	variantOpen bool // Variant has opened the next object
	exactSizes  bool // the caller counts its allocations, so none are estimated
	itemLimit   int  // one more than LimitItems allows the next array, or 0
	last        value

	nextCheck      int // the value of s.spent past which the budget is checked
	reserved       int // what the Meter has been told of
	countAllowance int // the bytes that itemsLeft may still read

	outer       []outerText       // the texts around the one being read
	readAheadTo int               // how far Variant has read ahead
	digests     map[int]digest    // of arrays that UniqueItems has checked, by offset
	hostKey     string            // a key that identifies a host, once it has been found
	omitted     map[position]bool // blanks that count as absent
	faults      *Faults
	faultCount  int // without those of blanks
}

// A value is what the checks know of the value that was read last.
type value struct {
	kind   Kind    // Invalid if it has a fault already, which silences the checks
	text   string  // of a string, number or boolean; may be a view of the input
	float  float64 // what a number was rounded to, if bits is not 0
	bits   int
	raw    Raw  // of an array
	start  int  // raw's offset, or -1 if it is in a text of its own
	count  int  // of an array's elements
	faulty bool // one of them has a fault
}

// A frame is an open array or object, and a step in the path of a fault.
type frame struct {
	kind    Kind
	inner   bool // it is a text of its own, taken out of a string
	start   int
	valueAt int // where the current member or element starts
	index   int // of the current element or field
	texts   int // how many texts are around it

	maxItems   int // of an array
	faultCount int // the decoder's, when it was opened

	fields  []Field
	marks   int    // where its marks start
	tag     string // a union's key, which is not among fields
	tagged  bool   // the key has been passed
	blankAt int    // where the last blank starts
	isMap   bool
	keyAt   int // where a map's current key starts
}

var emptyObject = []byte("{}")

// Reset starts on data, which is read as {} if it is empty or null.
func (d *Decoder) Reset(data []byte, mode Mode) {
	if len(data) == 0 || data[0] != '{' {
		if text := bytes.Trim(data, " \t\r\n"); len(text) == 0 || string(text) == "null" {
			data = emptyObject
		}
	}
	d.s.Reset(data, cmp.Or(d.MaxDepth, 256))
	d.frames, d.marks = d.frames[:0], d.marks[:0]
	d.progress = progress{}
	d.mode, d.s.spent, d.countAllowance = mode, len(data)+len(data)>>3, 2*len(data)
	d.planCheck()
}

// Err returns nil or a [*Faults], which stays valid after Reset. Call it when
// all has been read: it also checks the syntax of what was left unread.
func (d *Decoder) Err() error {
	for len(d.frames) > 0 && d.s.err == nil {
		d.skipRest()
	}
	if d.s.pos == 0 {
		d.s.skip()
	}
	d.spend(0)
	if err := d.s.End(); err != nil && !errors.Is(err, errGaveUp) {
		// Other faults may be no more than echoes of this one.
		return &Faults{lines: []string{"- arguments: " + err.Error()}}
	}
	if d.faults == nil {
		return nil
	}
	return d.faults
}

// skipRest skips the rest of the innermost array or object.
func (d *Decoder) skipRest() {
	f := d.top()
	if d.s.pos == f.valueAt {
		d.s.skip()
	}
	for f.kind == Array && d.s.hasNext(']') {
		d.s.skip()
	}
	for f.kind == Object && d.s.hasNext('}') {
		d.s.skipName()
		d.s.skip()
	}
	d.close()
}

func (d *Decoder) top() *frame { return &d.frames[len(d.frames)-1] }

// open steps into an array or object, or records that there is none.
func (d *Decoder) open(kind Kind) bool {
	inner, maxItems := false, d.takeItemLimit()
	if d.s.Peek() != kind {
		if inner = d.enterRepaired(kind); !inner {
			if kind == Array {
				d.mismatch("an array")
			} else {
				d.mismatch("an object")
			}
			return false
		}
	}
	start := d.s.pos
	if !d.spend(0) || !d.s.descend() {
		return false
	}
	d.frames = append(d.frames, frame{})
	f := d.top()
	f.kind, f.inner, f.start, f.valueAt, f.index = kind, inner, start, -1, -1
	f.texts, f.marks, f.maxItems, f.faultCount = len(d.outer), len(d.marks), maxItems, d.faultCount
	return true
}

// close ends the innermost frame, whose closing bracket has been consumed.
func (d *Decoder) close() {
	f := d.top()
	d.last.kind = f.kind
	if f.kind == Array {
		d.last.raw, d.last.start, d.last.count = d.s.data[f.start:d.s.pos], f.start, f.index+1
		d.last.faulty = d.faultCount > f.faultCount
	}
	if d.s.err != nil {
		d.last.kind = Invalid
	} else if f.inner {
		d.leaveRepaired()
		d.last.start = -1
	}
	d.marks = d.marks[:f.marks]
	d.frames = d.frames[:len(d.frames)-1]
}

// Null consumes the next value if it is null, and reports whether it was.
func (d *Decoder) Null() bool {
	if d.s.next() != 'n' {
		return false
	}
	d.s.literal("null")
	d.last.kind = Null
	return true
}
