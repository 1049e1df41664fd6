// Package hostkeys is the table of the keys that hosts add to a tool's
// arguments, and forward to a server that never declared them.
package hostkeys

// A Key is one such top-level argument.
type Key struct {
	Name string
	Host string
	// Beside is set if a model could mean something by Name. The key is then the
	// host's only if the same arguments have this other key.
	Beside string
}

// All lists the keys. A test holds docs/types.md to it.
var All = []Key{
	{"wait_for_previous", "Gemini CLI", ""},
	{"waitForPreviousTools", "Antigravity", ""},
	{"task_progress", "Cline", ""},
	{"random_string", "Cursor", ""},
	{"_placeholder", "opencode", ""},
	{"toolCallId", "n8n", ""},
	{"sessionId", "n8n", "toolCallId"},
	{"chatInput", "n8n", "toolCallId"},
	{"action", "n8n", "toolCallId"},
	{"tool", "n8n", "toolCallId"},
}

// Find returns the key of that name, or nil.
func Find(name string) *Key {
	for i := range All {
		if All[i].Name == name {
			return &All[i]
		}
	}
	return nil
}
