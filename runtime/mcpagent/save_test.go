package mcpagent

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/internal/modeltest"
)

func (f *fixture) save() []byte {
	f.t.Helper()
	data, err := f.Save()
	if err != nil {
		f.t.Fatal(err)
	}
	return data
}

func TestARestoredConversationGoesOnAsTheFirstWould(t *testing.T) {
	onEachAPI(t, func(t *testing.T, e Endpoint) {
		opts := Options{Endpoint: e, Servers: connect(t, pictureServer()), Images: true}
		first := start(t, opts, call(`echo {"n":9007199254740993}`, "draw"), say("<一>"), say("2"), say("2"))
		first.ask("one")
		var edited bytes.Buffer
		equal(t, json.Indent(&edited, first.save(), "", "\t"), nil)
		first.ask("two")
		want := first.model.Last().Body

		second := startWith(t, opts, first.model)
		equal(t, second.Restore([]byte("\ufeff"+strings.ReplaceAll(edited.String(), "\n", "\r\n"))), nil)
		second.ask("two")
		equal(t, second.model.Last().Body, want)
	})
}

func TestAnotherModelGetsTheConversationWithoutTheReasoning(t *testing.T) {
	first := start(t, Options{Endpoint: Endpoint{API: Responses}, Servers: connect(t, pictureServer()), Images: true}, call("draw"), say("1"))
	first.ask("my key is " + modeltest.Key)
	onEachAPI(t, func(t *testing.T, e Endpoint) {
		f := start(t, Options{Endpoint: e}, say("2"))
		equal(t, f.Restore(first.save()), nil)
		f.ask("two")
		last := f.model.Last()
		equal(t, last.Texts("user"), []string{"my key is [API key]", "two"})
		equal(t, []int{len(last.Texts("tool")), len(last.Reasoning), len(imagesSent(last))}, []int{1, 0, 0})
	})
}

func TestARestoredCallKeepsItsMeaning(t *testing.T) {
	first := start(t, Options{Servers: connect(t, toolServer())}, call("echo"), say("1"))
	first.ask("one")
	f := start(t, Options{Servers: append([]Server{listing(t, "new", `{"name":"echo"}`)}, connect(t, toolServer())...)}, say("2"))
	equal(t, f.Restore(first.save()), nil)
	f.ask("two")
	equal(t, offered(f.model.Last()), []string{"new_echo", "echo", "fail", "write"})
}

// format1 must open in every later release.
const format1 = `{"kind":"mcpagent.conversation","format":1,"model":"0","names":[{"function":"echo","server":"kit","toolDigest":"0"}],"turns":[` +
	`{"opening":[{"role":"user","text":"one"}],"replies":[{"role":"assistant","calls":[{"id":"c","name":"echo","arguments":"{}",` +
	`"result":"done","images":[{"type":"image","data":"R0lGODlh","mimeType":"image/gif"}]}]},{"role":"assistant","text":"1"}]},` +
	`{"opening":[{"role":"user","text":"unanswered"}],"replies":null}]}`

func TestAnotherModelGetsIDsThatItAccepts(t *testing.T) {
	onEachAPI(t, func(t *testing.T, e Endpoint) {
		f := start(t, Options{Endpoint: e}, say("2"))
		equal(t, f.Restore([]byte(strings.Replace(format1, `"id":"c"`, `"id":"`+strings.Repeat("c", 80)+`"`, 1))), nil)
		f.ask("two")
		equal(t, len(f.model.Last().Messages[1].ToolCalls[0].ID), 9)
	})
}

func TestAFaultyFileIsRefusedAndChangesNothing(t *testing.T) {
	f := start(t, Options{Images: true}, say("2"))
	equal(t, f.Restore([]byte(format1)), nil)
	for _, c := range []struct{ old, new, want string }{
		{format1, ``, "not a saved conversation"},
		{format1, `{"format":1}`, "not a saved conversation"},
		{`"format":1`, `"format":2`, "in format 2, and this release reads up to 1"},
		{`"format":1,`, ``, "no format"},
		{`"turns":[`, `"turns":[null,`, "turn 1 lacks"},
		{`,{"role":"assistant","text":"1"}`, ``, "turn 1 lacks"},
		{`"user"`, `"system"`, "wrong role"},
		{`"id":"c"`, `"id":""`, "a call without"},
		{`"{}"`, `"{"`, "a call without"},
	} {
		if err := f.Restore([]byte(strings.Replace(format1, c.old, c.new, 1))); !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("with %s for %s: got %v, want %q", c.new, c.old, err, c.want)
		}
	}
	for n := range len(format1) {
		if f.Restore([]byte(format1[:n])) == nil {
			t.Errorf("the first %d bytes were accepted", n)
		}
	}
	f.ask("two")
	last := f.model.Last()
	equal(t, []string{last.Texts("user")[0], last.Texts("tool")[0], last.Texts("assistant")[0]}, []string{"one", "done", "1"})
	equal(t, imagesSent(last), [][]byte{[]byte("GIF89a")})
}
