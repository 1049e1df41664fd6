package mcpagent

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"github.com/sashabaranov/go-openai"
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
	return ok && (e.StatusCode == http.StatusBadRequest || e.StatusCode == http.StatusRequestEntityTooLarge ||
		e.StatusCode == http.StatusUnprocessableEntity)
}

var overflowWords = regexp.MustCompile(`(?i)context[ _](length|window|size)|prompt is too long`)

// overflowed reports whether the messages were too long for the model.
func overflowed(err error) bool {
	e, ok := errors.AsType[*APIError](err)
	return ok && refused(e) && (e.StatusCode == http.StatusRequestEntityTooLarge || overflowWords.MatchString(e.Code+" "+e.Message))
}

// An api is a client of an endpoint.
type api struct {
	*openai.Client
	transport *transport
	model     string
	key       secret
}

func newAPI(e Endpoint, warn func(error)) *api {
	t := &transport{Endpoint: e, warn: warn}
	config := openai.DefaultConfig(e.APIKey)
	config.BaseURL, config.HTTPClient = e.BaseURL, t
	return &api{openai.NewClientWithConfig(config), t, e.Model, newSecret(e.APIKey)}
}

// explain turns an error of the library into one that has none of its types.
func (c *api) explain(err error) error {
	brief := func(text string) string { return clip(strings.Join(strings.Fields(c.key.hide(text)), " "), 500) }
	if e, ok := errors.AsType[*openai.RequestError](err); ok {
		return &APIError{StatusCode: e.HTTPStatusCode, Message: brief(string(e.Body))}
	}
	if e, ok := errors.AsType[*openai.APIError](err); ok {
		code, _ := e.Code.(string)
		return &APIError{StatusCode: e.HTTPStatusCode, Code: brief(code), Message: brief(e.Message)}
	}
	if e, ok := errors.AsType[*url.Error](err); ok {
		return fmt.Errorf("cannot reach the model endpoint: %w", e.Err)
	}
	return fmt.Errorf("the model endpoint: %w", err)
}
