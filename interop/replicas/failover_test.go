package replicas

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/mcpgen/mcpgen/internal/testport"
)

// failureMillis is how long a Redis must be silent to be taken for dead. It is
// long enough not to be met on a busy machine.
const failureMillis = "5000"

// crashAheadOfStandby kills a master after it has taken writes that its standby
// never got: new tasks, and results of new and of older ones.
func (s *site) crashAheadOfStandby(t *testing.T, master, standby *daemon) {
	t.Helper()
	standby.await(t, "INFO replication", "master_link_status:up")
	s.progress(t)
	master.order(t, "ACL SETUSER default -psync -sync\r\nCLIENT KILL TYPE replica")
	s.progress(t)
	const tasks = "ZCARD mcp:{task}"
	has, kept := master.number(t, tasks, ":"), standby.number(t, "READONLY\r\n"+tasks, "\n:")
	if t.Logf("the master dies with %d tasks, of which its standby has %d", has, kept); kept >= has {
		t.Fatal("the standby is not behind")
	}
	master.kill()
	standby.await(t, "INFO replication", "role:master")
	s.progress(t)
}

func sentinelFailover(t *testing.T, worker string) {
	master := newRedis(t).start(t)
	standby := newRedis(t, "--replicaof", "127.0.0.1", master.port).start(t)
	standby.await(t, "INFO replication", "master_link_status:up")
	var sentinels []*daemon
	var addrs []string
	for range 3 {
		d := newDaemon(t, "redis-sentinel")
		config := fmt.Sprintf("bind 127.0.0.1\nport %s\nsentinel monitor main 127.0.0.1 %s 2\n", d.port, master.port) +
			"sentinel down-after-milliseconds main " + failureMillis + "\nsentinel failover-timeout main 10000\n"
		check(t, os.WriteFile(filepath.Join(d.dir, "sentinel.conf"), []byte(config), 0o600))
		d.args = []string{"sentinel.conf"}
		sentinels, addrs = append(sentinels, d.start(t)), append(addrs, d.addr)
	}
	for _, d := range sentinels {
		d.await(t, "INFO sentinel", "slaves=1,sentinels=3")
	}

	s := startSite(t, worker, "redis+sentinel://"+strings.Join(addrs, ",")+"/main")
	s.crashAheadOfStandby(t, master, standby)
	s.requireCancellationsCross(t)
	s.verify(t)
}

func clusterFailover(t *testing.T, worker string) {
	var nodes []*daemon
	var addrs []string
	for range 5 {
		bus := testport.Reserve(t)
		d := newRedis(t, "--cluster-enabled", "yes", "--cluster-port", bus, "--cluster-node-timeout", failureMillis,
			"--cluster-replica-validity-factor", "0", "--cluster-allow-replica-migration", "no").start(t)
		for _, other := range nodes {
			other.order(t, "CLUSTER MEET 127.0.0.1 "+d.port+" "+bus)
		}
		nodes, addrs = append(nodes, d), append(addrs, d.addr)
	}
	// The tasks and the bus have a master and a standby each, so that the loss of
	// the first interrupts no subscription. A third master has all other slots.
	tasks, tasksStandby, bus, busStandby, rest := nodes[0], nodes[1], nodes[2], nodes[3], nodes[4]
	tasksSlot, busSlot := rest.number(t, "CLUSTER KEYSLOT task", ":"), rest.number(t, "CLUSTER KEYSLOT 0", ":")
	low, high := min(tasksSlot, busSlot), max(tasksSlot, busSlot)
	tasks.order(t, fmt.Sprint("CLUSTER ADDSLOTS ", tasksSlot))
	bus.order(t, fmt.Sprint("CLUSTER ADDSLOTS ", busSlot))
	rest.order(t, fmt.Sprint("CLUSTER ADDSLOTSRANGE 0 ", low-1, low+1, high-1, high+1, 16383))
	for standby, master := range map[*daemon]*daemon{tasksStandby: tasks, busStandby: bus} {
		id := strings.Fields(master.ask(t, "CLUSTER MYID"))[1]
		standby.await(t, "CLUSTER REPLICATE "+id, "+OK\r\n+OK")
		for _, d := range nodes {
			d.await(t, "CLUSTER NODES", "slave "+id)
		}
	}
	for _, d := range nodes {
		d.await(t, "CLUSTER INFO", "cluster_state:ok")
	}

	s := startSite(t, worker, "redis+cluster://"+strings.Join(addrs, ","))
	s.crashAheadOfStandby(t, tasks, tasksStandby)

	// A planned failover leaves the subscriptions on a node that is still alive.
	var asked time.Time
	eventually(t, "the bus has a new master", func() bool {
		if time.Since(asked) > 10*time.Second { // Redis gives up an attempt after five
			asked = time.Now()
			busStandby.ask(t, "CLUSTER FAILOVER")
		}
		return strings.Contains(busStandby.ask(t, "INFO replication"), "role:master")
	})
	busStandby.await(t, "PUBSUB SHARDNUMSUB mcp:{0}:events", ":2")
	s.requireCancellationsCross(t)
	s.progress(t)
	s.verify(t)
}
