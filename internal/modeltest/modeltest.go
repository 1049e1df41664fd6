// Package modeltest is a stand-in for OpenAI's chat completions, Responses and
// embeddings APIs, for tests. It plays back scripted replies, and refuses the
// requests that OpenAI refuses.
package modeltest

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
)

// Key is the one API key that a Model accepts.
const Key = "sk-stand-in-0123456789"

// A Request is a request for a reply, of either API.
type Request struct {
	Model           string
	Messages        []Message
	Tools           []Tool
	Stream          bool
	StreamOptions   json.RawMessage `json:"stream_options"`
	Temperature     *float64
	Effort          string `json:"reasoning_effort"`
	MaxOutputTokens *int   `json:"max_completion_tokens"`
	MaxTokens       *int   `json:"max_tokens"`

	// URL has the path and the query, and Body is what came.
	URL, Body string `json:"-"`
	// Reasoning has the ids of the reasoning items that came back.
	Reasoning []string `json:"-"`
}

// A Message is one of a request's messages.
type Message struct {
	Role       string
	Content    *string
	Images     [][]byte   `json:"-"`
	Reasoning  string     `json:"reasoning_content"`
	ToolCalls  []ToolCall `json:"tool_calls"`
	ToolCallID string     `json:"tool_call_id"`
}

// A ToolCall is a call in an assistant's message.
type ToolCall struct {
	ID, Type string
	Function struct{ Name, Arguments string }
	Extra    json.RawMessage `json:"extra_content"`
}

// A Tool is a function that a request offers.
type Tool struct {
	Type     string
	Function struct {
		Name, Description string
		Parameters        json.RawMessage
	}
}

// Texts returns the contents of the messages that have a role.
func (r Request) Texts(role string) (texts []string) {
	for _, m := range r.Messages {
		if m.Role == role && m.Content != nil {
			texts = append(texts, *m.Content)
		}
	}
	return texts
}

// A Model serves /v1/chat/completions, /v1/responses and /v1/embeddings. An invalid
// request, or one that the script has no reply for, fails the test. One that only
// the named model refuses does not, as a client cannot know every model.
type Model struct {
	// URL is the base URL, if Start made the model.
	URL string

	t        testing.TB
	mu       sync.Mutex
	script   []http.HandlerFunc
	requests []Request
	embedded []string
	topics   []string
}

// New returns a model that gives these replies in turn, and listens nowhere.
func New(t testing.TB, script ...http.HandlerFunc) *Model {
	m := &Model{t: t, script: script}
	t.Cleanup(func() {
		m.mu.Lock()
		defer m.mu.Unlock()
		if len(m.script) > 0 {
			t.Errorf("%d scripted replies were never asked for", len(m.script))
		}
	})
	return m
}

// Start is [New] on loopback.
func Start(t testing.TB, script ...http.HandlerFunc) *Model {
	m := New(t, script...)
	server := httptest.NewServer(m)
	t.Cleanup(server.Close)
	m.URL = server.URL + "/v1"
	return m
}

// SetTopics makes each topic, a list of words, one dimension of the embeddings.
// A text with no word of any topic is at right angles to all that have one.
func (m *Model) SetTopics(topics ...string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.topics = topics
}

// Requests returns the valid requests for replies so far.
func (m *Model) Requests() []Request {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.requests)
}

// Last returns the latest of them.
func (m *Model) Last() Request {
	requests := m.Requests()
	if len(requests) == 0 {
		m.t.Fatal("the model was never asked")
	}
	return requests[len(requests)-1]
}

// Embedded returns the texts embedded since it was last called.
func (m *Model) Embedded() (texts []string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	texts, m.embedded = m.embedded, nil
	return texts
}

// RoundTrip serves a request in memory, for tests with a fake clock.
func (m *Model) RoundTrip(r *http.Request) (*http.Response, error) {
	w := httptest.NewRecorder()
	m.ServeHTTP(w, r)
	if err := r.Context().Err(); err != nil {
		return nil, err
	}
	return w.Result(), nil
}

func (m *Model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if key := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "); key != Key {
		Fail(http.StatusUnauthorized, "invalid_api_key", "Incorrect API key provided: "+key)(w, r)
		return
	}
	var reply http.HandlerFunc
	body, err := io.ReadAll(r.Body)
	switch route := r.Method + " " + r.URL.Path; {
	case err != nil:
		return // the client has gone
	case route == "POST /v1/chat/completions":
		reply, err = m.reply(r, body, parseRequest)
	case route == "POST /v1/responses":
		reply, err = m.reply(r, body, parseResponsesRequest)
	case route == "POST /v1/embeddings":
		reply, err = m.embed(body)
	default:
		err = fmt.Errorf("there is no %s", route)
	}
	if err != nil {
		m.t.Errorf("the model API refused a request: %v\n%.2000s", err, body)
		reply = Fail(http.StatusBadRequest, "invalid_value", err.Error())
	}
	reply(w, r)
}

func (m *Model) reply(r *http.Request, body []byte, parse func([]byte) (Request, error)) (http.HandlerFunc, error) {
	req, err := parse(body)
	if err != nil {
		return nil, err
	}
	req.URL, req.Body = r.URL.RequestURI(), string(body)
	if reason := req.refusalByModel(); reason != "" {
		return Fail(http.StatusBadRequest, "unsupported_parameter", reason), nil
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if len(m.script) == 0 {
		return nil, fmt.Errorf("the script has no reply %d", len(m.requests)+1)
	}
	reply := m.script[0]
	m.script, m.requests = m.script[1:], append(m.requests, req)
	return reply, nil
}

func (m *Model) embed(body []byte) (http.HandlerFunc, error) {
	inputs, err := parseInputs(body)
	if err != nil {
		return nil, err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.embedded = append(m.embedded, inputs...)
	var data []map[string]any
	// The indexes give the order, not the array.
	for i, input := range slices.Backward(inputs) {
		vector := make([]int, len(m.topics)+1)
		for topic, words := range m.topics {
			for word := range strings.FieldsSeq(words) {
				vector[topic] += strings.Count(strings.ToLower(input), word)
			}
		}
		if slices.Max(vector) == 0 {
			vector[len(m.topics)] = 1
		}
		data = append(data, map[string]any{"object": "embedding", "index": i, "embedding": vector})
	}
	return func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, encode(map[string]any{"object": "list", "data": data}))
	}, nil
}
