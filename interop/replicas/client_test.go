package replicas

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// The tests speak the protocol by hand, to choose the replica for each message.

type object = map[string]any

var httpClient = &http.Client{Timeout: patience, Transport: &http.Transport{MaxIdleConnsPerHost: 16}}

// A message is an HTTP request that is not yet addressed.
type message struct {
	method string
	header http.Header
	body   object
}

// modern returns a request of 2026-07-28, from a client that can fill in forms.
func modern(method string, params object) message {
	return modernWith(object{"elicitation": object{}}, method, params)
}

// withTasks is modern for a client that also supports tasks.
func withTasks(method string, params object) message {
	return modernWith(object{"elicitation": object{}, "extensions": object{"io.modelcontextprotocol/tasks": object{}}}, method, params)
}

func modernWith(capabilities object, method string, params object) message {
	const revision = "2026-07-28"
	params["_meta"] = object{"io.modelcontextprotocol/protocolVersion": revision, "io.modelcontextprotocol/clientCapabilities": capabilities}
	m := session("").request(method, params)
	m.header = http.Header{"Mcp-Protocol-Version": {revision}, "Mcp-Method": {method}}
	if name, ok := cmp.Or(params["name"], params["uri"], params["taskId"]).(string); ok {
		m.header.Set("Mcp-Name", name)
	}
	return m
}

// A session is the id of a handshake-era session, or empty where none is sent.
type session string

// requestID is that of every request, as no test has two under way in a session.
const requestID = 7

func (s session) request(method string, params object) message {
	return s.post(object{"id": requestID, "method": method, "params": params})
}

func (s session) post(body object) message {
	body["jsonrpc"] = "2.0"
	m := s.bare(http.MethodPost)
	m.body = body
	return m
}

func (s session) bare(method string) message {
	m := message{method: method}
	if s != "" {
		m.header = http.Header{"Mcp-Session-Id": {string(s)}}
	}
	return m
}

func initialize() message {
	return session("").request("initialize", object{
		"protocolVersion": "2025-11-25", "capabilities": object{"elicitation": object{}}, "clientInfo": object{"name": "test", "version": "1"},
	})
}

func openSession(t *testing.T, url string) session {
	t.Helper()
	s := session(initialize().send(t, url).is(t, http.StatusOK).header.Get("Mcp-Session-Id"))
	s.post(object{"method": "notifications/initialized"}).send(t, url).is(t, http.StatusAccepted)
	return s
}

func tool(name string, arguments object) object { return object{"name": name, "arguments": arguments} }

// A response yields its JSON body, or the data of its events.
type response struct {
	status int
	header http.Header
	body   *bufio.Reader
	close  func() error
}

func (m message) try(ctx context.Context, url string) (*response, error) {
	var body bytes.Buffer
	if m.body != nil {
		if err := json.NewEncoder(&body).Encode(m.body); err != nil {
			return nil, err
		}
	}
	req, err := http.NewRequestWithContext(ctx, m.method, url, &body)
	if err != nil {
		return nil, err
	}
	req.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}}
	maps.Copy(req.Header, m.header)
	resp, err := httpClient.Do(req) //nolint:bodyclose // the caller closes it through response.close
	if err != nil {
		return nil, err
	}
	return &response{resp.StatusCode, resp.Header, bufio.NewReader(resp.Body), resp.Body.Close}, nil
}

// A reply is a whole response. Its status is 0 if the connection failed.
type reply struct {
	status int
	body   mcpjson.Raw
}

// exchange is for messages that may fail, and for other goroutines.
func (m message) exchange(ctx context.Context, url string) reply {
	r, err := m.try(ctx, url)
	if err != nil {
		return reply{body: mcpjson.Raw(err.Error())}
	}
	defer r.close() //nolint:errcheck // it has been read
	body, err := r.read()
	if err != nil {
		return reply{body: mcpjson.Raw(err.Error())}
	}
	return reply{r.status, mcpjson.Raw(body)}
}

func (m message) send(t *testing.T, url string) *response {
	t.Helper()
	r, err := m.try(t.Context(), url)
	check(t, err)
	t.Cleanup(func() { _ = r.close() })
	return r
}

func (r *response) is(t *testing.T, status int) *response {
	t.Helper()
	if r.status != status {
		text, _ := r.read()
		t.Fatalf("got status %d, want %d: %s", r.status, status, text)
	}
	return r
}

func (r *response) read() (string, error) {
	if !strings.HasPrefix(r.header.Get("Content-Type"), "text/event-stream") {
		body, err := io.ReadAll(r.body)
		return string(body), err
	}
	for {
		line, err := r.body.ReadString('\n')
		if data, ok := strings.CutPrefix(line, "data: "); ok || err != nil {
			return strings.TrimSpace(data), err
		}
	}
}

// next returns the next message, which must contain some text.
func (r *response) next(t *testing.T, want string) mcpjson.Raw {
	t.Helper()
	got, err := r.read()
	if err != nil || !strings.Contains(got, want) {
		t.Fatalf("got status %d, %.500s (error: %v); want a message with %s", r.status, got, err, want)
	}
	return mcpjson.Raw(got)
}

// ends requires that a stream end with no further message.
func (r *response) ends(t *testing.T) {
	t.Helper()
	if got, err := r.read(); err != io.EOF { //nolint:errorlint // a wrapped EOF is a broken stream
		t.Fatalf("got %s (error: %v), want the end of the stream", got, err)
	}
}

// A task is a task's id.
type task string

func startTask(t *testing.T, url, name string, arguments object) task {
	t.Helper()
	id, _ := withTasks("tools/call", tool(name, arguments)).send(t, url).next(t, "taskId").Get("result").Get("taskId").Text()
	return task(id)
}

func (id task) request(method string) message { return withTasks(method, object{"taskId": string(id)}) }

// await polls until the task is no longer working, when its state must contain some text.
func (id task) await(t *testing.T, url, want string) (state mcpjson.Raw) {
	t.Helper()
	eventually(t, "the task stops working", func() bool {
		r := id.request("tasks/get").send(t, url)
		if r.status == http.StatusServiceUnavailable {
			return false // as a client would, ask again
		}
		state = r.next(t, `"status"`).Get("result")
		return string(state.Get("status")) != `"working"`
	})
	if !strings.Contains(string(state), want) {
		t.Fatalf("the task is %s, want %s", state, want)
	}
	return state
}
