package apps

import (
	"bufio"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/mcpgen/mcpgen/interop/internal/judge"
)

var screenshots = flag.String("screenshots", "", "save pictures of the views in this `folder`")

type object = map[string]any

// A browser is Chromium with host.mjs open, driven by the DevTools protocol, which
// gives a sandboxed frame real key presses. Each method fails the test t.
type browser struct {
	commands *os.File
	replies  *bufio.Reader
	lastID   int
	session  string
	view     int      // the execution context in the view's frame
	errors   []string // that a page has logged or thrown, such as a breach of its policy
}

func openBrowser(t *testing.T) *browser {
	bundler := judge.Script(t, "../rolldown/bin/cli.mjs")
	script := filepath.Join(t.TempDir(), "host.js")
	log, err := judge.Node(t, bundler, "host.mjs", "--platform", "browser", "--format", "iife", "--file", script).CombinedOutput()
	if err != nil {
		t.Fatalf("bundling the host: %v\n%s", err, log)
	}
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/host.js" {
			http.ServeFile(w, r, script)
		} else {
			fmt.Fprint(w, `<!doctype html><meta charset="utf-8"><body><script src="/host.js"></script>`)
		}
	}))
	t.Cleanup(site.Close)

	ctx, stop := context.WithTimeout(t.Context(), 5*time.Minute) // only a broken test waits this long
	t.Cleanup(stop)
	// In one process, the page's session reaches the view's frame too.
	cmd := judge.Chromium(ctx, t, "--remote-debugging-pipe", "--disable-site-isolation-trials", "--disable-features=IsolateSandboxedIframes", "--hide-scrollbars")
	in, commands := pipe(t)
	replies, out := pipe(t)
	cmd.ExtraFiles = []*os.File{in, out}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	out.Close() // so that a read ends when the browser does

	t.Cleanup(func() { _ = cmd.Wait() }) // it ends by being interrupted

	b := &browser{commands: commands, replies: bufio.NewReader(replies)}
	var target struct{ TargetID, SessionID string }
	b.do(t, "Target.createTarget", object{"url": "about:blank"}, &target)
	b.do(t, "Target.attachToTarget", object{"targetId": target.TargetID, "flatten": true}, &target)
	b.session = target.SessionID
	b.do(t, "Runtime.enable", nil, nil)
	b.do(t, "Log.enable", nil, nil)
	b.do(t, "Emulation.setFocusEmulationEnabled", object{"enabled": true}, nil)
	b.do(t, "Page.navigate", object{"url": site.URL}, nil)
	b.waitForHost(t, `typeof testHost`, "object")
	return b
}

func pipe(t *testing.T) (r, w *os.File) {
	r, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		r.Close()
		w.Close()
	})
	return r, w
}

// do sends a command, and decodes its result unless result is nil.
func (b *browser) do(t *testing.T, method string, params object, result any) {
	t.Helper()
	b.lastID++
	command := encode(t, struct {
		ID      int    `json:"id"`
		Session string `json:"sessionId,omitempty"`
		Method  string `json:"method"`
		Params  object `json:"params,omitempty"`
	}{b.lastID, b.session, method, params})
	if _, err := b.commands.WriteString(command + "\x00"); err != nil {
		t.Fatal(err)
	}
	for {
		line, err := b.replies.ReadBytes(0)
		if err != nil {
			t.Fatalf("the browser ended during %s: %v", method, err)
		}
		var reply struct {
			ID            int
			Method        string
			Params        struct{ Entry struct{ Level string } }
			Result, Error json.RawMessage
		}
		switch err := json.Unmarshal(line[:len(line)-1], &reply); {
		case err != nil || reply.Error != nil:
			t.Fatalf("%s: %s (%v)", method, line, err)
		case reply.Method == "Runtime.exceptionThrown" || reply.Params.Entry.Level == "error":
			b.errors = append(b.errors, string(line))
		case reply.ID == b.lastID:
			if result != nil {
				decode(t, reply.Result, result)
			}
			return
		}
	}
}

// evaluate returns the value of a script as text. Context zero is the host's page.
func (b *browser) evaluate(t *testing.T, in int, script string) string {
	t.Helper()
	params := object{"expression": script, "awaitPromise": true, "returnByValue": true}
	if in != 0 {
		params["contextId"] = in
	}
	var outcome struct {
		Result           struct{ Value any }
		ExceptionDetails json.RawMessage
	}
	if b.do(t, "Runtime.evaluate", params, &outcome); outcome.ExceptionDetails != nil {
		t.Fatalf("%s threw %s", script, outcome.ExceptionDetails)
	}
	return fmt.Sprint(outcome.Result.Value)
}

// waitFor waits, frame by frame, until an expression in the view has a value.
func (b *browser) waitFor(t *testing.T, expression, want string) {
	t.Helper()
	b.wait(t, b.view, expression, want)
}

func (b *browser) waitForHost(t *testing.T, expression, want string) {
	t.Helper()
	b.wait(t, 0, expression, want)
}

func (b *browser) wait(t *testing.T, in int, expression, want string) {
	t.Helper()
	// Only a broken test reaches the deadline.
	got := b.evaluate(t, in, `(async () => {
		const value = () => String(`+expression+`);
		for (const deadline = Date.now() + 60000; value() !== `+encode(t, want)+` && Date.now() < deadline; ) await new Promise(requestAnimationFrame);
		return value();
	})()`)
	if got != want {
		t.Fatalf("%s\n is %q\nnot %q\nerrors: %s", expression, got, want, b.errors)
	}
}

// show has the host call a tool, and show the result in its view.
func (b *browser) show(t *testing.T, url, tool, args string) {
	t.Helper()
	b.errors = nil
	b.resize(t, 780)
	t.Cleanup(func() { b.evaluate(t, 0, "testHost.close()") }) // or it would keep trying a server that has ended
	b.evaluate(t, 0, fmt.Sprintf("testHost.show(%q, %q, %s)", url, tool, args))
	var page struct {
		FrameTree struct {
			ChildFrames []struct{ Frame struct{ ID string } }
		}
	}
	b.do(t, "Page.getFrameTree", nil, &page)
	var world struct{ ExecutionContextID int }
	b.do(t, "Page.createIsolatedWorld", object{"frameId": page.FrameTree.ChildFrames[0].Frame.ID}, &world)
	b.view = world.ExecutionContextID
}

func (b *browser) resize(t *testing.T, width int) {
	t.Helper()
	b.do(t, "Emulation.setDeviceMetricsOverride", object{"width": width, "height": 1400, "deviceScaleFactor": 1, "mobile": false}, nil)
}

func (b *browser) changeContext(t *testing.T, changes string) {
	t.Helper()
	b.evaluate(t, 0, "testHost.bridge.sendHostContextChange("+changes+")")
}

func (b *browser) press(t *testing.T, keys ...string) {
	t.Helper()
	for _, key := range keys {
		event := object{"type": "keyDown", "key": key, "windowsVirtualKeyCode": map[string]int{"Tab": 9, "Enter": 13, "ArrowDown": 40}[key]}
		if key == "Enter" {
			event["text"] = "\r"
		}
		b.do(t, "Input.dispatchKeyEvent", event, nil)
		event["type"] = "keyUp"
		b.do(t, "Input.dispatchKeyEvent", event, nil)
	}
}

// waitUntilFitted waits until the host has made the frame as high as the view is.
func (b *browser) waitUntilFitted(t *testing.T) {
	t.Helper()
	b.waitFor(t, `innerHeight === Math.ceil(document.documentElement.getBoundingClientRect().height)`, "true")
}

// picture saves what the view looks like, if the flag -screenshots asks for it.
func (b *browser) picture(t *testing.T, name string) {
	t.Helper()
	if *screenshots == "" {
		return
	}
	var clip object
	decode(t, []byte(b.evaluate(t, b.view, `JSON.stringify({x: 0, y: 0, width: innerWidth, height: innerHeight, scale: 1.5})`)), &clip)
	var picture struct{ Data []byte }
	b.do(t, "Page.captureScreenshot", object{"clip": clip}, &picture)
	if err := os.WriteFile(filepath.Join(*screenshots, name+".png"), picture.Data, 0o666); err != nil {
		t.Fatal(err)
	}
}
