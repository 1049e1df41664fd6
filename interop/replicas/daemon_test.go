package replicas

import (
	"bytes"
	"io"
	"net"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/mcpgen/mcpgen/internal/testport"
	"github.com/mcpgen/mcpgen/interop/internal/judge"
)

// A daemon is a program that listens on loopback and works in a scratch folder.
type daemon struct {
	addr, port, dir string
	program         string
	args            []string
	cmd             *exec.Cmd

	mu     sync.Mutex
	output bytes.Buffer // of all its runs
}

func newDaemon(t *testing.T, name string) *daemon {
	t.Helper()
	program, err := exec.LookPath(name)
	if err != nil {
		program, err = exec.LookPath("/usr/sbin/" + name) // not on the PATH of Debian's users
	}
	if err != nil {
		judge.Missing(t, "%s is not installed", name)
	}
	port := testport.Reserve(t)
	d := &daemon{addr: "127.0.0.1:" + port, port: port, dir: t.TempDir(), program: program}
	t.Cleanup(func() {
		if d.kill(); t.Failed() {
			output := d.printed()
			t.Logf("last output of %s at %s:\n%s", name, d.addr, output[max(len(output)-2000, 0):])
		}
	})
	return d
}

func newRedis(t *testing.T, args ...string) *daemon {
	t.Helper()
	d := newDaemon(t, "redis-server")
	d.args = append([]string{"--bind", "127.0.0.1", "--port", d.port, "--save", "", "--repl-diskless-sync-delay", "0"}, args...)
	return d
}

func (d *daemon) url() string { return "http://" + d.addr + "/mcp" }

func (d *daemon) Write(p []byte) (int, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.output.Write(p)
}

func (d *daemon) printed() string {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.output.String()
}

func (d *daemon) start(t *testing.T) *daemon {
	t.Helper()
	cmd := exec.Command(d.program, d.args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = d.dir, d, d
	check(t, cmd.Start())
	d.cmd = cmd
	eventually(t, d.program+" listens", func() bool {
		conn, err := net.Dial("tcp", d.addr)
		return err == nil && conn.Close() == nil
	})
	return d
}

func (d *daemon) kill() {
	if d.cmd != nil {
		_, _ = d.cmd.Process.Kill(), d.cmd.Wait() // Wait reports the kill
		d.cmd = nil
	}
}

// stop sends SIGTERM, and requires a clean exit.
func (d *daemon) stop(t *testing.T) {
	t.Helper()
	check(t, d.cmd.Process.Signal(syscall.SIGTERM))
	err := d.cmd.Wait()
	d.cmd = nil
	check(t, err)
}

// ask returns Redis's raw reply to inline commands.
func (d *daemon) ask(t *testing.T, commands string) string {
	t.Helper()
	conn, err := net.Dial("tcp", d.addr)
	check(t, err)
	defer conn.Close()
	check(t, conn.SetDeadline(time.Now().Add(patience)))
	_, err = io.WriteString(conn, commands+"\r\nQUIT\r\n")
	check(t, err)
	check(t, conn.(*net.TCPConn).CloseWrite()) // a sentinel does not know QUIT
	reply, err := io.ReadAll(conn)
	check(t, err)
	return string(reply)
}

// order sends Redis commands that must succeed.
func (d *daemon) order(t *testing.T, commands string) {
	t.Helper()
	if reply := d.ask(t, commands); strings.Contains("\n"+reply, "\n-") {
		t.Fatalf("%s: %s", commands, reply)
	}
}

// await waits until Redis's reply to a command has some text.
func (d *daemon) await(t *testing.T, command, want string) {
	t.Helper()
	eventually(t, command+" says "+want, func() bool { return strings.Contains(d.ask(t, command), want) })
}

// number returns the first number in Redis's reply that follows a prefix.
func (d *daemon) number(t *testing.T, command, prefix string) int {
	t.Helper()
	_, rest, _ := strings.Cut(d.ask(t, command), prefix)
	digits, _, _ := strings.Cut(rest, "\r")
	n, err := strconv.Atoi(digits)
	check(t, err)
	return n
}
