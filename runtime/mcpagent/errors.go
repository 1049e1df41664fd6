package mcpagent

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"

	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// An APIError is the endpoint's refusal of a request, after any retries.
type APIError struct {
	// StatusCode is zero for an error in the middle of a reply.
	StatusCode int
	// Code is the endpoint's name for the error, such as "invalid_api_key".
	Code string
	// Message is its explanation, cut at 500 bytes.
	Message string
}

// Error gives the status and the endpoint's explanation.
func (e *APIError) Error() string {
	if e.StatusCode == 0 {
		return "the model endpoint failed during its reply: " + e.Message
	}
	status := fmt.Sprintf("the model endpoint answered %d %s", e.StatusCode, http.StatusText(e.StatusCode))
	return strings.TrimSuffix(status+": "+e.Message, ": ")
}

// refused reports whether sending the same messages again would fail again.
func refused(err error) bool {
	e, ok := errors.AsType[*APIError](err)
	return ok && (e.StatusCode == http.StatusBadRequest || e.StatusCode == http.StatusUnprocessableEntity || overflowed(e))
}

// overflowWords are those of OpenAI and its imitators, Anthropic, Bedrock, Gemini,
// xAI, Moonshot and Alibaba. Few of them give the error a code.
var overflowWords = regexp.MustCompile(`(?i)context[ _](length|window|size|limit)|(prompt|input) is too long|` +
	`input token count.* exceeds|maximum prompt length|model token limit|range of input length|reduce the length of the messages`)

// overflowed reports whether the messages were too long for the model.
func overflowed(err error) bool {
	e, ok := errors.AsType[*APIError](err)
	if !ok {
		return false
	}
	switch e.StatusCode {
	case http.StatusRequestEntityTooLarge:
		return true
	case 0, http.StatusBadRequest, http.StatusUnprocessableEntity:
		return overflowWords.MatchString(e.Code + " " + e.Message)
	}
	return false
}

// failureIn reads the value of an "error" member: an object, or only a message.
// It returns nil if there is none.
func failureIn(value mcpjson.Raw) error {
	if absent(value) {
		return nil
	}
	alone, _ := value.Text()
	return &APIError{Code: textAt(value, "code"), Message: cmp.Or(alone, textAt(value, "message"), string(value))}
}

func absent(value mcpjson.Raw) bool { return len(value) == 0 || value.Kind() == mcpjson.Null }

// textAt returns an object's member if it is a string, and otherwise "".
func textAt(value mcpjson.Raw, name string) string {
	text, _ := value.Get(name).Text()
	return text
}
