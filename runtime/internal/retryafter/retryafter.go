// Package retryafter reads the Retry-After header of RFC 9110.
package retryafter

import (
	"net/http"
	"strconv"
	"time"
)

// longest is about 30 years, so that sums of waits cannot overflow.
const longest = 1e9 * time.Second

// Wait returns the wait that a response asks for, and false if it names none.
// It accepts a date or seconds, with the fraction that some servers add.
func Wait(h http.Header) (time.Duration, bool) {
	value := h.Get("Retry-After")
	if seconds, err := strconv.ParseFloat(value, 64); err == nil && seconds >= 0 {
		return time.Duration(min(seconds, longest.Seconds()) * float64(time.Second)), true
	}
	if date, err := http.ParseTime(value); err == nil {
		return min(max(0, time.Until(date)), longest), true
	}
	return 0, false
}
