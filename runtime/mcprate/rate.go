package mcprate

import (
	"errors"
	"strconv"
	"strings"
	"time"
)

// A Rate allows a burst of Count events, and Count more in each period Per, spread
// evenly.
type Rate struct {
	Count int
	Per   time.Duration
}

var units = map[string]time.Duration{"s": time.Second, "m": time.Minute, "h": time.Hour, "d": 24 * time.Hour}

// Parse reads a rate such as "10/m": a positive count, a slash, and one of s, m,
// h and d or a positive duration such as 30s.
func Parse(text string) (Rate, error) {
	count, period, _ := strings.Cut(text, "/")
	n, _ := strconv.ParseInt(count, 10, 64) // a failure leaves it out of range
	per, ok := units[period]
	if !ok {
		per, _ = time.ParseDuration(period)
	}
	if n <= 0 || n > 1e9 || per <= 0 {
		return Rate{}, errors.New("a rate is a count from 1 to 1000000000, a slash and a period, such as 100/s, 10/m, 5/h, 1/d or 3/10s")
	}
	return Rate{Count: int(n), Per: per}, nil
}

// String returns the rate as [Parse] reads it.
func (r Rate) String() string {
	period := r.Per.String()
	for name, unit := range units {
		if r.Per == unit {
			period = name
		}
	}
	return strconv.Itoa(r.Count) + "/" + period
}
