package mcpredis

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"
	"syscall"

	"github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/maintnotifications"
)

// connect sets up the client for a location. go-redis must not retry, as it
// would repeat a write whose reply was lost. Nothing here uses RESP3's push
// messages, whose handling logs when a link breaks.
func (b *Backend) connect(l location) {
	const resp2, noRetries = 2, -1
	quiet := &maintnotifications.Config{Mode: maintnotifications.ModeDisabled}
	switch t := b.timeout; {
	case l.sentinel != nil:
		o := l.sentinel
		o.MaxRetries, o.DialerRetries, o.Dialer = noRetries, 1, b.dialer(o.TLSConfig)
		o.DialTimeout, o.ReadTimeout, o.WriteTimeout, o.PoolTimeout = t, t, t, t
		o.Protocol, o.DisableIdentity, o.ContextTimeoutEnabled = resp2, true, true
		b.client, b.db, b.failsOver = redis.NewFailoverClient(o), o.DB, true
		b.name = "redis " + o.MasterName + " of the sentinels at " + strings.Join(o.SentinelAddrs, ",")
	case l.cluster != nil:
		o := l.cluster
		o.MaxRetries, o.DialerRetries, o.Dialer = noRetries, 1, b.dialer(o.TLSConfig)
		o.DialTimeout, o.ReadTimeout, o.WriteTimeout, o.PoolTimeout = t, t, t, t
		o.Protocol, o.DisableIdentity, o.ContextTimeoutEnabled = resp2, true, true
		o.MaintNotificationsConfig, o.DisableRoutingPolicies = quiet, true
		b.name = "redis cluster at " + strings.Join(o.Addrs, ",")
		b.cluster = redis.NewClusterClient(o)
		b.cluster.AddHook(redirectsOnly{})
		b.client, b.failsOver = b.cluster, true
	default:
		o := l.single
		o.MaxRetries, o.DialerRetries, o.Dialer = noRetries, 1, b.dialer(o.TLSConfig)
		o.DialTimeout, o.ReadTimeout, o.WriteTimeout, o.PoolTimeout = t, t, t, t
		o.Protocol, o.DisableIdentity, o.ContextTimeoutEnabled = resp2, true, true
		o.MaintNotificationsConfig = quiet
		b.client, b.db, b.name = redis.NewClient(o), o.DB, "redis at "+o.Addr
	}
}

// An effect says whether a command may be repeated once Redis has had it.
type effect bool

const (
	reads  effect = false
	writes effect = true
)

// do runs a command within the timeout. If a pooled connection turns out to be
// broken, it tries another where that cannot apply a write twice.
func (b *Backend) do(ctx context.Context, e effect, command func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, b.timeout)
	defer cancel()
	err := command(ctx)
	if mayRetry(err, e) {
		// What broke one idle connection has most likely broken them all.
		for tries := b.client.PoolStats().IdleConns + 1; tries > 0 && mayRetry(err, e); tries-- {
			err = command(ctx)
		}
	}
	if err == nil {
		return nil
	}
	b.locateAgain()
	return fmt.Errorf("%s: %w", b.name, err)
}

func mayRetry(err error, e effect) bool {
	if failure, ok := errors.AsType[*net.OpError](err); ok {
		return !failure.Timeout() && (failure.Op == "write" || failure.Op == "read" && e == reads)
	}
	return e == reads && (errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF))
}

// locateAgain asks a cluster for its masters in the background. A master that
// is dead sends no redirect, so go-redis would go on trying it for a minute.
func (b *Backend) locateAgain() {
	if b.cluster != nil {
		b.cluster.ReloadState(b.lifetime)
	}
}

// redirectsOnly makes a cluster's client follow redirects, but not use the same
// allowance to repeat a command after a network error.
type redirectsOnly struct{}

type sentOnce struct{ redis.Cmder }

func (sentOnce) NoRetry() bool { return true }

func (redirectsOnly) ProcessHook(next redis.ProcessHook) redis.ProcessHook {
	return func(ctx context.Context, cmd redis.Cmder) error { return next(ctx, sentOnce{cmd}) }
}

func (redirectsOnly) DialHook(next redis.DialHook) redis.DialHook { return next }

func (redirectsOnly) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return next
}

func (b *Backend) dialer(config *tls.Config) func(context.Context, string, string) (net.Conn, error) {
	dial := redis.NewDialer(&redis.Options{DialTimeout: b.timeout, TLSConfig: config})
	return func(ctx context.Context, network, addr string) (net.Conn, error) {
		conn, err := dial(ctx, network, addr)
		if err != nil {
			closed, _ := net.Pipe()
			return &failedDial{closed, err}, nil
		}
		if secure, ok := conn.(*tls.Conn); ok {
			return checkedTLS{secure, secure.NetConn().(syscall.Conn)}, nil
		}
		return conn, nil
	}
}

// A checkedTLS shows its socket to go-redis's pool, which then discards an idle
// connection that Redis has closed, as it does without TLS.
type checkedTLS struct {
	net.Conn
	socket syscall.Conn
}

func (c checkedTLS) SyscallConn() (syscall.RawConn, error) { return c.socket.SyscallConn() }

// A failedDial reports its error when used. Told of it sooner, go-redis would
// write to its logger, which is global and so the program's to set, and would
// go on refusing commands for up to a second after Redis is back.
type failedDial struct {
	net.Conn
	err error
}

func (c *failedDial) Read([]byte) (int, error)  { return 0, c.err }
func (c *failedDial) Write([]byte) (int, error) { return 0, c.err }
