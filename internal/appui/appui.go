// Package appui holds the rules of the MCP Apps extension that the generator and
// the runtime share: its names, a view's URI, the form of an origin, and whom a
// tool is for.
package appui

import (
	"fmt"
	"strings"

	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

const (
	// Extension is the extension's key in both sides' capabilities.
	Extension = "io.modelcontextprotocol/ui"
	// MIMEType is the media type of a view.
	MIMEType = "text/html;profile=mcp-app"
	// Settings is what either side declares under that key.
	Settings = `{"mimeTypes":["` + MIMEType + `"]}`
)

// Permissions lists what a view can ask the host for.
var Permissions = []string{"camera", "microphone", "geolocation", "clipboardWrite"}

// URI returns the address of a server's view. A server's name is free text, so
// the ASCII that a URI's host cannot hold becomes hyphens, and the rest is escaped.
func URI(server, view string) string {
	if server == "" {
		server = "server"
	}
	var b strings.Builder
	for _, c := range []byte(server) {
		switch {
		case c >= 0x80:
			fmt.Fprintf(&b, "%%%02X", c)
		case isAlphanumeric(rune(c)) || c == '.' || c == '_':
			b.WriteByte(c)
		default:
			b.WriteByte('-')
		}
	}
	return "ui://" + b.String() + "/" + view
}

// ForModel reports whether a tool with this _meta may be offered to a model.
func ForModel(meta mcpjson.Raw) bool {
	visibility := meta.Get("ui").Get("visibility")
	for audience := range visibility.Elements() {
		if name, _ := audience.Text(); name == "model" {
			return true
		}
	}
	return len(visibility) == 0 || visibility.Kind() == mcpjson.Null
}

func isAlphanumeric(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
}
