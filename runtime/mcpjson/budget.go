package mcpjson

import (
	"math"
	"strconv"
	"unsafe"
)

// The decoder counts the memory that decoded values keep, as it hands them out.
// Reset counts the input's length and an eighth, which covers the strings. Add and
// Charge count exact sizes. Code that calls neither, as older generated code does,
// is counted by the estimates below.

const (
	// meterStep is how far the count may run ahead of its last check.
	meterStep = 64 << 10

	estimatedItem  = 20 // an element of a slice
	estimatedField = 24 // a field of a struct, sent or not
	pointeeSize    = 16 // what a member's value may have behind a pointer
	stringRounding = 12 // what the allocator adds to a short string, less its punctuation
	sliceHeader    = 24
	mapHeader      = 48
	zoneSize       = 192 // the time.Location of a time with an offset

	// largeSlice is the size from which Add counts the elements ahead.
	largeSlice = 256 << 10
)

// A Meter lets a server limit the memory of all the calls that it is decoding.
type Meter interface {
	// Reserve is called before decoding takes that many more bytes. It is not
	// called for arguments that take under 64 KiB. If it returns false, decoding
	// stops with a fault.
	Reserve(bytes int) bool
}

// spend counts bytes that are about to be allocated, and reports whether they
// may be. After false the scanner has stopped.
func (d *Decoder) spend(bytes int) bool {
	d.s.spent += bytes
	return d.s.spent <= d.nextCheck || d.checkBudget()
}

func (d *Decoder) checkBudget() bool {
	switch {
	case d.s.err != nil:
		return false
	case d.MaxBytes > 0 && d.s.spent > d.MaxBytes:
		d.giveUp("would take more than the limit of " + strconv.Itoa(d.MaxBytes) + " bytes once decoded (Options.MaxDecodedBytes); send less")
		return false
	case d.Meter != nil && !d.Meter.Reserve(d.s.spent-d.reserved):
		d.giveUp("the calls in progress have taken all the memory for arguments (Options.MaxDecodedBytes); try again")
		return false
	}
	d.reserved = d.s.spent
	d.planCheck()
	return true
}

func (d *Decoder) planCheck() {
	d.nextCheck = d.reserved + meterStep
	if d.MaxBytes > 0 {
		d.nextCheck = min(d.nextCheck, d.MaxBytes)
	}
}

// borrow is spend for memory that is garbage as soon as a check has ended.
func (d *Decoder) borrow(bytes int) bool {
	ok := d.spend(bytes)
	d.s.spent -= bytes
	return ok
}

// giveUp stops with a fault of the arguments as a whole.
func (d *Decoder) giveUp(problem string) {
	d.record(nil, problem)
	d.s.stop(errGaveUp)
	d.faults.blanks = nil // a second attempt would end in the same way
}

// allocation is the memory that n values of a size take, with the allocator's
// rounding. It leaves room for sums on 32-bit machines.
func allocation(n int, size uintptr) int {
	bytes := int64(n) * int64(size)
	return int(min(bytes+min(bytes/8, 8<<10), math.MaxInt/2))
}

// mapEntries is the memory of n entries of a map that has just grown, and is
// therefore under half full.
func mapEntries(n int, key, value uintptr) int {
	return allocation(n, (slotPart(key)+slotPart(value)+1)*7/3+outsideSlot(key)+outsideSlot(value))
}

// A map keeps a key or value over 128 bytes behind a pointer.
func slotPart(size uintptr) uintptr {
	if size > 128 {
		return 8
	}
	return (size + 7) &^ 7
}

func outsideSlot(size uintptr) uintptr {
	if size > 128 {
		return size + size/8
	}
	return 0
}

// nextEntry is what a map of n entries takes for one more. The first eight
// share one allocation.
func nextEntry(n int, key, value uintptr) int {
	switch outside := int(outsideSlot(key) + outsideSlot(value)); {
	case n == 0:
		return allocation(8, slotPart(key)+slotPart(value)+1) + outside
	case n < 8:
		return outside
	case n == 8:
		return mapEntries(4, key, value)
	}
	return mapEntries(1, key, value)
}

// Charge counts the value at p against [Decoder.MaxBytes], and returns p:
//
//	v.Next = mcpjson.Charge(d, new(Node))
//
// Once Charge, [ChargeItems] or [Add] has been called, the decoder stops
// estimating, and relies on them for every slice and allocated struct.
func Charge[T any](d *Decoder, p *T) *T {
	d.exactSizes = true
	d.spend(allocation(1, unsafe.Sizeof(*p)))
	return p
}

// ChargeItems is [Charge] for the elements of a slice, such as a default.
func ChargeItems[S ~[]E, E any](d *Decoder, s S) S {
	d.exactSizes = true
	d.spend(allocation(cap(s), unsafe.Sizeof(s[0])))
	return s
}

// Add adds a zero element to a slice and returns it, to be decoded in place as
// the current element of an array. It counts the slice's memory as [Charge]
// does. Past the limit it stops the decoder, and leaves the slice as it is.
func Add[S ~[]E, E any](d *Decoder, s *S) *E {
	d.exactSizes = true
	n := len(*s)
	if n == cap(*s) {
		capacity, ok := d.grow(n, unsafe.Sizeof((*s)[0]))
		if !ok {
			return new(E)
		}
		*s = append(make(S, 0, capacity), *s...)
	}
	var zero E
	*s = append(*s, zero)
	return &(*s)[n]
}

// grow pays for the next capacity of a full slice of n elements. A large slice
// gets its final size at once: growing it by steps would leave several times
// that size as garbage, and one that cannot fit is never allocated.
func (d *Decoder) grow(n int, size uintptr) (capacity int, ok bool) {
	capacity = max(2*n, firstCapacity(size))
	old := allocation(n, size)
	if old >= largeSlice {
		if left := d.itemsLeft(); left > 0 {
			capacity = n + left
		}
	}
	return capacity, d.spend(allocation(capacity, size) - old)
}

// firstCapacity spares small elements the two smallest steps of growth.
func firstCapacity(size uintptr) int {
	if size <= 64 {
		return 4
	}
	return 1
}

// itemsLeft counts the current element of an array and those after it, or
// returns 0. Nested arrays would each read the same text, so all counting
// together stops after twice the input's length.
func (d *Decoder) itemsLeft() int {
	if len(d.frames) == 0 || d.top().kind != Array || d.top().valueAt != d.s.pos || d.countAllowance <= 0 {
		return 0
	}
	f, ahead, n := d.top(), d.s, 1
	ahead.ends = nil
	for ahead.skip(); f.index+n < f.maxItems && ahead.hasNext(']'); ahead.skip() {
		n++
	}
	d.countAllowance -= ahead.pos - d.s.pos
	return n
}

// treeSize estimates what compact JSON takes as maps, slices and interfaces.
func treeSize(raw Raw) int {
	const entry, firstEntries, element = 64, 288, 32
	size := element
	for s := raw.scanner(); s.pos < len(raw) && size < math.MaxInt/2; {
		switch raw[s.pos] {
		case '"':
			s.skipString()
			continue
		case '{':
			if size += mapHeader; raw[s.pos+1] != '}' {
				size += firstEntries - entry
			}
		case '[':
			size += sliceHeader + element
		case ':':
			size += entry - element
		case ',':
			size += element
		}
		s.pos++
	}
	return size
}
