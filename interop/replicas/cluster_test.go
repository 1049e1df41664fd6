package replicas

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/mcpgen/mcpgen/interop/internal/judge"
)

// patience bounds every wait for something that should happen.
const patience = 90 * time.Second

func TestMain(m *testing.M) {
	if err := os.Setenv("MCP_STATE_KEY", strings.Repeat("5a", 32)); err != nil {
		panic(err)
	}
	var err error
	if built.dir, err = os.MkdirTemp("", "replicas"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(built.dir)
	m.Run()
}

// built holds the programs that the tests share, as linking takes longer than most tests.
var built struct {
	sync.Mutex
	dir string
}

// build is judge.Build, once for each program.
func build(t *testing.T, dir string) string {
	t.Helper()
	built.Lock()
	defer built.Unlock()
	binary := filepath.Join(built.dir, filepath.Base(dir))
	if _, err := os.Stat(binary); err != nil {
		check(t, os.Rename(judge.Build(t, dir), binary))
	}
	return binary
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
	return &cluster{redis: newRedis(t, "--appendonly", "yes")}
}

// serve starts the replicas and nginx.
func (c *cluster) serve(t *testing.T) {
	t.Helper()
	c.binary = build(t, "examples/conformance")
	c.a, c.b = c.startReplica(t), c.startReplica(t)
	c.nginx = startNginx(t, c.a.Addr, c.b.Addr)
	c.url = c.nginx.url()
}

// startNginx starts the documented configuration in front of two replicas.
func startNginx(t *testing.T, a, b string) *daemon {
	t.Helper()
	nginx := newDaemon(t, "nginx")
	site := documentedSite(t, map[string]string{"127.0.0.1:8080": nginx.addr, "127.0.0.1:8081": a, "127.0.0.1:8082": b})
	check(t, os.WriteFile(filepath.Join(nginx.dir, "nginx.conf"), fmt.Appendf(nil, nginxFrame, site), 0o600))
	nginx.args = []string{"-p", nginx.dir, "-c", "nginx.conf", "-e", "stderr"}
	nginx.start(t)
	return nginx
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
