package replicas

import (
	"context"
	"io"
	"maps"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/mcpgen/mcpgen/interop/internal/judge"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// A shop is two replicas of examples/orders behind nginx, with one database, one
// Redis and an OpenID provider.
type shop struct {
	issuer, a, b, nginx *daemon
}

func startShop(t *testing.T) *shop {
	t.Helper()
	node := judge.Node(t, judge.Path("interop/replicas/testdata/issuer.mjs"))
	if _, err := os.Stat(judge.Path("interop/node_modules/oidc-provider")); err != nil {
		judge.Missing(t, "oidc-provider is not installed; run `npm ci` in interop: %v", err)
	}
	binary, redis := judge.Build(t, "examples/orders"), newRedis(t).start(t)
	s := &shop{issuer: newDaemon(t, node.Path), a: newDaemon(t, binary), b: newDaemon(t, binary)}
	s.issuer.args = append(node.Args[1:], s.issuer.port)
	s.issuer.start(t)
	s.nginx = startNginx(t, s.a.addr, s.b.addr)
	database := filepath.Join(t.TempDir(), "orders.db")
	for _, replica := range s.replicas() {
		replica.args = []string{
			"--http", replica.addr, "--database", database, "--redis", "redis://" + redis.addr,
			"--auth-issuer", "http://" + s.issuer.addr, "--auth-resource", s.nginx.url(),
			"--metrics", "--mask-errors", "--log-format", "json",
		}
		replica.start(t)
		t.Cleanup(replica.kill) // before the database's folder goes
	}
	return s
}

func (s *shop) replicas() []*daemon { return []*daemon{s.a, s.b} }

// A bearer is an access token.
type bearer string

func (s *shop) signIn(t *testing.T, client, resource, scopes string) bearer {
	t.Helper()
	form := url.Values{"grant_type": {"client_credentials"}, "resource": {resource}, "scope": {scopes}}
	req, err := http.NewRequestWithContext(t.Context(), http.MethodPost, "http://"+s.issuer.addr+"/token", strings.NewReader(form.Encode()))
	check(t, err)
	req.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	req.SetBasicAuth(client, "secret")
	resp, err := httpClient.Do(req)
	check(t, err)
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	check(t, err)
	token, ok := mcpjson.Raw(body).Get("access_token").Text()
	if !ok {
		t.Fatalf("the provider answered %s", body)
	}
	return bearer(token)
}

func (b bearer) sign(m message) message {
	header := http.Header{"Authorization": {"Bearer " + string(b)}}
	maps.Copy(header, m.header)
	m.header = header
	return m
}

func (b bearer) call(name string, arguments object) message {
	return b.sign(modern("tools/call", tool(name, arguments)))
}

// runs returns how often a replica has logged a call of a tool.
func runs(replica *daemon, name string) int { return strings.Count(replica.printed(), `"`+name+`"`) }

func TestOrdersReplicasShareOneLimitAndRollWithNoFailedCall(t *testing.T) {
	const all = "orders:read orders:write orders:stock"
	s := startShop(t)
	front, tea := s.nginx.url(), object{"sku": "tea"}
	ada, bob := s.signIn(t, "ada", front, all), s.signIn(t, "bob", front, all)

	t.Run("only the provider's tokens for this server and scope pass", func(t *testing.T) {
		modern("tools/call", tool("list_orders", nil)).send(t, front).is(t, http.StatusUnauthorized)
		s.signIn(t, "ada", s.a.url(), all).call("list_orders", nil).send(t, front).is(t, http.StatusUnauthorized)
		s.signIn(t, "ada", front, "orders:read").call("place_order", tea).send(t, front).is(t, http.StatusForbidden)
	})

	t.Run("one limit", func(t *testing.T) {
		// Each replica gets the whole limit of 10/h, so apart they would accept all.
		for i := range 20 {
			want := `"status":"placed"`
			if i >= 10 {
				want = "is limited to 10/h"
			}
			ada.call("place_order", tea).send(t, front).is(t, http.StatusOK).next(t, want)
		}
		eventually(t, "each replica has logged half of the calls", func() bool { return runs(s.a, "place_order") >= 10 && runs(s.b, "place_order") >= 10 })
		bob.call("place_order", tea).send(t, front).next(t, `"id":11`)
		bob.call("cancel_order", object{"id": 1}).send(t, front).next(t, "you have no order 1")
	})

	t.Run("rolling restart", func(t *testing.T) { s.roll(t, bob) })

	t.Run("the limit outlasts the replicas", func(t *testing.T) {
		for _, replica := range s.replicas() {
			ada.call("place_order", tea).send(t, replica.url()).next(t, "is limited to 10/h")
		}
	})

	t.Run("each replica has its probe and its metrics", func(t *testing.T) {
		for _, replica := range s.replicas() {
			get := message{method: http.MethodGet}
			get.send(t, "http://"+replica.addr+"/readyz").is(t, http.StatusOK)
			get.send(t, "http://"+replica.addr+"/metrics").is(t, http.StatusOK).next(t, `"restock"`)
		}
	})
}

// roll restarts each replica twice, while a caller of each era adds to the stock.
// The stock then shows that no call was lost or run twice.
func (s *shop) roll(t *testing.T, token bearer) {
	front, one := s.nginx.url(), object{"sku": "mug", "quantity": 1}
	stock := func() int64 {
		n, _ := token.call("restock", one).send(t, front).next(t, "stock").Get("result").Get("structuredContent").Get("stock").Int()
		return n
	}
	before := stock()
	in := session(token.sign(initialize()).send(t, front).is(t, http.StatusOK).header.Get("Mcp-Session-Id"))
	token.sign(in.post(object{"method": "notifications/initialized"})).send(t, front).is(t, http.StatusAccepted)

	ctx, stop := context.WithCancel(t.Context())
	var wg sync.WaitGroup
	defer wg.Wait()
	defer stop()
	var calls atomic.Int64
	for _, m := range []message{token.call("restock", one), token.call("restock", one), token.sign(in.request("tools/call", tool("restock", one)))} {
		wg.Go(func() {
			for ; ctx.Err() == nil; time.Sleep(10 * time.Millisecond) {
				if r := m.exchange(t.Context(), front); r.body.Get("result").Get("structuredContent").Get("stock") == nil {
					t.Errorf("a call got status %d: %.300s", r.status, r.body)
				}
				calls.Add(1)
			}
		})
	}
	serves := func(replica *daemon) {
		want := runs(replica, "restock") + 10
		eventually(t, "the replica serves calls", func() bool { return runs(replica, "restock") >= want })
	}
	for _, pair := range [][2]*daemon{{s.a, s.b}, {s.b, s.a}, {s.a, s.b}, {s.b, s.a}} {
		serves(pair[0])
		pair[0].stop(t)
		serves(pair[1])
		serves(pair[0].start(t))
	}
	stop()
	wg.Wait()
	if added := stock() - 1 - before; added != calls.Load() {
		t.Errorf("%d calls added %d to the stock", calls.Load(), added)
	}
	t.Logf("%d calls were served through 4 restarts", calls.Load())
}
