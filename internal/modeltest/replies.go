package modeltest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
)

func encode(v any) string {
	data, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return string(data)
}

// Delta returns the event that carries a delta, given as JSON.
func Delta(delta string) string {
	return `{"object":"chat.completion.chunk","choices":[{"index":0,"delta":` + delta + `,"finish_reason":null}]}`
}

// Words returns the event that carries a piece of text.
func Words(text string) string { return Delta(`{"content":` + encode(text) + `}`) }

// Finish returns the event that gives a finish reason.
func Finish(reason string) string {
	return `{"choices":[{"index":0,"delta":{},"finish_reason":"` + reason + `"}]}`
}

// usage is the event with what each reply of Say and Call costs.
const usage = `{"choices":[],"usage":{"prompt_tokens":100,"completion_tokens":20,` +
	`"prompt_tokens_details":{"cached_tokens":30},"completion_tokens_details":{"reasoning_tokens":5}}}`

// Done is the last event of a stream.
const Done = "[DONE]"

// Events replies with exactly these events.
func Events(events ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		for _, event := range events {
			fmt.Fprintf(w, "data: %s\n\n", event)
			_ = http.NewResponseController(w).Flush()
		}
	}
}

// Say replies with text, a character at a time. Like Call and Hang, it suits either API.
func Say(text string) http.HandlerFunc {
	events := []string{Delta(`{"role":"assistant","content":null}`)}
	for _, r := range text {
		events = append(events, Words(string(r)))
	}
	return byAPI(append(events, Finish("stop"), usage, Done), sayResponse(text))
}

// Hang says some text, and then waits for the client to give up.
func Hang(text string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		byAPI([]string{Words(text)}, []string{TextDelta(text)})(w, r)
		<-r.Context().Done()
	}
}

var lastID atomic.Int64

// Call replies with calls, each given as a name, a space and the arguments.
// Their arguments are streamed in turn, a few characters at a time.
func Call(calls ...string) http.HandlerFunc {
	var events []string
	pending := make([][]rune, len(calls))
	for i, call := range calls {
		name, arguments, _ := strings.Cut(call, " ")
		pending[i] = []rune(arguments)
		const first = `{"tool_calls":[{"index":%d,"id":"call_%d","type":"function","function":{"name":%s,"arguments":""}}]}`
		events = append(events, Delta(fmt.Sprintf(first, i, lastID.Add(1), encode(name))))
	}
	for before := -1; len(events) > before; {
		before = len(events)
		for i, rest := range pending {
			if n := min(len(rest), 5); n > 0 {
				const next = `{"tool_calls":[{"index":%d,"function":{"arguments":%s}}]}`
				events, pending[i] = append(events, Delta(fmt.Sprintf(next, i, encode(string(rest[:n]))))), rest[n:]
			}
		}
	}
	return byAPI(append(events, Finish("tool_calls"), usage, Done), callResponse(calls))
}

// Fail replies with an error, and any headers as names and values in turn.
func Fail(status int, code, message string, header ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		for i := 0; i < len(header); i += 2 {
			w.Header().Set(header[i], header[i+1])
		}
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		fmt.Fprintf(w, `{"error":{"message":%s,"type":"invalid_request_error","param":null,"code":%s}}`, encode(message), encode(code))
	}
}
