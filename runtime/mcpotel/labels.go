package mcpotel

import (
	"slices"
	"sync"
)

const (
	// maxValues bounds the values of one label, even if a peer accepts any name.
	maxValues = 1000
	// maxValueBytes is the longest legal name of a tool.
	maxValueBytes = 128
	// other stands for the values that are left out.
	other = "_OTHER"
)

// labels hold the values that peers have a say in.
type labels struct{ methods, tools, prompts, codes vocabulary }

// A vocabulary is the values that one label may take. Each makes series that last
// as long as the process, so it admits only values that have proved real.
type vocabulary struct {
	mu     sync.RWMutex
	values map[string]bool
}

// admit reports whether a value is in the vocabulary, adding it if it is proven.
func (v *vocabulary) admit(value string, proven bool) bool {
	v.mu.RLock()
	known := v.values[value]
	v.mu.RUnlock()
	if known || !proven || value == "" || len(value) > maxValueBytes {
		return known
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.values == nil {
		v.values = map[string]bool{}
	}
	if len(v.values) < maxValues {
		v.values[value] = true
	}
	return v.values[value]
}

const (
	callTool  = "tools/call"
	getPrompt = "prompts/get"
)

var (
	resourceMethods = []string{"resources/read", "resources/subscribe", "resources/unsubscribe"}
	otherMethods    = []string{
		callTool, getPrompt, "completion/complete", "initialize", "logging/setLevel", "ping", "prompts/list", "resources/list",
		"resources/templates/list", "server/discover", "subscriptions/listen", "tasks/cancel", "tasks/get", "tasks/update", "tools/list",
	}
)

func isStandard(method string) bool {
	return slices.Contains(otherMethods, method) || slices.Contains(resourceMethods, method)
}

func (l *labels) method(name string, proven bool) string {
	if isStandard(name) || l.methods.admit(name, proven) {
		return name
	}
	return other
}
