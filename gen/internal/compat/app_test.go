package compat

import (
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/gen/internal/manifest"
)

func TestChangesToApps(t *testing.T) {
	withUI := func(ui string) string { return tool("a", `,"inputSchema":`+object()+`,"_meta":{"ui":{`+ui+`}}`, "") }
	view := func(ui string) string {
		return `"resources":[{"uri":"ui://s/v","mimeType":"text/html;profile=mcp-app","_meta":{"ui":{` + ui + `}}}]`
	}
	plain := tool("a", `,"inputSchema":`+object(), "")
	for name, c := range map[string]struct{ before, after, want string }{ // "!" marks what breaks
		"linked":         {plain, withUI(`"resourceUri":"ui://s/v"`), "tool a: app ui://s/v added"},
		"default stated": {plain, withUI(`"visibility":["app","model"]`), ""},
		"views alone":    {plain, withUI(`"visibility":["app"]`), "!tool a: no longer offered to the model"},
		"model too":      {withUI(`"visibility":["app"]`), plain, "tool a: now offered to the model"},
		"model alone":    {plain, withUI(`"visibility":["model"]`), "!tool a: no longer offered to views"},
		"unknown member": {withUI(`"x":1,"resourceUri":"ui://s/v"`), withUI(`"x":2,"resourceUri":"ui://s/v"`), "tool a: _meta changed"},
		"policy": {
			view(`"csp":{"connectDomains":["https://a.example"]}`), view(`"csp":{"frameDomains":["https://a.example"]},"permissions":{"camera":{}}`),
			"resource ui://s/v: no longer connects to https://a.example; resource ui://s/v: now embeds frames from https://a.example; " +
				"resource ui://s/v: now asks for the permission camera",
		},
		"reordered": {view(`"csp":{"connectDomains":["https://a","https://b"]}`), view(`"csp":{"connectDomains":["https://b","https://a"]}`), ""},
		"removed":   {view(""), `"resources":[]`, "!resource ui://s/v: removed"},
	} {
		before, err := manifest.Parse([]byte(`{"manifestVersion":1,` + c.before + `}`))
		after, err2 := manifest.Parse([]byte(`{"manifestVersion":1,` + c.after + `}`))
		if err != nil || err2 != nil {
			t.Fatal(name, err, err2)
		}
		var got []string
		for _, change := range Changes(before, after) {
			got = append(got, map[bool]string{true: "!"}[change.Breaking]+change.Subject+": "+change.Message)
		}
		if got := strings.Join(got, "; "); got != c.want {
			t.Errorf("%s\n got %s\nwant %s", name, got, c.want)
		}
	}
}
