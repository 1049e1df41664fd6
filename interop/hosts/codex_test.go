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

	hidesViewTools: true,

	configure: func(modelURL, project string, servers []server) (setup settings) {
		setup.path = ".codex/config.toml"
		setup.content = fmt.Sprintf("model = \"scripted\"\nmodel_provider = \"mock\"\n"+
			"[model_providers.mock]\nname = \"mock\"\nbase_url = %s\nwire_api = \"responses\"\n"+
			"[projects.%s]\ntrust_level = \"trusted\"\n", encode(modelURL), encode(project))
		for _, s := range servers {
			for _, option := range []string{"required=true", "startup_timeout_sec=120", `default_tools_approval_mode="approve"`} {
				setup.args = append(setup.args, "-c", "mcp_servers."+s.name+"."+option)
			}
		}
		return setup
	},

	toolName: func(server, tool string) string { return "mcp__" + server + "." + tool },

	read: func(body mcpjson.Raw) request {
		r := request{tools: map[string]tool{}}
		for namespace := range body.Get("tools").Elements() {
			for function := range namespace.Get("tools").Elements() {
				name := text(namespace.Get("name")) + "." + text(function.Get("name"))
				r.tools[name] = tool{description: text(function.Get("description")), schema: function.Get("parameters")}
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
