//go:build unix

package mcpmain_test

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/runtime/mcpclient"
)

const cleanedUp = "second closed\nfirst closed, context: context canceled\n"

func TestCleanUpsRunInReverseHoweverTheProgramEnds(t *testing.T) {
	for _, c := range []struct {
		status int
		words  []string
	}{
		{0, nil},
		{1, []string{"SETUP=fail"}},
		{2, []string{"SETUP=panic"}},
		{2, []string{"SETUP=panic later"}},
		{1, []string{"--tools", "confg"}},
		{1, []string{"--no-auth", "--http", "127.0.0.1:99999"}},
		{2, []string{"--no-auth", "--http", ":0", "--tls-key", "key.pem"}},
	} {
		if _, stderr := run(t, c.status, "config", append(c.words, database)...); strings.Count(stderr, cleanedUp) != 1 {
			t.Errorf("%v: got %s", c.words, stderr)
		}
	}
}

func TestCleanUpsFollowDrainingAfterSIGTERM(t *testing.T) {
	const want = "drained, context: <nil>\n"
	p := start(t, database)
	if _, err := io.WriteString(p.stdin, callOf("hang")); err != nil {
		t.Fatal(err)
	}
	p.expect("started")
	if got := p.terminate(0); got != want+cleanedUp {
		t.Errorf("on stdio, got %s", got)
	}

	p = start(t, database, "--no-auth", "--http", ":0")
	c, err := mcpclient.Dial(t.Context(), p.url()+"/mcp", nil)
	if err != nil {
		t.Fatal(err)
	}
	defer c.Close()
	go func() { _, _ = c.CallTool(t.Context(), "hang", nil, nil) }()
	p.expect("started")
	if got := p.terminate(0); !strings.Contains(got, want) || !strings.HasSuffix(got, cleanedUp) {
		t.Errorf("over HTTP, got %s", got)
	}
}

func TestSignalInterruptsTheSetUpEvenIfThatIgnoresIt(t *testing.T) {
	for _, setup := range []string{"SETUP=wait", "SETUP=stick"} {
		p := start(t, database, setup)
		p.expect("started")
		if got := p.terminate(1); got != "my-shop: stopped by a signal while starting\n"+cleanedUp {
			t.Errorf("%s: got %s", setup, got)
		}
	}
}

func statusOf(t *testing.T, url string) int {
	response, err := http.Get(url)
	if err != nil {
		t.Fatal(err)
	}
	response.Body.Close()
	return response.StatusCode
}

func TestDrainDelayFailsReadinessAndGoesOnServing(t *testing.T) {
	p := start(t, database, "--no-auth", "--http", ":0", "MY_SHOP_DRAIN_DELAY=1h")
	url := p.url()
	if got := statusOf(t, url+"/readyz"); got != http.StatusOK {
		t.Errorf("before the signal, /readyz is %d", got)
	}
	p.signal()
	p.expect("stopping: /readyz fails from now on")
	if ready, live := statusOf(t, url+"/readyz"), statusOf(t, url+"/healthz"); ready != http.StatusServiceUnavailable || live != http.StatusOK {
		t.Errorf("/readyz is %d, and /healthz %d", ready, live)
	}
	c, err := mcpclient.Dial(t.Context(), url+"/mcp?tools=config", nil)
	if err != nil {
		t.Fatal(err)
	}
	defer c.Close()
	if tools, err := mcpclient.Collect(c.Tools(t.Context())); err != nil || len(tools) != 1 {
		t.Errorf("listed %v (%v)", tools, err)
	}
	p.terminate(-1) // a second signal does not wait
}
