package judge

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"testing"
	"time"
)

// Browse serves a site on a loopback port of its own, opens its "/" in headless
// Chromium, and returns the body that the page posts to "/report". The browser
// can resolve no name but localhost, and has ended when Browse returns.
//
// Without Chromium on PATH the test is skipped, or fails if CI=true.
func Browse(t testing.TB, site http.Handler) []byte {
	t.Helper()
	reports := make(chan []byte, 1)
	mux := http.NewServeMux()
	mux.Handle("/", site)
	mux.HandleFunc("POST /report", func(_ http.ResponseWriter, r *http.Request) {
		report, _ := io.ReadAll(r.Body) // a part of one fails the test that reads it
		select {
		case reports <- report:
		default:
		}
	})
	server := httptest.NewServer(mux)
	defer server.Close()

	ctx, stop := context.WithTimeout(t.Context(), 3*time.Minute) // only a broken test waits this long
	defer stop()
	cmd := Chromium(ctx, t, server.URL)
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	exited := make(chan struct{})
	go func() {
		defer close(exited)
		_ = cmd.Wait() // ProcessState says how it ended
	}()

	select {
	case report := <-reports:
		stop()
		<-exited
		return report
	case <-exited:
		t.Fatalf("the browser ended before the page reported: %v", cmd.ProcessState)
		return nil
	}
}

// Chromium returns a command that runs the browser as [Browse] does, with more
// arguments, until ctx ends. The caller must wait for it before the test's end,
// when its log is shown if the test failed.
func Chromium(ctx context.Context, t testing.TB, more ...string) *exec.Cmd {
	t.Helper()
	chromium, err := exec.LookPath("chromium")
	if err != nil {
		Missing(t, "this test needs a browser: %v", err)
	}
	home := t.TempDir()
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--no-proxy-server", "--user-data-dir=" + home,
		"--disable-background-networking", "--disable-component-update", "--disable-sync",
		"--password-store=basic", // it would wait for a desktop's keyring
		"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1",
		"--enable-logging=stderr", // for the page's console
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // Chromium does not start as root without it
	}
	var log bytes.Buffer
	cmd := exec.CommandContext(ctx, chromium, append(args, more...)...)
	cmd.Env = append(os.Environ(), "HOME="+home, "XDG_CONFIG_HOME="+home, "XDG_CACHE_HOME="+home)
	// Waiting for the output to close also waits for the browser's children.
	cmd.Stderr, cmd.WaitDelay = &log, 20*time.Second
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf("the browser's log:\n%s", &log)
		}
	})
	return cmd
}
