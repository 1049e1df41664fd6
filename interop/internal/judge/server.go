package judge

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"sync"
	"testing"
	"time"
)

// Build compiles the program in a folder of the checkout, such as
// "examples/calculator", and returns the binary's path.
func Build(t testing.TB, dir string) string {
	t.Helper()
	binary := filepath.Join(t.TempDir(), filepath.Base(dir))
	if runtime.GOOS == "windows" {
		binary += ".exe"
	}
	cmd := exec.CommandContext(t.Context(), "go", "build", "-o", binary, ".")
	cmd.Dir = Path(dir)
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("building %s: %v\n%s", dir, err, out)
	}
	return binary
}

// A Server is a running process that serves MCP over HTTP.
type Server struct {
	Addr   string // host:port
	URL    string // of the Streamable HTTP endpoint
	SSEURL string // of the HTTP+SSE endpoint

	process *os.Process
	exited  chan struct{}
}

// Serve starts a binary with `--http` on a free loopback port, followed by
// args, and returns once it listens. It is killed when the test ends, and its
// standard error is shown if the test failed.
func Serve(t testing.TB, binary string, args ...string) *Server {
	t.Helper()
	return start(t, exec.Command(binary, append([]string{"--http", "127.0.0.1:0"}, args...)...))
}

// Gateway is [Serve] for "mcpgen serve", given mcpgen's binary. It has no stored tokens.
func Gateway(t testing.TB, mcpgen string, args ...string) *Server {
	t.Helper()
	cmd := exec.Command(mcpgen, append([]string{"serve", "--http", "127.0.0.1:0"}, args...)...)
	cmd.Env = append(cmd.Environ(), "MCPGEN_TOKEN_STORE=file", "MCPGEN_TOKEN_DIR="+t.TempDir())
	return start(t, cmd)
}

func start(t testing.TB, cmd *exec.Cmd) *Server {
	t.Helper()
	binary, stderr := cmd.Path, &startupLog{listening: make(chan string, 1)}
	cmd.Stderr = stderr
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	s := &Server{process: cmd.Process, exited: make(chan struct{})}
	go func() {
		_ = cmd.Wait() // it ends by being killed
		close(s.exited)
	}()
	t.Cleanup(func() {
		s.Kill()
		if t.Failed() {
			t.Logf("standard error of %s:\n%s", filepath.Base(binary), stderr.text.Bytes())
		}
	})

	select {
	case s.Addr = <-stderr.listening:
	case <-s.exited:
		t.Fatalf("%s ended before it listened", binary)
	case <-time.After(time.Minute):
		t.Fatalf("%s did not say where it listens", binary)
	}
	s.URL, s.SSEURL = "http://"+s.Addr+"/mcp", "http://"+s.Addr+"/sse"
	return s
}

// Kill ends the process without warning, and waits until it is gone.
func (s *Server) Kill() {
	_ = s.process.Kill() // it may have ended already
	<-s.exited
}

var listeningLine = regexp.MustCompile(`listening on http://([^/\s]+)/mcp`)

// A startupLog keeps a server's standard error and picks its address out of it.
type startupLog struct {
	text      bytes.Buffer
	listening chan string
	once      sync.Once
}

func (l *startupLog) Write(p []byte) (int, error) {
	l.text.Write(p)
	if m := listeningLine.FindSubmatch(l.text.Bytes()); m != nil {
		l.once.Do(func() { l.listening <- string(m[1]) })
	}
	return len(p), nil
}
