package mcpredis

import (
	"context"
	"time"

	"github.com/redis/go-redis/v9"
)

// A bucket is one number: the time at which it will be full again, in microseconds
// of Redis's clock. Each token that is taken moves that on by one interval.
var takeScript = redis.NewScript(`
local time = redis.call('TIME')
local now = time[1] * 1000000 + time[2]
local interval, count = tonumber(ARGV[1]), tonumber(ARGV[2])
local full = math.max(tonumber(redis.call('GET', KEYS[1])) or 0, now) + interval
local wait = full - now - interval * count
if wait > 0 then
	return wait
end
redis.call('SET', KEYS[1], string.format('%.0f', full), 'PX', string.format('%.0f', (full - now) / 1000 + 1))
return 0`)

// Take implements mcprate.Counter. A bucket is one key, which expires once the
// bucket is full. It has no braces, so a cluster spreads the buckets over its shards.
func (b *Backend) Take(ctx context.Context, key string, count int, per time.Duration) (time.Duration, error) {
	interval := max(per.Microseconds()/int64(max(count, 1)), 1)
	reply, err := b.eval(ctx, writes, takeScript, []string{b.prefix + ":rate1:" + key}, interval, count)
	wait, _ := reply.(int64)
	return time.Duration(wait) * time.Microsecond, err
}
