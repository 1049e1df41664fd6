package mcpagent

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/mcpgen/mcpgen/internal/modeltest"
)

func streaming(body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, body) }
}

func TestAStreamMayBeFramedLoosely(t *testing.T) {
	words, stop := "data: "+modeltest.Words("ok"), "data: "+modeltest.Finish("stop")
	for name, body := range map[string]string{
		"empty events":     "data:\n\n" + words + "\n\ndata: \n\n" + stop + "\n\n",
		"byte-order mark":  "\ufeff" + words + "\r\n\r\ndata:[DONE]\r\n\r\n",
		"no final newline": words + "\n" + stop,
		"text in parts":    "data: " + modeltest.Delta(`{"content":[{"type":"thinking","text":"hm"},{"type":"text","text":"ok"}]}`) + "\n\n" + stop,
		"a null error":     `data: {"error":null,"choices":[{"delta":{"content":"ok"}}]}` + "\n\ndata: [DONE]",
	} {
		t.Run(name, func(t *testing.T) { equal(t, start(t, Options{}, streaming(body)).ask("go"), "ok") })
	}
}

func TestAFailedStreamSaysWhy(t *testing.T) {
	words := "data: " + modeltest.Words("a") + "\n\n"
	for body, want := range map[string]string{
		`data: {"error":"out of memory"}` + "\n\n":         "failed during its reply: out of memory",
		words + `data: {"error":{"message":"overloaded"}}`: "failed during its reply: overloaded",
		`data: {"error":{"detail":"odd"}}` + "\n\n":        `failed during its reply: {"detail":"odd"}`,
		"{\n\"error\": \"no such route\"\n}\n":             "failed during its reply: no such route",
		words + `data: {"choi`:                             "ended before it was complete",
		"<html>":                                           "no stream of events",
	} {
		_ = start(t, Options{}, streaming(body)).fail("go", want)
	}
}
