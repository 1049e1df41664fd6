package dev

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/iotest"
)

func TestStdioTrafficPassesWholeAndIsShownSafely(t *testing.T) {
	long := strings.Repeat("x", maxShownBytes)
	sent := "{\"a\":\"\x1b[2Jé\"}\r\n\n" + long + "yyy\n"
	var log, out strings.Builder
	in, w := ShowStdio(&log, iotest.OneByteReader(strings.NewReader(sent)), &out)
	read, err := io.ReadAll(in)
	check(t, err)
	_, err = io.WriteString(w, "{}\n[]\n")
	check(t, err)
	if string(read) != sent || out.String() != "{}\n[]\n" {
		t.Error("the traffic was changed")
	}
	if want := `--> {"a":"\x1b[2Jé"}` + "\n--> " + long + "... (3 more bytes)\n<-- {}\n<-- []\n"; log.String() != want {
		t.Errorf("got %q", log.String())
	}
}

func TestHTTPTrafficIsShownWithoutItsFraming(t *testing.T) {
	var log strings.Builder
	response := httptest.NewRecorder()
	ShowHTTP(&log)(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		_, _ = io.WriteString(w, ": keep-alive\n\nevent: message\nid: 1\ndata: {\"b\":2}\n\n{\"c\":3}")
		check(t, http.NewResponseController(w).Flush())
	})).ServeHTTP(response, httptest.NewRequest(http.MethodPost, "/mcp", strings.NewReader(`{"a":1}`)))
	if want := "--> {\"a\":1}\n<-- {\"b\":2}\n<-- {\"c\":3}\n"; log.String() != want || !response.Flushed {
		t.Errorf("got %q", log.String())
	}
}
