//go:build unix

package main

import (
	"bufio"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestServeClosesItsUpstreamWhenItsTerminalAndItsReaderGoAway(t *testing.T) {
	// A child starts with the default action for a signal that is caught here, even under nohup.
	caught := make(chan os.Signal, 1)
	signal.Notify(caught, syscall.SIGHUP)
	defer signal.Stop(caught)

	closed := filepath.Join(t.TempDir(), "closed")
	cmd := exec.CommandContext(t.Context(), "mcpgen", "serve", "--http", ":0", "--", "sh", "-c", `environ; echo closing >&2; : >"$0"`, closed)
	stderr, err := cmd.StderrPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	for lines := bufio.NewScanner(stderr); lines.Scan() && !strings.Contains(lines.Text(), "listening on "); {
		t.Log(lines.Text())
	}
	_, _ = stderr.Close(), cmd.Process.Signal(syscall.SIGHUP)
	if err := cmd.Wait(); err != nil {
		t.Errorf("after a hang-up: %v", err)
	}
	if _, err := os.Stat(closed); err != nil {
		t.Errorf("the upstream outlived the gateway: %v", err)
	}
}
