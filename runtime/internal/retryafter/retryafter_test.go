package retryafter

import (
	"net/http"
	"testing"
	"testing/synctest"
	"time"
)

func TestAWaitIsSecondsOrADate(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const none = -1
		date := func(d time.Duration) string { return time.Now().Add(d).UTC().Format(http.TimeFormat) }
		for value, want := range map[string]time.Duration{
			"0": 0, "2": 2 * time.Second, "0.5": time.Second / 2, "1e300": longest,
			date(time.Minute): time.Minute, date(-time.Hour): 0, "Fri, 31 Dec 9999 23:59:59 GMT": longest,
			"": none, "-1": none, "NaN": none, "soon": none,
		} {
			got, ok := Wait(http.Header{"Retry-After": {value}})
			if !ok {
				got = none
			}
			if got != want {
				t.Errorf("%q: got %v, want %v", value, got, want)
			}
		}
	})
}
