package process

import (
	"slices"
	"strconv"
	"strings"
	"sync"
)

// minSecret is the length below which a secret would match ordinary text so often
// that hiding it would garble the text, and give the secret away.
const minSecret = 4

var secrets struct {
	mu   sync.RWMutex
	list []string // longest first, as one may contain another
}

// AddSecret makes Redact hide a value, as it is and as %q writes it.
func AddSecret(value string) {
	if len(value) < minSecret {
		return
	}
	quoted := strconv.Quote(value)
	secrets.mu.Lock()
	defer secrets.mu.Unlock()
	secrets.list = append(secrets.list, value, quoted[1:len(quoted)-1])
	slices.SortFunc(secrets.list, func(a, b string) int { return len(b) - len(a) })
	secrets.list = slices.Compact(secrets.list)
}

// Redact replaces every secret in a text.
func Redact(text string) string {
	secrets.mu.RLock()
	defer secrets.mu.RUnlock()
	for _, secret := range secrets.list {
		text = strings.ReplaceAll(text, secret, "[secret]")
	}
	return text
}
