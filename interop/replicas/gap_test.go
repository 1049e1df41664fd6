package replicas

import (
	"io"
	"net/http"
	"strings"
	"testing"
)

// deafen runs f while the replicas can use Redis but hear nothing from it, as
// in the moment after a restart, before they have subscribed again.
func (c *cluster) deafen(t *testing.T, f func()) {
	t.Helper()
	c.redis.ask(t, "ACL SETUSER default -subscribe\r\nCLIENT KILL TYPE pubsub")
	f()
	c.redis.ask(t, "ACL SETUSER default +subscribe")
	c.awaitSubscribers(t)
}

func TestStreamCatchesUpWithItsSessionAfterAGap(t *testing.T) {
	c := startCluster(t)
	subscribed, ended := openSession(t, c.a.URL), openSession(t, c.a.URL)
	stream := subscribed.bare(http.MethodGet).send(t, c.a.URL).is(t, http.StatusOK)
	orphan := ended.bare(http.MethodGet).send(t, c.a.URL).is(t, http.StatusOK)
	c.deafen(t, func() {
		subscribed.request("resources/subscribe", object{"uri": watched}).send(t, c.b.URL).next(t, `"result"`)
		announce(t, c.b.URL, "touch_watched_resource")
		ended.bare(http.MethodDelete).send(t, c.b.URL).is(t, http.StatusNoContent)
	})

	for got := ""; !strings.Contains(got, watched); {
		got = string(stream.next(t, "notifications/"))
	}
	orphan.drains(t)
}

func TestAnswerThatNoReplicaHearsIsRefused(t *testing.T) {
	c := startCluster(t)
	s := openSession(t, c.a.URL)
	call := s.request("tools/call", tool(askName, nil)).send(t, c.a.URL)
	answer := s.post(object{"id": call.next(t, "elicitation/create").Get("id"), "result": accept(object{"name": "again"})})
	c.deafen(t, func() { requireUnavailable(t, c, c.b.URL, answer) })
	answer.send(t, c.b.URL).is(t, http.StatusAccepted)
	call.next(t, "Hello, again!")
}

func TestCancellationSentDuringAGapArrives(t *testing.T) {
	c := startCluster(t)
	cancel := object{"method": "notifications/cancelled", "params": object{"requestId": requestID}}
	asking := func() (session, *response) {
		s := openSession(t, c.a.URL)
		call := s.request("tools/call", tool(askName, nil)).send(t, c.a.URL)
		call.next(t, "elicitation/create")
		return s, call
	}
	cancelled, cancelledCall := asking()
	ended, endedCall := asking()
	spared := openSession(t, c.a.URL)
	spared.post(cancel).send(t, c.b.URL).is(t, http.StatusAccepted) // of an earlier request with the same id
	sparedCall := spared.request("tools/call", tool(askName, nil)).send(t, c.a.URL)
	ask := sparedCall.next(t, "elicitation/create")

	c.deafen(t, func() {
		cancelled.post(cancel).send(t, c.b.URL).is(t, http.StatusAccepted)
		ended.bare(http.MethodDelete).send(t, c.b.URL).is(t, http.StatusNoContent)
	})
	cancelledCall.next(t, "notifications/cancelled") // the server withdraws its ask
	endedCall.next(t, "notifications/cancelled")
	spared.post(object{"id": ask.Get("id"), "result": accept(object{"name": "spared"})}).send(t, c.b.URL).is(t, http.StatusAccepted)
	sparedCall.next(t, "Hello, spared!")
}

func TestCancellationPostedToAStreamDuringAGapArrives(t *testing.T) {
	c := startCluster(t)
	stream, query := openSSE(t, c.a.URL)
	initialize().send(t, sseURL(c.a.URL)+query).is(t, http.StatusAccepted)
	stream.next(t, "serverInfo")
	session("").request("tools/call", tool(askName, nil)).send(t, sseURL(c.a.URL)+query).is(t, http.StatusAccepted)
	stream.next(t, "elicitation/create")

	posted := make(chan int, 1)
	c.deafen(t, func() {
		c.redis.ask(t, "CONFIG RESETSTAT")
		go func() {
			cancel := session("").post(object{"method": "notifications/cancelled", "params": object{"requestId": requestID}})
			posted <- cancel.exchange(t.Context(), sseURL(c.b.URL)+query).status
		}()
		eventually(t, "the post has been published", func() bool { return strings.Contains(c.redis.ask(t, "INFO commandstats"), "cmdstat_publish") })
	})
	if status := <-posted; status != http.StatusAccepted {
		t.Fatalf("the post got status %d", status)
	}
	for got := ""; !strings.Contains(got, "notifications/cancelled"); { // the gap announces changes too
		got = string(stream.next(t, "notifications/"))
	}
}

// drains requires that a stream end, whatever it still sends.
func (r *response) drains(t *testing.T) {
	t.Helper()
	_, err := r.body.WriteTo(io.Discard)
	check(t, err)
}
