package hosts

import (
	"fmt"
	"strings"

	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// codex talks to its model in OpenAI's Responses API.
var codex = host{
	name:   "codex",
	script: "@openai/codex/bin/codex.js",
	args:   []string{"exec", "--skip-git-repo-check"},

	configure: func(modelURL string, servers []server) (string, string, []string) {
		var b strings.Builder
		fmt.Fprintf(&b, "model = \"scripted\"\nmodel_provider = \"mock\"\n"+
			"[model_providers.mock]\nname = \"mock\"\nbase_url = %s\nwire_api = \"responses\"\n", encode(modelURL))
		for _, s := range servers {
			fmt.Fprintf(&b, "[mcp_servers.%s]\nrequired = true\nstartup_timeout_sec = 120\ndefault_tools_approval_mode = \"approve\"\n", s.name)
			if s.url != "" {
				fmt.Fprintf(&b, "url = %s\n", encode(s.url))
			} else {
				fmt.Fprintf(&b, "command = %s\nargs = %s\n", encode(s.command[0]), encode(s.command[1:]))
			}
		}
		return ".codex/config.toml", b.String(), nil
	},

	toolName: func(server, tool string) string { return "mcp__" + server + "." + tool },

	read: func(body mcpjson.Raw) request {
		r := request{tools: map[string]tool{}}
		for namespace := range body.Get("tools").Elements() {
			for function := range namespace.Get("tools").Elements() {
				name := text(namespace.Get("name")) + "." + text(function.Get("name"))
				r.tools[name] = tool{text(function.Get("description")), function.Get("parameters")}
			}
		}
		for item := range body.Get("input").Elements() {
			if text(item.Get("type")) != "function_call_output" {
				continue
			}
			got := result{text: text(item.Get("output"))}
			for part := range item.Get("output").Elements() {
				got.text += text(part.Get("text"))
				if data, ok := strings.CutPrefix(text(part.Get("image_url")), "data:"); ok {
					mediaType, _, _ := strings.Cut(data, ";")
					got.images = append(got.images, mediaType)
				}
			}
			r.results = append(r.results, got)
		}
		return r
	},

	reply: func(n int, c *call) []string {
		item := `{"type":"message","role":"assistant","content":[{"type":"output_text","text":"Done."}]}`
		if c != nil {
			item = fmt.Sprintf(`{"type":"function_call","call_id":"call_%d","namespace":%s,"name":%s,"arguments":%s}`,
				n, encode("mcp__"+c.server), encode(c.tool), encode(c.arguments))
		}
		return []string{
			fmt.Sprintf(`{"type":"response.created","response":{"id":"response_%d"}}`, n),
			`{"type":"response.output_item.done","item":` + item + `}`,
			fmt.Sprintf(`{"type":"response.completed","response":{"id":"response_%d"}}`, n),
		}
	},
}
