package replicas

import (
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const (
	watched = "test://watched-resource"
	askName = "test_input_required_result_elicitation"
)

func accept(content object) object { return object{"action": "accept", "content": content} }

func listen(t *testing.T, url string) *response {
	t.Helper()
	stream := modern("subscriptions/listen", object{"notifications": object{"toolsListChanged": true, "resourceSubscriptions": []string{watched}}}).send(t, url)
	stream.next(t, "acknowledged")
	return stream
}

func announce(t *testing.T, url, name string) {
	t.Helper()
	modern("tools/call", tool(name, nil)).send(t, url).next(t, "Announced.")
}

// In each crossing something begins on replica a and goes on through replica b.
var crossings = map[string]func(t *testing.T, a, b string){
	"session":               sessionCrosses,
	"answer in a session":   answerCrosses,
	"sealed answers":        sealedAnswersCross,
	"cancellation":          cancellationCrosses,
	"change notifications":  changesCross,
	"session subscriptions": subscriptionsCross,
	"HTTP+SSE posts":        postsCross,
	"task":                  taskCrosses,
	"task cancellation":     taskCancellationCrosses,
}

func TestStateCrossesReplicas(t *testing.T) {
	c := startCluster(t)
	for name, test := range crossings {
		t.Run(name, func(t *testing.T) { test(t, c.a.URL, c.b.URL) })
	}
}

func sessionCrosses(t *testing.T, a, b string) {
	s := openSession(t, a)
	logOnce := s.request("tools/call", tool("test_logging_tool", nil))
	for level, first := range map[string]string{"debug": "notifications/message", "error": "Logged one message."} {
		s.request("logging/setLevel", object{"level": level}).send(t, a).next(t, `"result"`)
		logOnce.send(t, b).next(t, first)
	}
	stream := s.bare(http.MethodGet).send(t, a).is(t, http.StatusOK)
	s.bare(http.MethodDelete).send(t, b).is(t, http.StatusNoContent)
	stream.ends(t)
	logOnce.send(t, a).is(t, http.StatusNotFound)
}

func answerCrosses(t *testing.T, a, b string) {
	s := openSession(t, b)
	call := s.request("tools/call", tool(askName, nil)).send(t, a)
	ask := call.next(t, "elicitation/create")
	s.post(object{"id": ask.Get("id"), "result": accept(object{"name": "世界"})}).send(t, b).is(t, http.StatusAccepted)
	call.next(t, "Hello, 世界!")
}

func sealedAnswersCross(t *testing.T, a, b string) {
	params := tool("test_input_required_result_multi_round", nil)
	round := func(url, want string) {
		t.Helper()
		params["requestState"] = modern("tools/call", params).send(t, url).next(t, want).Get("result").Get("requestState")
	}
	round(a, "step1")
	params["inputResponses"] = object{"step1": accept(object{"name": "Everyone"})}
	round(b, "step2")
	params["inputResponses"] = object{"step2": accept(object{"color": "green"})}
	round(a, "Everyone likes green.")
}

func cancellationCrosses(t *testing.T, a, b string) {
	s := openSession(t, a)
	call := s.request("tools/call", tool(askName, nil)).send(t, a)
	call.next(t, "elicitation/create")
	s.post(object{"method": "notifications/cancelled", "params": object{"requestId": requestID}}).send(t, b).is(t, http.StatusAccepted)
	call.next(t, "notifications/cancelled") // the server withdraws its ask
	call.ends(t)
}

func changesCross(t *testing.T, a, b string) {
	streams := []*response{listen(t, a), listen(t, b)}
	// Were any change sent twice, the next read would get the copy.
	for range 3 {
		for name, want := range map[string]string{"test_trigger_tool_change": "tools/list_changed", "touch_watched_resource": watched} {
			announce(t, b, name)
			for _, stream := range streams {
				stream.next(t, want)
			}
		}
	}
}

func subscriptionsCross(t *testing.T, a, b string) {
	s := openSession(t, a)
	stream := s.bare(http.MethodGet).send(t, a).is(t, http.StatusOK)
	s.request("resources/subscribe", object{"uri": watched}).send(t, b).next(t, `"result"`)
	announce(t, b, "touch_watched_resource")
	stream.next(t, watched)

	// A new stream takes over, and inherits the subscription. It has no list to
	// announce, even if b is another release, as the client has read them there.
	for _, method := range []string{"tools/list", "resources/list", "prompts/list"} {
		s.request(method, object{}).send(t, b).next(t, `"result"`)
	}
	successor := s.bare(http.MethodGet).send(t, b).is(t, http.StatusOK)
	stream.ends(t)
	announce(t, a, "touch_watched_resource")
	successor.next(t, watched)

	s.request("resources/unsubscribe", object{"uri": watched}).send(t, a).next(t, `"result"`)
	announce(t, a, "touch_watched_resource")
	announce(t, a, "test_trigger_prompt_change")
	successor.next(t, "prompts/list_changed")
}

func sseURL(url string) string { return strings.TrimSuffix(url, "/mcp") + "/sse" }

// openSSE returns an HTTP+SSE stream, and the query to post with.
func openSSE(t *testing.T, url string) (*response, string) {
	t.Helper()
	stream := session("").bare(http.MethodGet).send(t, sseURL(url))
	return stream, string(stream.next(t, "?sessionId="))
}

func postsCross(t *testing.T, a, b string) {
	stream, query := openSSE(t, a)
	post := func(m message) {
		t.Helper()
		m.send(t, sseURL(b)+query).is(t, http.StatusAccepted)
	}
	post(initialize())
	stream.next(t, "serverInfo")
	post(session("").request("tools/call", tool(askName, nil)))
	ask := stream.next(t, "elicitation/create")
	post(session("").post(object{"id": ask.Get("id"), "result": accept(object{"name": "stream"})}))
	stream.next(t, "Hello, stream!")
}

func taskCrosses(t *testing.T, a, b string) {
	id := startTask(t, a, "confirm_delete", object{"filename": "draft.txt"})
	id.await(t, b, "Delete draft.txt?")
	withTasks("tasks/update", object{"taskId": string(id), "inputResponses": object{"delete": accept(object{})}}).send(t, b).next(t, `"result"`)
	id.await(t, b, "The user agreed to delete draft.txt.")
}

func taskCancellationCrosses(t *testing.T, a, b string) {
	id := startTask(t, a, "slow_compute", object{"seconds": 3600})
	id.request("tasks/cancel").send(t, b).next(t, `"result"`)
	id.await(t, a, `"status":"cancelled"`)
}

// commandCounts matches the counts of INFO commandstats.
var commandCounts = regexp.MustCompile(`cmdstat_([^:]+):calls=\d+`)

func TestPlainRequestsNeverTouchRedis(t *testing.T) {
	c := startCluster(t)
	commands := func() (counts []string) {
		for _, m := range commandCounts.FindAllStringSubmatch(c.redis.ask(t, "INFO commandstats"), -1) {
			if !slices.Contains([]string{"info", "quit", "ping"}, m[1]) { // ours, and the subscriptions' heartbeat
				counts = append(counts, m[0])
			}
		}
		slices.Sort(counts)
		return counts
	}

	before := commands()
	for range 10 {
		plainRequests(t, c.url)
	}
	if after := commands(); !slices.Equal(before, after) {
		t.Errorf("Redis's counts went from %v to %v", before, after)
	}
	c.requireBothServed(t)
	if openSession(t, c.url); slices.Equal(before, commands()) {
		t.Error("the counts miss even a new session")
	}
}

func plainRequests(t *testing.T, url string) {
	t.Helper()
	modern("server/discover", object{}).send(t, url).next(t, "capabilities")
	modern("tools/list", object{}).send(t, url).next(t, "slow_compute")
	modern("resources/read", object{"uri": watched}).send(t, url).next(t, "Subscribe to hear")
	modern("prompts/get", object{"name": "test_simple_prompt"}).send(t, url).next(t, "messages")
	withTasks("tools/call", tool("greet", object{"name": "world"})).send(t, url).next(t, "Hello, world!")
	sealedAnswersCross(t, url, url)
}
