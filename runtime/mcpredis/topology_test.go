package mcpredis_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/mcpgen/mcpgen/internal/testport"
	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpredis"
)

func TestUnixSocketKeepsTheContract(t *testing.T) {
	t.Parallel()
	dir, err := os.MkdirTemp("", "redis") // a test's own folder is too long for a socket's name
	must(t, err)
	defer os.RemoveAll(dir)
	socket := filepath.Join(dir, "s")
	startRedis(t, "unixsocket "+socket, "requirepass s3cret")
	eventually(t, "the socket exists", func() bool { _, err := os.Stat(socket); return err == nil })
	keepsTheContract(t, "unix://:s3cret@"+socket+"?db=3")
}

// certificate is a key and its certificate for 127.0.0.1. There is only one,
// because a process reads the system's roots only once.
var certificate = sync.OnceValue(func() []byte {
	key, _ := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	template := &x509.Certificate{NotAfter: time.Now().Add(24 * time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}}
	public, _ := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	private, _ := x509.MarshalPKCS8PrivateKey(key)
	return append(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: public}), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private})...)
})

// withTLS returns the configuration for a TLS port that this process trusts.
func withTLS(t *testing.T) (addr, config string) {
	if runtime.GOOS != "linux" {
		t.Skip("SSL_CERT_FILE is not read on " + runtime.GOOS)
	}
	file, port := filepath.Join(t.TempDir(), "redis.pem"), testport.Reserve(t)
	must(t, os.WriteFile(file, certificate(), 0o600))
	t.Setenv("SSL_CERT_FILE", file)
	return "127.0.0.1:" + port, strings.Join([]string{
		"tls-port " + port, "tls-cert-file " + file, "tls-key-file " + file, "tls-ca-cert-file " + file,
		"tls-auth-clients no", "tls-replication yes", "tls-cluster yes",
	}, "\n")
}

func TestTLSKeepsTheContractAndChecksTheName(t *testing.T) {
	addr, config := withTLS(t)
	must(t, admin(t, startRedis(t, config)).Ping(t.Context()).Err())
	keepsTheContract(t, "rediss://"+addr)
	_, err := open(t, "rediss://"+strings.Replace(addr, "127.0.0.1", "localhost", 1), nil).Load(t.Context(), "task", "x")
	if err == nil || !strings.Contains(err.Error(), "certificate") {
		t.Errorf("a name that the certificate lacks gave %v", err)
	}
}

func TestTLSConnectionsThatRedisClosedFailNoOperation(t *testing.T) {
	addr, config := withTLS(t)
	raw := admin(t, startRedis(t, config))
	must(t, raw.Ping(t.Context()).Err())
	b := open(t, "rediss://"+addr+"?pool_size=8", &mcpredis.Options{Timeout: patience})
	for round := range 3 {
		race(t, b, b, func(i int, on mcp.Backend) error {
			_, err := on.Create(t.Context(), "task", strconv.Itoa(100*round+i), one, time.Hour, 1000)
			return err
		})
		if closed := raw.ClientKillByFilter(t.Context(), "TYPE", "normal").Val(); closed < 1 || closed > 8 {
			t.Fatalf("the pool had %d connections, want 1 to 8", closed)
		}
	}
	stats := raw.InfoMap(t.Context(), "stats")
	if made, _ := strconv.Atoi(stats.Item("Stats", "total_connections_received")); made == 0 || made > 3*8+3 {
		t.Errorf("300 operations made %d connections", made)
	}
}

func TestSentinelKeepsTheContract(t *testing.T) {
	t.Parallel()
	master := startRedis(t, "requirepass s3cret")
	sentinel := startProgram(t, "redis-sentinel", "requirepass other",
		"sentinel monitor main "+strings.Replace(master, ":", " ", 1)+" 1", "sentinel auth-pass main s3cret")
	keepsTheContract(t, "redis+sentinel://:s3cret@127.0.0.1:"+testport.Reserve(t)+","+sentinel+"/main/2?sentinel_password=other")
}

func TestSentinelWorksOverTLS(t *testing.T) {
	master, config := withTLS(t)
	must(t, admin(t, startRedis(t, config)).Ping(t.Context()).Err())
	sentinel, config := withTLS(t)
	must(t, admin(t, startProgram(t, "redis-sentinel", config, "sentinel monitor main "+strings.Replace(master, ":", " ", 1)+" 1")).Ping(t.Context()).Err())
	b := open(t, "rediss+sentinel://"+sentinel+"/main", &mcpredis.Options{Timeout: patience})
	swapNeedsTheCurrentValue(t, b, b)
	messagesArriveInOrder(t, b, b)
}

func TestSubscriptionLeavesAFormerMasterThatStillAnswers(t *testing.T) {
	former, next := startRedis(t), startRedis(t)
	sentinel := startProgram(t, "redis-sentinel", "sentinel monitor main "+strings.Replace(former, ":", " ", 1)+" 1")
	b, in := open(t, "redis+sentinel://"+sentinel+"/main", &mcpredis.Options{Timeout: time.Second}), newInbox()
	b.Subscribe(t.Context(), "news", in.deliver)

	raw := admin(t, sentinel)
	must(t, raw.Do(t.Context(), "SENTINEL", "REMOVE", "main").Err())
	must(t, raw.Do(t.Context(), "SENTINEL", "MONITOR", "main", "127.0.0.1", strings.TrimPrefix(next, "127.0.0.1:"), 1).Err())
	must(t, admin(t, former).ClientKillByFilter(t.Context(), "TYPE", "normal").Err()) // the pool, but not the subscription
	raw = admin(t, next)
	eventually(t, "the subscription is on the new master", func() bool {
		return raw.PubSubNumSub(t.Context(), "mcp:{0}:news").Val()["mcp:{0}:news"] == 1
	})
	in.expect(t, gap)
}

// startCluster returns the addresses of a cluster's masters, one for each
// configuration.
func startCluster(t *testing.T, configs ...string) (addrs []string) {
	ctx, n := t.Context(), len(configs)
	for i, config := range configs {
		bus := testport.Reserve(t)
		addr := startRedis(t, "cluster-enabled yes", "cluster-port "+bus, config)
		must(t, admin(t, addr).Do(ctx, "CLUSTER", "ADDSLOTSRANGE", i*16384/n, (i+1)*16384/n-1).Err())
		for _, other := range addrs {
			must(t, admin(t, other).Do(ctx, "CLUSTER", "MEET", "127.0.0.1", strings.TrimPrefix(addr, "127.0.0.1:"), bus).Err())
		}
		addrs = append(addrs, addr)
	}
	for _, addr := range addrs {
		raw := admin(t, addr)
		eventually(t, "the cluster is up", func() bool { return strings.Contains(raw.ClusterInfo(ctx).Val(), "cluster_state:ok") })
	}
	return addrs
}

func TestClusterKeepsTheContract(t *testing.T) {
	t.Parallel()
	const user = "user notes on >s3cret ~* &* +@all -@dangerous"
	addrs := startCluster(t, user, user, user)
	keepsTheContract(t, "redis+cluster://notes:s3cret@127.0.0.1:"+testport.Reserve(t)+","+addrs[1])
}

func TestClusterWorksOverTLS(t *testing.T) {
	addr, config := withTLS(t)
	startCluster(t, config+"\ncluster-announce-ip 127.0.0.1")
	b := open(t, "rediss+cluster://"+addr, &mcpredis.Options{Timeout: patience})
	swapNeedsTheCurrentValue(t, b, b)
	messagesArriveInOrder(t, b, b)
}

func TestClusterDoesNotRepeatAWriteWhoseReplyIsLost(t *testing.T) {
	t.Parallel()
	addr := startCluster(t, "cluster-announce-ip 127.0.0.1")[0]
	link := newLink(t, addr)
	link.spareLists.Store(true)
	must(t, admin(t, addr).ConfigSet(t.Context(), "cluster-announce-port", strings.TrimPrefix(link.url, "redis://127.0.0.1:")).Err())
	lostReplyIsAnError(t, link, open(t, strings.Replace(link.url, "redis", "redis+cluster", 1), nil))
}
