package mcpoauth

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/mcpgen/mcpgen/runtime/internal/wire"
)

// A refusal is an issuer's answer of no. Nothing else of the response is kept,
// since it may repeat what it was sent.
type refusal struct {
	status            int // zero if it came through the browser
	code, description string
}

// refusalIn reads the OAuth error in a response's body, if there is one.
func refusalIn(status int, body []byte, secrets ...string) *refusal {
	var e struct {
		Code        string `json:"error"`
		Description string `json:"error_description"`
	}
	_ = json.Unmarshal(body, &e)
	return &refusal{status, redact(e.Code, secrets...), redact(e.Description, secrets...)}
}

func (e *refusal) Error() string {
	switch {
	case e.code == "":
		return fmt.Sprintf("the issuer answered HTTP %d, with no OAuth result", e.status)
	case e.description == "":
		return "the issuer answered " + wire.Quote(e.code)
	}
	return "the issuer answered " + wire.Quote(e.code) + ": " + wire.Quote(e.description)
}

// redact hides secrets in a text from elsewhere.
func redact(text string, secrets ...string) string {
	for _, secret := range secrets {
		if secret != "" {
			text = strings.ReplaceAll(text, secret, "[hidden]")
		}
	}
	return text
}
