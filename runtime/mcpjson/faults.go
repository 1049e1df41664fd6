package mcpjson

import (
	"errors"
	"strconv"
	"strings"
	"unicode/utf8"
)

const maxFaults = 20

// errGaveUp stops a decoder that has recorded why it reads no further.
var errGaveUp = errors.New("the decoder gave up")

// Faults is the error for arguments that do not fit their schema. It is written
// for the model that sent them.
type Faults struct {
	lines  []string
	blanks map[position]bool
}

// Error returns a line for each fault, up to 20, in the form "- path: problem".
func (f *Faults) Error() string { return strings.Join(f.lines, "\n") }

// Fail records a fault in the current value. The problem follows the value's
// path, as in "must be after start".
func (d *Decoder) Fail(problem string) {
	if f := d.currentBlank(); f != nil {
		d.failBlank(f, problem)
	} else if d.s.err == nil {
		d.record(d.path(len(d.frames)), problem)
	}
}

// failAt records a fault in a member of the innermost object.
func (d *Decoder) failAt(name, problem string) {
	d.record(appendStep(d.path(len(d.frames)-1), name), problem)
}

func (d *Decoder) record(path []byte, problem string) {
	if d.s.err != nil {
		return
	}
	d.addLine(path, problem)
	if d.faultCount++; d.faultCount == maxFaults {
		d.s.stop(errGaveUp)
	}
}

// addLine adds a fault to the report. If blanks have filled that, it
// replaces the last line.
func (d *Decoder) addLine(path []byte, problem string) {
	if d.faults == nil {
		d.faults = new(Faults)
	}
	if len(path) == 0 {
		if path = []byte("arguments"); d.mode == Tolerant {
			path = []byte("result")
		}
	}
	d.faults.lines = append(d.faults.lines[:min(len(d.faults.lines), maxFaults-1)], "- "+shortenPath(path)+": "+problem)
}

// mismatch skips a value that is not what was wanted.
func (d *Decoder) mismatch(want string) {
	start := d.start()
	d.s.skip()
	d.reject(start, want)
}

// reject records that the value just consumed is not what was wanted.
func (d *Decoder) reject(start int, want string) {
	d.last.kind = Invalid
	if d.s.err != nil {
		return
	}
	problem := "must be "
	if n := len(d.frames); n > 0 && d.top().isMap && d.top().keyAt == start {
		problem = "the key must be "
	}
	d.Fail(problem + want + ", got " + describe(d.s.data[start:d.s.pos]))
}

// path spells the place of the current value in the outermost n frames.
func (d *Decoder) path(n int) (path []byte) {
	for i := range n {
		f := &d.frames[i]
		switch {
		case f.kind == Array:
			path = appendIndex(path, f.index)
		case f.isMap:
			data := d.s.data
			if f.texts < len(d.outer) {
				data = d.outer[f.texts].data
			}
			path = appendStep(path, startOfString(data[f.keyAt:]))
		case f.index < 0:
			path = appendStep(path, f.tag)
		default:
			path = appendStep(path, f.fields[f.index].Name)
		}
	}
	return path
}

func appendIndex(path []byte, i int) []byte {
	return append(strconv.AppendInt(append(path, '['), int64(i), 10), ']')
}

// appendStep adds a member's name to a path, quoted if it could mislead.
func appendStep(path []byte, name string) []byte {
	name = shorten(name, 60)
	if name == "" || strings.ContainsFunc(name, func(r rune) bool {
		return !strconv.IsPrint(r) || strings.ContainsRune(` .:[]"\`, r)
	}) {
		return append(strconv.AppendQuote(append(path, '['), name), ']')
	}
	if len(path) > 0 {
		path = append(path, '.')
	}
	return append(path, name...)
}

// shortenPath keeps both ends of a long path.
func shortenPath(path []byte) string {
	const end = 120
	if len(path) <= 2*end {
		return string(path)
	}
	return strings.ToValidUTF8(string(path[:end])+"…"+string(path[len(path)-end:]), "")
}

// shorten cuts s to one line of n characters.
func shorten(s string, n int) string {
	for i := range s {
		if n--; n < 0 {
			s = s[:i] + "…"
			break
		}
	}
	if strings.ContainsAny(s, "\r\n") || !utf8.ValidString(s) {
		quoted := strconv.Quote(s)
		return quoted[1 : len(quoted)-1]
	}
	return s
}

// describe shows a value that came.
func describe(r Raw) string {
	switch r.Kind() {
	case Array:
		return "an array"
	case Object:
		return "an object"
	case String:
		return describeText(startOfString(r))
	}
	return shorten(string(r[:min(len(r), 41)]), 40)
}

func describeText(text string) string {
	n := 0
	for i := range text {
		if n++; n > 60 {
			text = text[:i] + "…"
			break
		}
	}
	return string(AppendString(nil, text))
}

// oneOf lists the values that would do.
func oneOf(values []string, show func(string) string) string {
	const most = 30
	if len(values) == 1 {
		return show(values[0])
	}
	shown := make([]string, min(len(values), most))
	for i := range shown {
		shown[i] = show(values[i])
	}
	list := "one of " + strings.Join(shown, ", ")
	if len(values) > most {
		list += " and " + strconv.Itoa(len(values)-most) + " more"
	}
	return list
}
