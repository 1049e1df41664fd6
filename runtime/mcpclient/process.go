package mcpclient

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/wire"
)

// A Command says how to run a server that speaks on standard input and output.
type Command struct {
	// Path is the program, which is looked up in PATH if it has no separator.
	Path string
	// Args are its arguments, without its name.
	Args []string
	// Env holds KEY=value pairs that add to this process's environment.
	Env []string
	// Dir is its working folder. Default: this process's.
	Dir string
	// Stderr receives its standard error, which is drained in any case.
	Stderr io.Writer
}

// Start runs a server and connects to it. ctx governs only connecting: the
// process runs until [Client.Close]. If it dies, requests fail with an
// [*ExitError].
//
// Some older servers exit when their first request is not initialize. So unless
// [Options.Protocol] is set, one that exits before answering is run once more.
//
// While it connects, a launcher such as ssh may prompt on the terminal.
func Start(ctx context.Context, cmd Command, opts *Options) (*Client, error) {
	o, err := opts.resolve()
	if err != nil {
		return nil, err
	}
	ctx, cancel := o.connecting(ctx)
	defer cancel()
	c, err := start(cmd, o, func(c *Client) error { return c.negotiate(ctx) })
	if e, died := errors.AsType[*ExitError](err); died && o.Protocol == "" && !e.interrupted() {
		return start(cmd, o, func(c *Client) error { return c.initialize(ctx, wire.LatestHandshake) })
	}
	return c, err
}

func start(cmd Command, o Options, connect func(*Client) error) (*Client, error) {
	c := newClient(o)
	group, err := spawn(c, cmd)
	if err != nil {
		return nil, fmt.Errorf("starting the server: %w", err)
	}
	takeBack := group.lendTerminal()
	err = connect(c)
	takeBack()
	if err != nil {
		_ = c.Close()
		return nil, err
	}
	return c, nil
}

// A process is the transport to a child.
type process struct {
	*stream
	cmd     *exec.Cmd
	group   processGroup
	errPipe *os.File
	stderr  tail

	exited       chan struct{} // the child has been waited for
	outputClosed chan struct{} // and nothing holds its output open
	stopped      chan struct{} // the shutdown is over, and failure is set
	failure      error
}

// spawn starts the command and makes it the client's transport.
func spawn(c *Client, command Command) (group processGroup, err error) {
	// With pipes of our own, Wait does not close them under the readers.
	var ours, theirs [3]*os.File
	defer func() {
		for i := range theirs {
			_ = theirs[i].Close()
			if err != nil {
				_ = ours[i].Close()
			}
		}
	}()
	for i := range ours {
		if ours[i], theirs[i], err = os.Pipe(); err != nil {
			return group, err
		}
	}
	ours[0], theirs[0] = theirs[0], ours[0]

	cmd := exec.Command(command.Path, command.Args...)
	cmd.Dir = command.Dir
	cmd.Env = append(cmd.Environ(), command.Env...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = theirs[0], theirs[1], theirs[2]
	if cmd.Dir != "" {
		// Otherwise the error would say that the program is missing.
		if _, err := os.Stat(cmd.Dir); err != nil {
			return group, fmt.Errorf("its working folder: %w", err)
		}
	}
	if group, err = startGroup(cmd); err != nil {
		return group, err
	}
	p := &process{
		stream: newStream(c, ours[1], ours[0]), cmd: cmd, group: group, errPipe: ours[2],
		stderr: tail{copyTo: command.Stderr},
		exited: make(chan struct{}), outputClosed: make(chan struct{}), stopped: make(chan struct{}),
	}
	p.writeNow = writerWithoutWaiting(ours[0])
	c.transport = p
	go p.supervise()
	return group, nil
}

// supervise runs the connection until something ends it, and then the shutdown.
func (p *process) supervise() {
	defer close(p.stopped)
	c := p.client
	failed := make(chan error, 3)
	var parts sync.WaitGroup
	parts.Go(func() {
		_ = p.cmd.Wait()
		close(p.exited)
		failed <- errDisconnected
	})
	parts.Go(func() {
		err := p.read()
		if _, ok := errors.AsType[limitError](err); ok {
			c.end(err)
			_ = p.r.Close()
		}
		failed <- err
	})
	parts.Go(func() { _, _ = io.Copy(&p.stderr, p.errPipe) })
	go func() { failed <- p.write() }()
	go func() {
		parts.Wait()
		close(p.outputClosed)
	}()

	select {
	case err := <-failed:
		// The last answers, the last lines and the status come in any order.
		if c.lifetime.Err() == nil {
			p.awaitOutputClosed()
		}
		select {
		case <-p.exited:
			c.end(p.exitError())
		default:
			c.end(fmt.Errorf("%w%s", err, stderrSuffix(p.stderr.String())))
		}
	case <-c.lifetime.Done():
	}
	p.shutDown()
}

func (p *process) awaitOutputClosed() bool {
	timer := time.NewTimer(p.client.opts.CloseTimeout)
	defer timer.Stop()
	select {
	case <-p.outputClosed:
		return true
	case <-timer.C:
		return false
	}
}

func (p *process) shutDown() {
	_ = p.w.Close()
	if !p.awaitOutputClosed() {
		p.group.terminate()
		p.awaitOutputClosed()
	} else if !p.cmd.ProcessState.Success() {
		p.failure = p.exitError()
	}
	p.group.kill() // also after a clean exit, for what the server left running
	_ = p.cmd.Process.Kill()
	<-p.exited
	_, _ = p.r.Close(), p.errPipe.Close()
	p.awaitOutputClosed()
}

func (p *process) exitError() *ExitError {
	state := p.cmd.ProcessState
	return &ExitError{Code: state.ExitCode(), Stderr: p.stderr.String(), status: state.String()}
}

func (p *process) close() error {
	<-p.stopped
	return p.failure
}

// A tail keeps the end of what is written to it.
type tail struct {
	copyTo io.Writer
	mu     sync.Mutex
	text   []byte
}

const (
	tailBytes = 4096
	tailLines = 20
)

// Write never fails, or the child would block on a full pipe.
func (t *tail) Write(b []byte) (int, error) {
	t.mu.Lock()
	t.text = append(t.text, b[max(0, len(b)-tailBytes):]...)
	t.text = t.text[max(0, len(t.text)-tailBytes):]
	t.mu.Unlock()
	if t.copyTo != nil {
		_, _ = t.copyTo.Write(b)
	}
	return len(b), nil
}

func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	text := strings.ReplaceAll(strings.ToValidUTF8(string(t.text), ""), "\r\n", "\n")
	lines := strings.Split(strings.TrimSpace(text), "\n")
	return strings.Join(lines[max(0, len(lines)-tailLines):], "\n")
}
