package process

import (
	"encoding/json"
	"log/slog"
	"maps"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

var timestamp = regexp.MustCompile(`^time=\S+`)

func TestLinesAreThoseOfSlogWhateverTheText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.OneOf(rapid.String(), rapid.StringOf(rapid.RuneFrom([]rune("a \n\r\"=\\\x1b\u2028\u00a0é")))).Draw(t, "text")
		write := func(l Logger) { l.WarnContext(t.Context(), text, "caller", text, "duration_ms", 1.25, "status", 429) }

		var got, want strings.Builder
		write(&lineLogger{w: &got})
		write(slog.New(slog.NewTextHandler(&want, nil)))
		// slog alone leaves DEL as it is.
		if timestamp.ReplaceAllString(got.String(), "") != timestamp.ReplaceAllString(want.String(), "") && !strings.Contains(text, "\x7f") {
			t.Fatalf("got %swant %s", &got, &want)
		}

		got.Reset()
		write(&lineLogger{w: &got, json: true})
		var record map[string]any
		err := json.Unmarshal([]byte(got.String()), &record)
		members := map[string]any{"time": record["time"], "level": "WARN", "msg": text, "caller": text, "duration_ms": 1.25, "status": 429.0}
		if err != nil || !maps.Equal(record, members) || strings.Count(got.String(), "\n") != 1 {
			t.Fatalf("got %s (%v)", &got, err)
		}
	})
}
