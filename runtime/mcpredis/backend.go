// Package mcpredis lets the replicas of a server share their state through
// Redis, so that any replica can take any request.
//
// Set a [Backend] as [mcp.Options.Backend], and give every replica the same
// MCP_STATE_KEY. Sessions and tasks then live in Redis, and cancellations,
// answers and change notifications travel through it. Tools need no change.
//
// Redis may be one server, a master that Sentinel watches, or a Redis Cluster
// of version 7 or later. It must allow scripts and pub/sub.
package mcpredis

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/mcpgen/mcpgen/runtime/mcp"
)

// Options configure a [Backend]. The zero value of each field is its default.
type Options struct {
	// Prefix starts the name of every key and channel. Replicas of one server
	// use the same prefix; different servers on one Redis database must not.
	// It cannot contain braces. Default: "mcp".
	Prefix string
	// Timeout limits each operation, connecting included. A subscription that
	// is silent for twice as long, despite pings, is replaced. Default: 2 s.
	Timeout time.Duration
}

// A Backend is an [mcp.Backend] on Redis. It is safe for concurrent use.
//
// On a broken connection, a read is tried again, and so is a write that was
// never sent. A write whose reply was lost may have been applied, so after an
// error its outcome is unknown.
type Backend struct {
	client    redis.UniversalClient
	cluster   *redis.ClusterClient // the same client, if it is a cluster's
	failsOver bool                 // the master can move to another server
	name      string               // for errors
	db        int
	prefix    string
	timeout   time.Duration

	lifetime context.Context
	end      context.CancelFunc
}

var _ mcp.Backend = (*Backend)(nil)

// New returns a backend for the Redis at a URL of one of these forms:
//
//	redis://[user:password@]host[:port][/db]
//	redis+sentinel://[user:password@]host[:port][,host[:port]...]/master[/db]
//	redis+cluster://[user:password@]host[:port][,host[:port]...]
//	unix://[user:password@]/path/to/socket[?db=N]
//
// For TLS, write rediss in place of redis. The hosts of a Sentinel URL are the
// sentinels, but its user and password are the master's; the sentinels' own are
// the options ?sentinel_username= and sentinel_password=.
//
// opts may be nil. New does not connect, so Redis need not be up yet; it fails
// only for a bad URL or option. No error repeats the URL.
func New(url string, opts *Options) (*Backend, error) {
	o := cmp.Or(opts, new(Options))
	if strings.ContainsAny(o.Prefix, "{}") {
		return nil, fmt.Errorf("mcpredis.Options.Prefix %q cannot contain braces", o.Prefix)
	}
	if o.Timeout < 0 {
		return nil, errors.New("mcpredis.Options.Timeout is negative")
	}
	b := &Backend{prefix: cmp.Or(o.Prefix, "mcp"), timeout: cmp.Or(o.Timeout, 2*time.Second)}
	location, err := parseURL(url)
	if err != nil {
		return nil, err
	}
	b.connect(location)
	b.lifetime, b.end = context.WithCancel(context.Background())
	return b, nil
}

// Close ends the subscriptions and connections. Later operations fail.
func (b *Backend) Close() error {
	b.end()
	return b.client.Close()
}

// index names the sorted set of a kind's ids, scored by when they expire. The
// braces end the prefix unambiguously, and keep a kind's keys on one shard.
func (b *Backend) index(kind string) string { return b.prefix + ":{" + kind + "}" }

func (b *Backend) key(kind, id string) string { return b.index(kind) + ":" + id }

// channel includes the database's number, because pub/sub ignores databases.
func (b *Backend) channel(topic string) string { return b.key(strconv.Itoa(b.db), topic) }
