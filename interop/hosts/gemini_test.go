package hosts

import (
	"fmt"

	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

func geminiToolName(server, tool string) string { return "mcp_" + server + "_" + tool }

// gemini talks to its model in the Gemini API's streamGenerateContent.
var gemini = host{
	name:   "gemini",
	script: "@google/gemini-cli/bundle/gemini.js",
	args:   []string{"-m", "gemini-2.5-flash", "-p"},

	configure: func(modelURL, _ string, _ []server) settings {
		return settings{
			path: ".gemini/settings.json",
			content: `{"security":{"auth":{"selectedType":"gemini-api-key"},"folderTrust":{"enabled":false}},` +
				`"privacy":{"usageStatisticsEnabled":false}}`,
			args: []string{"--approval-mode", "yolo"},
			env:  []string{"GOOGLE_GEMINI_BASE_URL=" + modelURL, "GEMINI_API_KEY=none", "GEMINI_CLI_NO_RELAUNCH=true"},
		}
	},

	toolName: geminiToolName,

	read: func(body mcpjson.Raw) request {
		r := request{tools: map[string]tool{}}
		for group := range body.Get("tools").Elements() {
			for function := range group.Get("functionDeclarations").Elements() {
				r.tools[text(function.Get("name"))] = tool{description: text(function.Get("description")), schema: function.Get("parametersJsonSchema")}
			}
		}
		for content := range body.Get("contents").Elements() {
			for part := range content.Get("parts").Elements() {
				if response := part.Get("functionResponse").Get("response"); response != nil {
					r.results = append(r.results, result{text: text(response.Get("output")) + text(response.Get("error"))})
				} else if data := part.Get("inlineData"); data != nil && len(r.results) > 0 {
					last := &r.results[len(r.results)-1]
					last.images = append(last.images, text(data.Get("mimeType")))
				}
			}
		}
		return r
	},

	reply: func(_ int, c *call) []string {
		part := `{"text":"Done."}`
		if c != nil {
			part = fmt.Sprintf(`{"functionCall":{"name":%s,"args":%s}}`, encode(geminiToolName(c.server, c.tool)), c.arguments)
		}
		return []string{`{"candidates":[{"content":{"role":"model","parts":[` + part + `]},"finishReason":"STOP"}]}`}
	},
}
