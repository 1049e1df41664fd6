package appui

import (
	"regexp"
	"testing"
)

func TestAnOriginAllowsWhatABrowserWould(t *testing.T) {
	for _, c := range []struct {
		entry, target string
		want          bool
	}{
		{"https://a.example", "HTTPS://A.example:443", true},
		{"https://a.example", "https://a.example:8443", false},
		{"https://a.example:*", "https://a.example:8443", true},
		{"https://a.example", "https://b.a.example", false},
		{"https://*.example", "https://b.a.example", true},
		{"https://*.a.example", "https://a.example", false},
		{"https://*.a.example", "https://ba.example", false},
		{"http://a.example", "https://a.example", true},
		{"https://a.example", "http://a.example", false},
		{"ws://a.example", "wss://a.example", true},
		{"https://a.example", "wss://a.example", false},
	} {
		entry, err := ParseOrigin(c.entry, true)
		target, err2 := ParseOrigin(c.target, true)
		if err != nil || err2 != nil || entry.Allows(target) != c.want {
			t.Errorf("%s allows %s: want %v (%v, %v)", c.entry, c.target, c.want, err, err2)
		}
	}
}

// Hosts paste an origin into a header, so one that is accepted must be one word of it.
func FuzzAnAcceptedOriginIsOneSource(f *testing.F) {
	for _, seed := range []string{
		"https://a.example", "wss://*.a.example:*", "http://127.0.0.1:8080", "https://a.example; img-src *", "https://a.example\r\n",
		"https://a.example:", "https://a.example:+80", "https://a.example:080", "https://a.example:65536", "https://*", "https://", "https://\u212a.example",
		"https://u@a.example", "https://a.example,https://b.example", "'self'", "data:",
	} {
		f.Add(seed)
	}
	source := regexp.MustCompile(`^(?i:https?|wss?)://(\*\.)?[A-Za-z0-9.-]+(:(\*|[1-9]\d{0,4}))?$`)
	f.Fuzz(func(t *testing.T, text string) {
		origin, err := ParseOrigin(text, true)
		if err != nil {
			return
		}
		if again, err := ParseOrigin(origin.String(), true); !source.MatchString(text) || err != nil || again != origin {
			t.Errorf("%q was read as %+v, and that as %+v (%v)", text, origin, again, err)
		}
	})
}
