package mcpredis_test

import (
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/mcpgen/mcpgen/internal/testport"
	"github.com/mcpgen/mcpgen/runtime/mcpredis"
)

// patience bounds every wait for something that should happen.
const patience = 30 * time.Second

func eventually(t *testing.T, what string, happened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !happened(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

func listen(t *testing.T) net.Listener {
	t.Helper()
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { l.Close() })
	return l
}

// startRedis runs a redis-server until the test ends, and returns its address.
func startRedis(t *testing.T, config ...string) string {
	t.Helper()
	return startProgram(t, "redis-server", config...)
}

func startProgram(t *testing.T, name string, config ...string) string {
	t.Helper()
	program, err := exec.LookPath(name)
	if err != nil {
		if os.Getenv("CI") == "true" {
			t.Fatal(err)
		}
		t.Skip(name + " is not installed")
	}
	port := testport.Reserve(t)
	cmd := exec.Command(program, "redis.conf")
	cmd.Dir = t.TempDir()
	config = append(config, "bind 127.0.0.1", "port "+port, `save ""`)
	if err := os.WriteFile(filepath.Join(cmd.Dir, "redis.conf"), []byte(strings.Join(config, "\n")), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = cmd.Process.Kill(), cmd.Wait() })
	eventually(t, name+" listens", func() bool {
		conn, err := net.Dial("tcp", "127.0.0.1:"+port)
		return err == nil && conn.Close() == nil
	})
	return "127.0.0.1:" + port
}

// admin returns a plain client, to set up and inspect a server with.
func admin(t *testing.T, addr string) *redis.Client {
	raw := redis.NewClient(&redis.Options{Addr: addr, Protocol: 2})
	t.Cleanup(func() { raw.Close() })
	return raw
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, url string, opts *mcpredis.Options) *mcpredis.Backend {
	t.Helper()
	b, err := mcpredis.New(url, opts)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { b.Close() })
	return b
}

// A link stands between a backend and Redis, and breaks as networks do.
type link struct {
	url string
	// Raising era silences the connections made so far, without closing them.
	era atomic.Int32
	// cutNextReply closes the connection in place of the next reply.
	cutNextReply atomic.Bool
	// spareLists exempts arrays, such as a cluster's shape, from cutNextReply.
	spareLists atomic.Bool
	// down closes each new connection.
	down atomic.Bool
}

func newLink(t *testing.T, redis string) *link {
	listener := listen(t)
	l := &link{url: "redis://" + listener.Addr().String()}
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			go l.serve(client, redis)
		}
	}()
	return l
}

func (l *link) serve(client net.Conn, redis string) {
	defer client.Close()
	server, err := net.Dial("tcp", redis)
	if err != nil {
		return
	}
	defer server.Close()
	if l.down.Load() {
		return
	}
	go func() {
		_, _ = io.Copy(server, client)
		server.Close()
	}()
	era := l.era.Load()
	for reply := make([]byte, 4096); ; {
		n, err := server.Read(reply)
		if err != nil || (reply[0] != '*' || !l.spareLists.Load()) && l.cutNextReply.Swap(false) {
			return
		}
		if era == l.era.Load() {
			_, _ = client.Write(reply[:n])
		}
	}
}

// An inbox collects what a subscription delivers.
type inbox chan []byte

func newInbox() inbox { return make(inbox, 1000) }

func (in inbox) deliver(message []byte) { in <- message }

// gap stands for a nil message in expect.
const gap = "(gap)"

func (in inbox) expect(t *testing.T, want string) {
	t.Helper()
	select {
	case got := <-in:
		if got == nil {
			got = []byte(gap)
		}
		if string(got) != want {
			t.Fatalf("delivered %q, want %q", got, want)
		}
	case <-time.After(patience):
		t.Fatalf("%q was not delivered", want)
	}
}

// is returns a check of the outcome of Create, Swap or Publish.
func is(t *testing.T, want bool) func(bool, error) {
	return func(got bool, err error) {
		t.Helper()
		if got != want || err != nil {
			t.Fatalf("got %v, %v; want %v", got, err, want)
		}
	}
}
