// Package formats is the table of the string formats of JSON Schema that mcpgen
// enforces. The generator, the decoder and the terminal's forms all read it, so
// they cannot disagree.
package formats

import "strconv"

// A Format is one value of the "format" keyword.
type Format struct {
	name  string
	want  string // follows "must be"
	valid func(string) bool
	// maxBytes is checked first. It is zero where the check is one pass that
	// allocates nothing, and honest values can be long, as a data: URI can.
	maxBytes int
}

var table = []Format{
	{"date", WantDate, isDate, MaxTimeLength},
	{"date-time", WantDateTime, isDateTime, MaxTimeLength},
	{"duration", `an ISO 8601 duration, such as "P1DT12H"`, isDuration, MaxTimeLength},
	{"email", "an email address", isEmail, 254},
	{"hostname", "a host name", isHostname, 254},
	{"ipv4", `an IPv4 address, such as "192.0.2.1"`, isIPv4, 15},
	{"ipv6", `an IPv6 address, such as "2001:db8::1"`, isIPv6, 45},
	{"regex", "a regular expression in RE2 syntax", isRegex, maxRegexBytes},
	{"time", `a time with a zone, such as "09:30:00Z"`, isTime, MaxTimeLength},
	{"uri", `an absolute URI, such as "https://example.com/a%20b"`, func(s string) bool { return isURI(s, true) }, 0},
	{"uri-reference", `a URI or a relative reference, such as "/a%20b"`, func(s string) bool { return isURI(s, false) }, 0},
	{"uuid", `a UUID, such as "123e4567-e89b-12d3-a456-426614174000"`, isUUID, 36},
}

// Names lists the formats in alphabetical order.
func Names() []string {
	names := make([]string, len(table))
	for i := range table {
		names[i] = table[i].name
	}
	return names
}

// Find returns the format of that name, or nil.
func Find(name string) *Format {
	for i := range table {
		if table[i].name == name {
			return &table[i]
		}
	}
	return nil
}

// Check reports whether s has the format. If not, want says what it must be, as
// in "an email address".
func (f *Format) Check(s string) (want string, ok bool) {
	if f.tooLong(s) {
		// The grammar's own limits need no mention: the example shows them.
		if f.maxBytes < MaxTimeLength {
			return f.want, false
		}
		return f.want + ", of at most " + strconv.Itoa(f.maxBytes) + " bytes", false
	}
	return f.want, f.valid(s)
}

// Cost estimates the bytes that Check allocates for s, so that a caller can
// limit the work of checking many strings. It is zero but for regex.
func (f *Format) Cost(s string) int {
	if f.name != "regex" || f.tooLong(s) {
		return 0
	}
	return regexCost(s)
}

func (f *Format) tooLong(s string) bool { return f.maxBytes > 0 && len(s) > f.maxBytes }

func isUUID(s string) bool { return hasShape(s, "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx") }
