package mcpredis

import (
	"context"
	"errors"
	"time"

	"github.com/redis/go-redis/v9"
)

// Expiry is by Redis's clock alone.
const clock = `
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
`

// The scripts that write take the record's key and its kind's index, then the
// id, value and time to live. SET is put's first write, because Redis enforces
// maxmemory on a script only until it has written.
const prelude = clock + `
local key, index, id, value, ttl = KEYS[1], KEYS[2], ARGV[1], ARGV[2], ARGV[3]
local function put()
	redis.call('SET', key, value, 'PX', ttl)
	redis.call('ZREMRANGEBYSCORE', index, '-inf', now - 1)
	redis.call('ZADD', index, now + ttl, id)
	if redis.call('PTTL', index) < tonumber(ttl) then
		redis.call('PEXPIRE', index, ttl)
	end
end
`

var (
	createScript = redis.NewScript(prelude + `
if redis.call('ZCOUNT', index, now, '+inf') >= tonumber(ARGV[4]) then
	return 0
end
put()
return 1`)

	// A time to live of 0 deletes. A value that is small or no larger than the
	// old one is let into a full Redis, by deleting first: that keeps leases and
	// sessions alive, and lets a task say that its result does not fit.
	swapScript = redis.NewScript(prelude + `
if redis.call('GET', key) ~= ARGV[4] then
	return 0
end
if ttl == '0' then
	redis.call('DEL', key)
	redis.call('ZREM', index, id)
	return 1
end
if #value <= math.max(#ARGV[4], 2048) then
	redis.call('DEL', key)
end
put()
return 1`)

	countScript = redis.NewScript(clock + `
local first = redis.call('ZRANGEBYSCORE', KEYS[1], now, '+inf', 'LIMIT', 0, 1)
return {redis.call('ZCOUNT', KEYS[1], now, '+inf'), first[1] or ''}`)
)

// Create implements [mcp.Backend].
func (b *Backend) Create(ctx context.Context, kind, id string, value []byte, ttl time.Duration, limit int) (bool, error) {
	return b.run(ctx, createScript, kind, id, value, milliseconds(ttl), limit)
}

// Load implements [mcp.Backend].
func (b *Backend) Load(ctx context.Context, kind, id string) (value []byte, err error) {
	err = b.do(ctx, reads, func(ctx context.Context) error {
		text, err := b.client.Get(ctx, b.key(kind, id)).Result()
		if err == nil {
			value = []byte(text)
		} else if errors.Is(err, redis.Nil) {
			return nil
		}
		return err
	})
	return value, err
}

// Count is the optional method that [mcp.Backend] describes. It returns how many
// unexpired records of a kind there are, and the id of the next to expire.
func (b *Backend) Count(ctx context.Context, kind string) (n int, next string, err error) {
	reply, err := b.eval(ctx, reads, countScript, []string{b.index(kind)})
	if pair, ok := reply.([]any); ok && len(pair) == 2 {
		count, _ := pair[0].(int64)
		next, _ = pair[1].(string)
		n = int(count)
	}
	return n, next, err
}

// Swap implements [mcp.Backend].
func (b *Backend) Swap(ctx context.Context, kind, id string, old, value []byte, ttl time.Duration) (bool, error) {
	if value == nil {
		return b.run(ctx, swapScript, kind, id, "", 0, old)
	}
	return b.run(ctx, swapScript, kind, id, value, milliseconds(ttl), old)
}

func (b *Backend) run(ctx context.Context, script *redis.Script, kind, id string, args ...any) (bool, error) {
	reply, err := b.eval(ctx, writes, script, []string{b.key(kind, id), b.index(kind)}, append([]any{id}, args...)...)
	return reply == int64(1), err
}

// eval runs a script. Its keys must have the same part in braces, for a cluster.
func (b *Backend) eval(ctx context.Context, e effect, script *redis.Script, keys []string, args ...any) (reply any, err error) {
	err = b.do(ctx, e, func(ctx context.Context) (err error) {
		reply, err = script.Run(ctx, b.client, keys, args...).Result()
		return err
	})
	return reply, err
}

// milliseconds is at least 1, as Redis refuses less.
func milliseconds(ttl time.Duration) int64 { return max(ttl.Milliseconds(), 1) }
