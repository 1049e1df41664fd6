package corpus

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/internal/heaptest"
	"github.com/mcpgen/mcpgen/runtime/mcp"
)

// swell returns a value with one array or map in it repeated to about size
// bytes of JSON, and whether it had one. Which one is left to chance.
func swell(t *testing.T, g *rand.Rand, v any, size int) (any, bool) {
	deeper := g.IntN(3) > 0
	switch v := v.(type) {
	case []any:
		if len(v) == 0 {
			break
		}
		i := g.IntN(len(v))
		if deeper {
			if item, ok := swell(t, g, v[i], size); ok {
				return []any{item}, true
			}
		}
		return slices.Repeat(v[i:i+1], size/(len(marshal(t, v[i]))+1)), true
	case map[string]any:
		keys := slices.Sorted(maps.Keys(v))
		g.Shuffle(len(keys), func(i, j int) { keys[i], keys[j] = keys[j], keys[i] })
		for _, key := range keys {
			if isMapKey(key) && !deeper {
				entries := map[string]any{}
				for i := range size / (len(marshal(t, v[key])) + 8) {
					entries[strconv.Itoa(i)] = v[key]
				}
				return entries, true
			}
			if member, ok := swell(t, g, v[key], size); ok {
				v[key] = member
				return v, true
			}
		}
	}
	return v, false
}

// isMapKey tells the keys that instances gives to maps from the names of fields.
func isMapKey(key string) bool { return slices.Contains(samples, any(key)) }

func liveHeap() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

// decodedSize calls a tool, and measures the heap that its argument alone keeps
// alive. It is zero if the call is refused.
func decodedSize(t *testing.T, s *mcp.Server, relay *Relay, tool *tool, arguments []byte) (size int, answer string) {
	*relay = Relay{}
	relay.Give = reflect.Zero(tool.result).Interface() // spares encoding it all again
	result, err := s.CallTool(t.Context(), nil, tool.Name, arguments)
	if err != nil {
		t.Fatal(err)
	}
	if result.IsError {
		return 0, result.Text()
	}
	liveHeap() // empties the pools
	size = liveHeap()
	relay.Got = nil
	return size - liveHeap(), ""
}

func TestDecodedArgumentsStayWithinTheBudget(t *testing.T) {
	heaptest.NeedRealAllocator(t)
	const budget, refusal = 256 << 10, "(Options.MaxDecodedBytes)"
	relay, server := new(Relay), mcp.NewServer(mcp.Options{MaxDecodedBytes: budget})
	RegisterMCP(server, relay)
	refused, nearLimit := 0, 0
	for _, tool := range tools(t, false) {
		schema, g := compile(t, tool.Input), newInstances(tool.random)
		for range 12 {
			// The size falls until the call fits, so what is measured is near the limit.
			seed := marshal(t, g.of(schema, 0))
			choices := g.Uint64()
			for size := budget / 2; size > 1000; size = size * 2 / 3 {
				instance, ok := swell(t, rand.New(rand.NewPCG(choices, 1)), parse(t, seed), size)
				if !ok {
					break
				}
				sent := marshal(t, instance)
				kept, failure := decodedSize(t, server, relay, tool, sent)
				if strings.Contains(failure, refusal) {
					refused++
					continue
				}
				if kept > budget {
					t.Fatalf("%s keeps %d bytes of %d from %d bytes of %.300s", tool.Name, kept, budget, len(sent), sent)
				}
				if kept > budget/4 {
					nearLimit++
				}
				break
			}
		}
	}
	if t.Log(refused, "refused,", nearLimit, "near the limit"); refused < 25 || nearLimit < 25 {
		t.Error("too few calls came near the limit to prove much")
	}
}

func TestMaxItemsStopsGeneratedCodeAtTheFirstExcessItem(t *testing.T) {
	const items = 100_000
	for name, field := range map[string]string{"tagged": `"name":"a","slug":"a","tags"`, "bounded": `"Null":null,"List"`} {
		tool := toolNamed(t, name)
		sent := fmt.Appendf(nil, `{%s:[%s"last"]}`, field, strings.Repeat(`"item",`, items-1))
		var failure string
		allocations := testing.AllocsPerRun(1, func() { _, failure = tool.call(t, sent, nil) })
		if !strings.HasSuffix(failure, ": must have at most 2 items, got 100000") || allocations > 200 {
			t.Errorf("%s: %v allocations, and %s", name, allocations, failure)
		}
	}
}
