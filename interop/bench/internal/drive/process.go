package drive

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// patience is how long a server may live. One that hangs is killed, which fails
// the read that waits for it.
const patience = 5 * time.Minute

// A Process is a running server.
type Process struct {
	Addr  string // where it listens, if it does
	Token string // that later connections send, if any

	cmd      *exec.Cmd
	watchdog *time.Timer
	stdio    *pipes // nil over HTTP
	closers  []io.Closer
}

func start(cmd *exec.Cmd, closers ...io.Closer) (*Process, error) {
	p := &Process{cmd: cmd, closers: closers}
	if err := cmd.Start(); err != nil {
		p.close()
		return nil, err
	}
	p.watchdog = time.AfterFunc(patience, func() { _ = cmd.Process.Kill() })
	return p, nil
}

// StartStdio starts a server that speaks on standard input and output.
func StartStdio(cmd *exec.Cmd) (*Process, error) {
	stdin, w, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer stdin.Close()
	r, stdout, err := os.Pipe()
	if err != nil {
		w.Close()
		return nil, err
	}
	defer stdout.Close()
	// Fd makes a pipe blocking, which keeps our poller out of the latency.
	r.Fd()
	w.Fd()
	cmd.Stdin, cmd.Stdout, cmd.Stderr = stdin, stdout, os.Stderr
	p, err := start(cmd, r, w)
	if err != nil {
		return nil, err
	}
	p.stdio = &pipes{w: w, r: bufio.NewReaderSize(r, 128<<10)}
	return p, nil
}

// StartHTTP starts a server on a free loopback port, and waits until it listens.
// What the server logs from then on goes to log.
func StartHTTP(cmd *exec.Cmd, log io.Writer) (*Process, error) {
	cmd.Args = append(cmd.Args, "--http", "127.0.0.1:0")
	stderr, err := cmd.StderrPipe()
	if err != nil {
		return nil, err
	}
	p, err := start(cmd)
	if err != nil {
		return nil, err
	}
	lines := bufio.NewReader(stderr)
	line, _ := lines.ReadString('\n') // what came is reported below
	_, url, ok := strings.Cut(line, "http://")
	if !ok || !strings.Contains(line, "listening") {
		p.Stop()
		return nil, fmt.Errorf("the server did not listen: %q", line)
	}
	p.Addr, _, _ = strings.Cut(url, "/")
	go func() { _, _ = io.Copy(log, lines) }()
	return p, nil
}

// Connect opens a connection: the only one on stdio, or a new one over HTTP.
func (p *Process) Connect(revision string) (*Client, error) {
	if p.stdio != nil {
		return open(p.stdio, revision)
	}
	conn, err := net.Dial("tcp", p.Addr)
	if err != nil {
		return nil, err
	}
	p.closers = append(p.closers, conn)
	return open(&socket{conn: conn, r: bufio.NewReaderSize(conn, 16<<10), host: p.Addr, revision: revision, token: p.Token}, revision)
}

// Stop ends the server with SIGHUP, on which a profiled one saves its profile.
func (p *Process) Stop() {
	_ = p.cmd.Process.Signal(syscall.SIGHUP) // it may have crashed already
	time.AfterFunc(time.Second, func() { _ = p.cmd.Process.Kill() })
	_ = p.cmd.Wait() // its status is that of the signal
	p.watchdog.Stop()
	p.close()
}

func (p *Process) close() {
	for _, c := range p.closers {
		c.Close()
	}
}

// Memory returns the bytes that the server has resident now, and at its peak.
func (p *Process) Memory() (now, peak float64, err error) {
	status, err := os.ReadFile("/proc/" + strconv.Itoa(p.cmd.Process.Pid) + "/status")
	if err != nil {
		return 0, 0, err
	}
	for field, kib := range map[string]*float64{"VmRSS:": &now, "VmHWM:": &peak} {
		_, rest, _ := strings.Cut(string(status), field)
		if _, err := fmt.Sscan(rest, kib); err != nil {
			return 0, 0, fmt.Errorf("reading the server's %s %w", field, err)
		}
	}
	return now * 1024, peak * 1024, nil
}
