package replicas

import (
	"bytes"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/mcpgen/mcpgen/interop/internal/judge"
)

// patience bounds every wait for something that should happen.
const patience = 30 * time.Second

func TestMain(m *testing.M) {
	if err := os.Setenv("MCP_STATE_KEY", strings.Repeat("5a", 32)); err != nil {
		panic(err)
	}
	m.Run()
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func eventually(t *testing.T, what string, happened func() bool) {
	t.Helper()
	for start := time.Now(); !happened(); time.Sleep(20 * time.Millisecond) {
		if time.Since(start) > patience {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// A daemon is a program that listens on loopback and works in a scratch folder.
type daemon struct {
	addr, dir string
	program   string
	args      []string
	cmd       *exec.Cmd
	output    bytes.Buffer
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
	free, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	defer free.Close()
	d := &daemon{addr: free.Addr().String(), dir: t.TempDir(), program: program}
	t.Cleanup(func() {
		if d.kill(); t.Failed() {
			t.Logf("output of %s:\n%.4000s", name, &d.output)
		}
	})
	return d
}

func (d *daemon) start(t *testing.T) {
	t.Helper()
	cmd := exec.Command(d.program, d.args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = d.dir, &d.output, &d.output
	check(t, cmd.Start())
	d.cmd = cmd
	eventually(t, d.program+" listens", func() bool {
		conn, err := net.Dial("tcp", d.addr)
		return err == nil && conn.Close() == nil
	})
}

func (d *daemon) kill() {
	if d.cmd != nil {
		_, _ = d.cmd.Process.Kill(), d.cmd.Wait() // Wait reports the kill
		d.cmd = nil
	}
}

// A cluster is two replicas, their Redis, and nginx in front at url.
type cluster struct {
	binary       string
	redis, nginx *daemon
	a, b         *judge.Server
	url          string
}

func startCluster(t *testing.T) *cluster {
	t.Helper()
	c := newCluster(t)
	c.redis.start(t)
	c.serve(t)
	return c
}

func newCluster(t *testing.T) *cluster {
	t.Helper()
	c := &cluster{redis: newDaemon(t, "redis-server"), nginx: newDaemon(t, "nginx")}
	_, port, _ := strings.Cut(c.redis.addr, ":")
	c.redis.args = []string{"--bind", "127.0.0.1", "--port", port, "--save", "", "--appendonly", "yes"}
	return c
}

// serve starts the replicas and nginx.
func (c *cluster) serve(t *testing.T) {
	t.Helper()
	c.binary = judge.Build(t, "examples/conformance")
	c.a, c.b = c.startReplica(t), c.startReplica(t)
	site := documentedSite(t, map[string]string{"127.0.0.1:8080": c.nginx.addr, "127.0.0.1:8081": c.a.Addr, "127.0.0.1:8082": c.b.Addr})
	check(t, os.WriteFile(filepath.Join(c.nginx.dir, "nginx.conf"), fmt.Appendf(nil, nginxFrame, site), 0o600))
	c.nginx.args = []string{"-p", c.nginx.dir, "-c", "nginx.conf", "-e", "stderr"}
	c.nginx.start(t)
	c.url = "http://" + c.nginx.addr + "/mcp"
}

func (c *cluster) startReplica(t *testing.T) *judge.Server {
	t.Helper()
	return judge.Serve(t, c.binary, "--redis", "redis://"+c.redis.addr)
}

// nginxFrame keeps nginx to one process and to its scratch folder.
const nginxFrame = `daemon off;
master_process off;
pid nginx.pid;
events {}
http {
    log_format upstreams $upstream_addr;
    access_log upstreams.log upstreams;
    client_body_temp_path body;
    proxy_temp_path proxy;
    fastcgi_temp_path fastcgi;
    uwsgi_temp_path uwsgi;
    scgi_temp_path scgi;
%s}
`

func documentedSite(t *testing.T, addresses map[string]string) string {
	t.Helper()
	page, err := os.ReadFile(judge.Path("docs/deployment.md"))
	check(t, err)
	_, site, _ := strings.Cut(string(page), "```nginx")
	site, _, _ = strings.Cut(site, "```")
	for documented, actual := range addresses {
		if strings.Count(site, documented) != 1 {
			t.Fatalf("the nginx block of docs/deployment.md must name %s once:\n%s", documented, site)
		}
		site = strings.Replace(site, documented, actual, 1)
	}
	return site
}

// requireBothServed fails unless nginx gave each replica at least a third of the requests.
func (c *cluster) requireBothServed(t *testing.T) {
	t.Helper()
	log, err := os.ReadFile(filepath.Join(c.nginx.dir, "upstreams.log"))
	check(t, err)
	a, b := bytes.Count(log, []byte(c.a.Addr+"\n")), bytes.Count(log, []byte(c.b.Addr+"\n"))
	if t.Logf("the replicas served %d and %d requests", a, b); 2*min(a, b) <= max(a, b) {
		t.Error("nginx did not share the requests")
	}
}

// askRedis returns Redis's raw reply to an inline command.
func (c *cluster) askRedis(t *testing.T, command string) string {
	t.Helper()
	conn, err := net.Dial("tcp", c.redis.addr)
	check(t, err)
	defer conn.Close()
	check(t, conn.SetDeadline(time.Now().Add(patience)))
	_, err = io.WriteString(conn, command+"\r\nQUIT\r\n")
	check(t, err)
	reply, err := io.ReadAll(conn)
	check(t, err)
	return string(reply)
}
