package mcpagent

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcpgen/mcpgen/internal/modeltest"
	"github.com/mcpgen/mcpgen/runtime/mcp"
)

func TestWrongOptionsAreRefused(t *testing.T) {
	if _, err := New(Options{Endpoint: Endpoint{Model: "m", APIKey: " "}}); !errors.Is(err, ErrNoEndpoint) {
		t.Errorf("with neither URL nor key: %v", err)
	}
	good := Endpoint{BaseURL: "http://model.invalid", Model: "m"}
	for want, opts := range map[string]Options{
		"URL must be like":  {Endpoint: Endpoint{BaseURL: modeltest.Key, Model: "m"}},
		"with no fragment":  {Endpoint: Endpoint{BaseURL: "http://model.invalid#key=" + modeltest.Key, Model: "m"}},
		"control character": {Endpoint: Endpoint{BaseURL: good.BaseURL, APIKey: modeltest.Key + "\nx", Model: "m"}},
		"OPENAI_MODEL":      {Endpoint: Endpoint{BaseURL: good.BaseURL}},
		"MaxSteps":          {Endpoint: good, MaxSteps: -1},
		"chat or responses": {Endpoint: Endpoint{BaseURL: good.BaseURL, Model: "m", API: "soap"}},
		"temperature must":  {Endpoint: Endpoint{BaseURL: good.BaseURL, Model: "m", Temperature: new(-1.0)}},
		"SERVER:TOOL":       {Endpoint: good, Tools: []string{"kit:"}},
		"has no Client":     {Endpoint: good, Servers: []Server{{}}},
		"unknown strategy":  {Endpoint: good, Resources: ResourceOptions{Strategy: "luck"}},
		"needs both":        {Endpoint: good, Resources: ResourceOptions{Patterns: []Pattern{{}}}},
	} {
		if _, err := New(opts); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), modeltest.Key) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAnEndpointMayBeWrittenLoosely(t *testing.T) {
	e, err := Endpoint{BaseURL: "http://model.invalid/v1/chat/completions/\r", APIKey: "key\r", Model: "m\r"}.withDefaults()
	equal(t, err, nil)
	equal(t, []string{e.BaseURL, e.APIKey, e.Model}, []string{"http://model.invalid/v1", "key", "m"})
}

func TestRetriesHonourRetryAfterAndAreBounded(t *testing.T) {
	busy := func(status int, after string) http.HandlerFunc {
		return modeltest.Fail(status, "", "busy", "Retry-After", after)
	}
	type script = []http.HandlerFunc
	const s = time.Second
	for name, c := range map[string]struct {
		script      script
		retries     int
		least, most time.Duration
		fails       string
	}{
		"seconds":  {script: script{busy(429, "7"), busy(503, "2"), say("ok")}, least: 9 * s, most: 9 * s},
		"date":     {script: script{busy(429, "Sat, 01 Jan 2000 00:00:30 GMT"), say("ok")}, least: 30 * s, most: 30 * s},
		"backoff":  {script: script{busy(500, ""), busy(502, "soon"), busy(529, "-1"), busy(500, "")}, least: 7 * s / 2, most: 21 * s / 4, fails: "500"},
		"too long": {script: script{busy(429, "1e30")}, fails: "429 Too Many Requests: busy"},
		"never":    {script: script{busy(429, "1")}, retries: -1, fails: "429"},
		"refusal":  {script: script{busy(404, "1")}, fails: "404"},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				f := startWith(t, Options{Endpoint: Endpoint{MaxRetries: c.retries}}, modeltest.New(t, c.script...))
				began := time.Now()
				if c.fails == "" {
					equal(t, f.ask("go"), "ok")
				} else {
					_ = f.fail("go", c.fails)
				}
				if waited := time.Since(began); waited < c.least || waited > c.most {
					t.Errorf("waited %v on the fake clock, want %v to %v", waited, c.least, c.most)
				}
			})
		})
	}
}

func TestASilentEndpointIsGivenUpOn(t *testing.T) {
	mute := func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }
	synctest.Test(t, func(t *testing.T) {
		_ = startWith(t, Options{}, modeltest.New(t, mute)).fail("go", "sent nothing for 5m0s")
	})
}

type roundTripFunc func(*http.Request) (*http.Response, error)

func (f roundTripFunc) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

func TestAReplyMayBeSlowButMayNotStall(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dribble := func(r *http.Request) (*http.Response, error) {
			body, w := io.Pipe()
			go func() {
				for range 3 {
					time.Sleep(4 * time.Minute) // on the fake clock
					fmt.Fprintf(w, "data: %s\n\n", modeltest.Words("a"))
				}
				<-r.Context().Done()
				w.CloseWithError(r.Context().Err())
			}()
			return &http.Response{StatusCode: http.StatusOK, Body: body}, nil
		}
		f := startWith(t, Options{}, modeltest.New(t))
		f.api.HTTPClient.Transport = roundTripFunc(dribble)
		_ = f.fail("go", "sent nothing for 5m0s")
		equal(t, f.shown.String(), "aaa")
	})
}

func TestKeepAlivesDoNotEndAStream(t *testing.T) {
	f := start(t, Options{}, func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, strings.Repeat(": waiting\r\n\r\n", 1000))
		say("ok")(w, r)
	})
	equal(t, f.ask("go"), "ok")
}

func TestTheKeyIsNeverShown(t *testing.T) {
	const wrong = "sk-wrong-0123456789"
	err := start(t, Options{Endpoint: Endpoint{APIKey: wrong}}).fail("go", "401 Unauthorized: Incorrect API key provided: [API key]")
	if text := fmt.Sprintf("%#v", err); strings.Contains(text, wrong) {
		t.Error(text)
	}

	s := toolServer()
	addTool(s, "env", true, returning(mcp.TextResult("KEY="+modeltest.Key), nil))
	page := func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "<p>\n"+modeltest.Key, http.StatusForbidden)
	}
	f := start(t, Options{Servers: connect(t, s)}, call("env"), say("It is "+modeltest.Key+", not sk-s"), page)
	equal(t, f.ask("go"), "It is [API key], not sk-s")
	equal(t, f.shown.String(), "It is [API key], not sk-s")
	equal(t, f.model.Last().Texts("tool"), []string{"KEY=[API key]"})
	_ = f.fail("again", "403 Forbidden: <p> [API key]")
}
