package mcpagent

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"strings"
	"time"
	"unicode"
)

// ErrNoEndpoint is the error for an [Endpoint] with neither a URL nor a key.
var ErrNoEndpoint = errors.New("no model endpoint: set OPENAI_BASE_URL, OPENAI_API_KEY or both")

// An API is one of OpenAI's two ways to ask a model.
type API string

// The APIs.
const (
	// ChatCompletions is /chat/completions, which nearly every provider has.
	ChatCompletions API = "chat"
	// Responses is /responses, which OpenAI's current models need to use tools
	// while they reason. The provider is asked to store nothing.
	Responses API = "responses"
)

const openAIURL = "https://api.openai.com/v1"

// needsResponses matches OpenAI's models that cannot call tools over chat
// completions at their default reasoning effort.
var needsResponses = regexp.MustCompile(`^gpt-[6-9]`)

// An Endpoint is a model behind an OpenAI-compatible API.
type Endpoint struct {
	// BaseURL is what precedes /chat/completions or /responses, such as
	// http://localhost:11434/v1. Any query goes with every request. Default, if
	// there is a key: OpenAI's.
	BaseURL string
	// APIKey is sent as a bearer token. A local server may need none.
	APIKey string
	// Model is required.
	Model string
	// API is the one to speak. Default: [Responses] for GPT-6 and later at OpenAI,
	// for a BaseURL that ends in /responses, and once the endpoint refuses a request
	// by pointing there; otherwise [ChatCompletions].
	API API

	// ReasoningEffort is how long the model thinks, in the provider's words, such as
	// "none", "low" or "high". Default: the model's own.
	ReasoningEffort string
	// Temperature is usually from 0 to 2. Many models take none while they reason.
	// Default: the model's own.
	Temperature *float64
	// MaxOutputTokens limits each reply, with its reasoning. Default: the model's own.
	MaxOutputTokens int

	// HTTPClient makes the requests. Default: [http.DefaultClient].
	HTTPClient *http.Client
	// MaxRetries is how often a request is repeated after status 429 or 5xx.
	// Retry-After is honoured up to a minute, and a longer wait is an error.
	// Default: 3. Negative means never.
	MaxRetries int
	// IdleTimeout is how long the endpoint may stay silent. Default: 5 min.
	IdleTimeout time.Duration
}

// EndpointFromEnv returns the endpoint that OPENAI_BASE_URL, OPENAI_API_KEY
// and OPENAI_MODEL describe.
func EndpointFromEnv() Endpoint {
	return Endpoint{BaseURL: os.Getenv("OPENAI_BASE_URL"), APIKey: os.Getenv("OPENAI_API_KEY"), Model: os.Getenv("OPENAI_MODEL")}
}

// Check returns the error that [New] would for this endpoint, so that a program
// can find it before it starts any server. It connects to nothing.
func (e Endpoint) Check() error {
	_, err := e.withDefaults()
	return err
}

func (e Endpoint) withDefaults() (Endpoint, error) {
	// A value read from a file often ends in CR.
	e.BaseURL, e.APIKey, e.Model = strings.TrimSpace(e.BaseURL), strings.TrimSpace(e.APIKey), strings.TrimSpace(e.Model)
	if e.BaseURL == "" && e.APIKey == "" {
		return e, ErrNoEndpoint
	}
	base, query, _ := strings.Cut(cmp.Or(e.BaseURL, openAIURL), "?")
	base, endsInResponses := strings.CutSuffix(strings.TrimSuffix(strings.TrimRight(base, "/"), "/chat/completions"), "/responses")
	if endsInResponses || base == openAIURL && needsResponses.MatchString(e.Model) {
		e.API = cmp.Or(e.API, Responses)
	}
	e.BaseURL = strings.TrimSuffix(base+"?"+query, "?")
	// The URL is not quoted, as it may hold a secret or be a misplaced key.
	switch u, err := url.Parse(e.BaseURL); {
	case err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" || strings.Contains(e.BaseURL, "#"):
		return e, errors.New("the model endpoint's URL must be like http://localhost:11434/v1, with no fragment")
	case strings.ContainsFunc(e.APIKey, unicode.IsControl):
		return e, errors.New("the API key has a line break or another control character in it")
	case e.Model == "":
		return e, errors.New("no model is named: set OPENAI_MODEL")
	case e.API != "" && e.API != ChatCompletions && e.API != Responses:
		return e, fmt.Errorf("the API must be %s or %s, not %q", ChatCompletions, Responses, e.API)
	case e.Temperature != nil && (!(*e.Temperature >= 0) || math.IsInf(*e.Temperature, 0)):
		return e, errors.New("the temperature must be a number of at least 0")
	case e.MaxOutputTokens < 0:
		return e, errors.New("MaxOutputTokens must not be negative")
	case e.IdleTimeout < 0:
		return e, errors.New("IdleTimeout must not be negative")
	}
	e.HTTPClient = cmp.Or(e.HTTPClient, http.DefaultClient)
	e.MaxRetries = cmp.Or(e.MaxRetries, 3)
	e.IdleTimeout = cmp.Or(e.IdleTimeout, 5*time.Minute)
	return e, nil
}
