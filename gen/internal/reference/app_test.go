package reference

import (
	"strings"
	"testing"
)

func TestAppsHaveASectionThatStatesTheirPolicy(t *testing.T) {
	page, err := Page(parse(t, `"tools":[
		{"name":"show","inputSchema":{"type":"object"},"_meta":{"a":1,"ui":{"resourceUri":"ui://s/v","visibility":["model"]}}},
		{"name":"pan","inputSchema":{"type":"object"},"_meta":{"ui":{"visibility":["app"]}}}],
		"resources":[{"uri":"ui://s/v","name":"v","mimeType":"text/html;profile=mcp-app","_meta":{"ui":{
			"csp":{"connectDomains":["https://a.example","wss://*.example"]},"permissions":{"camera":{}},"prefersBorder":false}}}],
		"unlisted":{"resources":{"ui://s/v":{"toolset":"maps","scopes":["read"]}}}`))
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{
		`App: 'ui://s/v'. Views cannot call it. Metadata: '{"a":1}'.`,
		"For views alone.\n",
		"## Apps\n\n### 'ui://s/v'\n\nConnects to: 'https://a.example', 'wss://*.example'. Permissions: 'camera'. Asks for no border. Toolset: 'maps'. Scopes: 'read'.\n",
	} {
		if want = strings.ReplaceAll(want, "'", "`"); !strings.Contains(string(page), want) {
			t.Errorf("the page lacks\n%s\nin\n%s", want, page)
		}
	}
	if strings.Contains(string(page), "## Resources") {
		t.Errorf("the view is also among the resources:\n%s", page)
	}
}
