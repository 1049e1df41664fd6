//go:build unix

package main

import (
	"bufio"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"
)

// Under "go tool", one Ctrl-C comes from the terminal and again from the go command.
func TestAnInterruptThatComesTwiceStillClosesTheServer(t *testing.T) {
	const server = `echo started >&2; cat >/dev/null; echo closing >&2; sleep 1`
	cmd := exec.CommandContext(t.Context(), "mcpgen", "list", "-v", "--", "sh", "-c", server)
	stderr, err := cmd.StderrPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	var first time.Time
	var gap time.Duration
	var said strings.Builder
	for lines := bufio.NewScanner(stderr); lines.Scan(); {
		said.WriteString(lines.Text() + "\n")
		if strings.HasSuffix(lines.Text(), "started") {
			first = time.Now()
			_ = cmd.Process.Signal(os.Interrupt)
		} else if strings.HasSuffix(lines.Text(), "closing") {
			_ = cmd.Process.Signal(os.Interrupt)
			gap = time.Since(first)
		}
	}
	err = cmd.Wait()
	if gap >= repeatWindow/2 {
		t.Skipf("the machine is too busy: the signals were %v apart", gap)
	}
	if gap == 0 || cmd.ProcessState.ExitCode() != 1 || !strings.Contains(said.String(), "interrupted") {
		t.Errorf("it ended with %v, after:\n%s", err, &said)
	}
}
