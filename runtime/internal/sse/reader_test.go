package sse

import (
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"
)

func readAll(r *Reader) (events []string, err error) {
	for {
		event, data, err := r.Next()
		if err != nil {
			return events, err
		}
		events = append(events, event+"="+string(data))
	}
}

func TestReaderTakesEveryLineEndHoweverItArrives(t *testing.T) {
	const stream = "\ufeffevent: endpoint\ndata: /m\n\n: comment\n\nid: 1\nretry: 250\ndata: \n\n" +
		"data:a\ndata:  b\nother: x\nretry: soon\n\nid: 2\ndata: cut short\n"
	for _, end := range []string{"\n", "\r\n", "\r"} {
		text := strings.ReplaceAll(stream, "\n", end)
		for _, in := range []io.Reader{strings.NewReader(text), iotest.OneByteReader(strings.NewReader(text))} {
			r := NewReader(in, 100)
			events, err := readAll(r)
			if !slices.Equal(events, []string{"endpoint=/m", "message=a\n b"}) || !errors.Is(err, io.EOF) {
				t.Errorf("%q: got %q, %v", end, events, err)
			}
			if r.LastID != "1" || r.Retry != 250*time.Millisecond {
				t.Errorf("%q: got id %q and retry %v", end, r.LastID, r.Retry)
			}
		}
	}
}

func TestReaderLimitsAnEvent(t *testing.T) {
	for stream, want := range map[string]error{
		"data: 1234567890\n\n":           io.EOF,
		"data: 12345678901\n\n":          ErrTooLarge,
		strings.Repeat("data: 1\n", 100): ErrTooLarge,
		":" + strings.Repeat("x", 100):   ErrTooLarge,
	} {
		if _, err := readAll(NewReader(strings.NewReader(stream), 10)); !errors.Is(err, want) {
			t.Errorf("%.30q: got %v, want %v", stream, err, want)
		}
	}
}

func TestNextLineNeedsNoEmptyLinesAndKeepsWhatIsNotData(t *testing.T) {
	for _, end := range []string{"\n", "\r\n", "\r"} {
		r := NewReader(strings.NewReader(strings.ReplaceAll("\ufeffdata: a\ndata: \n: note\n{\n}\ndata:b\ndata: cu", "\n", end)), 100)
		var lines []string
		var err error
		for err == nil {
			var data []byte
			data, err = r.NextLine()
			lines = append(lines, string(data))
		}
		if !slices.Equal(lines, []string{"a", "b", "cu"}) || !errors.Is(err, io.EOF) || string(r.Stray) != "{}" {
			t.Errorf("%q: got %q, %v and the stray text %q", end, lines, err, r.Stray)
		}
	}
}

func TestReaderKeepsLittleOfALargeStream(t *testing.T) {
	large := strings.Repeat("x", 1<<20)
	stream := "id: 1\n\nid: " + large + "\ndata: a\n\n"
	r := NewReader(strings.NewReader(stream), 2<<20)
	if _, _, err := r.Next(); err != nil || r.LastID != "" || cap(r.line) > maxKept {
		t.Errorf("got %v, an id of %d bytes and a buffer of %d", err, len(r.LastID), cap(r.line))
	}
	r = NewReader(strings.NewReader(stream), 2<<20)
	if data, err := r.NextLine(); err != nil || string(data) != "a" || len(r.Stray) != maxKept {
		t.Errorf("got %q, %v and %d stray bytes", data, err, len(r.Stray))
	}
}
