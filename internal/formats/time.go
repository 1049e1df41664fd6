package formats

import (
	"strings"
	"time"
)

// What a date, and a date and time, must be, in words that follow "must be".
const (
	WantDate     = `a date such as "2026-01-31"`
	WantDateTime = `a date and time with a zone, such as "2026-01-31T09:30:00Z"`
)

// MaxTimeLength bounds the text of a time or a duration, whose grammars allow
// any number of digits. Package time copies a text that it refuses.
const MaxTimeLength = 256

// ParseDate reads a plain date, as midnight UTC.
func ParseDate(s string) (time.Time, bool) {
	if len(s) != len(time.DateOnly) {
		return time.Time{}, false
	}
	t, err := time.Parse(time.DateOnly, s)
	return t, err == nil
}

// ParseDateTime holds s to RFC 3339. Package time alone would accept a one-digit
// hour, a comma and a zone of 24 hours, and refuse lower case and leap seconds.
func ParseDateTime(s string) (time.Time, bool) {
	if len(s) < 20 || len(s) > MaxTimeLength || !hasShape(s[11:19], "00:00:00") || s[19] == ',' {
		return time.Time{}, false
	}
	if zone := s[len(s)-5:]; s[len(s)-1]|0x20 != 'z' && (zone[:2] > "23" || zone[3:] > "59") {
		return time.Time{}, false
	}
	if s[10] == 't' || s[len(s)-1] == 'z' {
		s = strings.ToUpper(s)
	}
	if s[17:19] != "60" {
		t, err := time.Parse(time.RFC3339, s)
		return t, err == nil
	}
	t, err := time.Parse(time.RFC3339, s[:17]+"59"+s[19:])
	if hour, minute, _ := t.UTC().Clock(); err != nil || hour != 23 || minute != 59 {
		return time.Time{}, false
	}
	return t.Add(time.Second), true
}

func isDate(s string) bool {
	_, ok := ParseDate(s)
	return ok
}

func isDateTime(s string) bool {
	_, ok := ParseDateTime(s)
	return ok
}

func isTime(s string) bool { return isDateTime("2000-01-01T" + s) }

// isDuration follows appendix A of RFC 3339, but lets units be passed over, as
// in "PT1H30S", which ISO 8601 allows.
func isDuration(s string) bool {
	s, ok := strings.CutPrefix(s, "P")
	if !ok {
		return false
	}
	date, clock, hasClock := strings.Cut(s, "T")
	if hasClock {
		return clock != "" && hasUnits(date, "YMD") && hasUnits(clock, "HMS")
	}
	return date != "" && (hasUnits(date, "YMD") || hasUnits(date, "W"))
}

// hasUnits reports whether s is counts of some of the units, in their order.
func hasUnits(s, units string) bool {
	for s != "" {
		n := leadingDigits(s)
		if n == 0 || n == len(s) {
			return false
		}
		_, smaller, ok := strings.Cut(units, s[n:n+1])
		if !ok {
			return false
		}
		s, units = s[n+1:], smaller
	}
	return true
}
