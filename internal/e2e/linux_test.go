//go:build linux

package e2e

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

type filler struct{}

func (filler) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = 'a'
	}
	return len(p), nil
}

func hugeMessage() io.Reader {
	return io.MultiReader(strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"`), io.LimitReader(filler{}, 256<<20), strings.NewReader("\"}\n"))
}

// peakMemory returns the most bytes that have been resident.
func (p *process) peakMemory() int64 {
	p.t.Helper()
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.Process.Pid))
	_, peak, _ := strings.Cut(string(status), "VmHWM:")
	var kib int64
	if _, scanErr := fmt.Sscan(peak, &kib); err != nil || scanErr != nil {
		p.t.Fatal(err, scanErr)
	}
	return kib << 10
}

func (p *process) checkPeakMemory() {
	p.t.Helper()
	mib := p.peakMemory() >> 20
	if p.t.Logf("peak memory: %d MiB", mib); mib >= 128 {
		p.t.Fail()
	}
}

func TestHugeLineIsRefusedInBoundedMemory(t *testing.T) {
	p := start(t, nil, subject(t))
	if _, err := io.Copy(p.stdin, hugeMessage()); err != nil {
		t.Fatal(err)
	}
	p.expect(p.out, "16 MiB")
	p.send(call("mirror", `{"extra":`+strings.Repeat("[", 100_000)))
	p.expect(p.out, "256 levels")
	p.send(call("mirror", `{"id":1,"name":"a"}`))
	p.expect(p.out, "structuredContent")
	p.checkPeakMemory()
}

func TestHugeBodyIsRefusedInBoundedMemory(t *testing.T) {
	p := start(t, nil, subject(t), "--http", ":0")
	url := p.url()
	res, err := http.Post(url, "application/json", hugeMessage())
	if err == nil { // the server may hang up before the client has read the refusal
		if res.Body.Close(); res.StatusCode != http.StatusRequestEntityTooLarge {
			t.Errorf("status %s", res.Status)
		}
	}
	if answer := post(t, url, call("mirror", `{"id":1,"name":"a"}`)); !strings.Contains(answer, "structuredContent") {
		t.Errorf("the next call gave %s", answer)
	}
	p.checkPeakMemory()
}

func TestServerOnATerminalExplainsItself(t *testing.T) {
	keyboard, err := os.OpenFile("/dev/ptmx", os.O_RDWR, 0)
	if err != nil {
		t.Skip("no terminal to test with:", err)
	}
	defer keyboard.Close()
	number, err := unix.IoctlGetInt(int(keyboard.Fd()), unix.TIOCGPTN)
	if err == nil {
		err = unix.IoctlSetPointerInt(int(keyboard.Fd()), unix.TIOCSPTLCK, 0)
	}
	terminal, openErr := os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0)
	if err != nil || openErr != nil {
		t.Fatal(err, openErr)
	}
	defer terminal.Close()
	if _, err := keyboard.WriteString("\x04"); err != nil { // Ctrl-D
		t.Fatal(err)
	}
	for stdin, want := range map[io.Reader]bool{terminal: true, nil: false} {
		cmd := exec.CommandContext(t.Context(), subject(t))
		cmd.Stdin = stdin
		out, err := cmd.CombinedOutput()
		if got := strings.Contains(string(out), "mcpgen list -- "); err != nil || got != want {
			t.Errorf("on a terminal: %v; output %q, %v", want, out, err)
		}
	}
}
