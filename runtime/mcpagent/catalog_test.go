package mcpagent

import (
	"bufio"
	"fmt"
	"net"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpclient"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// canned returns a client of a server that has a fixed result for some methods,
// and fails at the others.
func canned(t *testing.T, results map[string]string) *mcpclient.Client {
	t.Helper()
	results["server/discover"] = `{"supportedVersions":["2026-07-28"],"capabilities":{"resources":{}}}`
	ours, theirs := net.Pipe()
	go func() {
		for lines := bufio.NewScanner(theirs); lines.Scan(); {
			request, outcome := mcpjson.Raw(lines.Bytes()), `"error":{"code":-32603,"message":"broken"}`
			if method, _ := request.Get("method").Text(); results[method] != "" {
				outcome = `"result":` + results[method]
			}
			fmt.Fprintf(theirs, `{"jsonrpc":"2.0","id":%s,%s}`+"\n", request.Get("id"), outcome)
		}
	}()
	c, err := mcpclient.Connect(t.Context(), ours, ours, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = c.Close() })
	return c
}

func TestResourcesAreAttachedThoughTemplatesCannotBeListed(t *testing.T) {
	client := canned(t, map[string]string{
		"resources/list": `{"resources":[{"uri":"doc://rules","name":"rules"}]}`,
		"resources/read": `{"contents":[{"uri":"doc://rules","text":"Be kind."}]}`,
	})
	f := start(t, Options{Servers: []Server{{Client: client}}, Resources: ResourceOptions{Strategy: ByKeyword}}, say("ok"))
	f.ask("What are the rules?")
	equal(t, f.attached, []string{"doc://rules"})
	f.warned("broken")
}

func TestAFloodOfSuggestionsIsCutShort(t *testing.T) {
	client := canned(t, map[string]string{
		"completion/complete": `{"completion":{"values":[` + strings.Repeat(`"v",`, 5000) + `"v"]}}`,
	})
	found, _ := instances(t.Context(), client, mcp.Resource{URI: "doc://{name}"})
	equal(t, len(found), maxSuggestions)
}
