package mcp_test

import (
	"context"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/mcpgen/mcpgen/runtime/mcp"
)

// askingTasks returns a client of a tool "job", which decodes its arguments and
// then asks for a confirmation under each key. With no keys it waits to be cancelled.
func askingTasks(t *testing.T, options mcp.Options) *peer {
	s := newServer(options)
	mcp.Must(s.AddTool(mcp.Tool{Name: "job", Task: mcp.TaskRequired}, textHandler(func(ctx context.Context, req *mcp.Request) (string, error) {
		d := req.Decoder()
		arguments, _ := d.Any("object").(map[string]any)
		if err := d.Err(); err != nil {
			return "", err
		}
		keys, _ := arguments["keys"].(string)
		if keys == "" {
			<-ctx.Done()
		}
		for _, key := range keys {
			if err := mcp.Confirm(ctx, string(key), "Sure?"); err != nil {
				return "", err
			}
		}
		return "done", nil
	})))
	return connect(t, s, modern, withTasks)
}

func withText(keys string, size int) string {
	return `"arguments":{"keys":"` + keys + `","text":"` + strings.Repeat("a", size) + `"}`
}

func TestSmallMessageLimitLeavesRoomForManyTasks(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := askingTasks(t, mcp.Options{MaxMessageBytes: 128 << 10})
		var ids []string
		for range 30 {
			ids = append(ids, p.startTask(withText("", 100_000)))
			p.status(ids[len(ids)-1], "working")
		}
		for _, id := range ids {
			p.result("tasks/cancel", id)
		}
	})
}

func TestArgumentsOfATaskCountOnceForAllItsRounds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := askingTasks(t, mcp.Options{MaxDecodedBytes: 1 << 20, MaxTaskBytes: 2 << 20})
		other := p.startTask(withText("", 500_000))
		id := p.startTask(withText("abcd", 500_000))
		for _, key := range "abcd" {
			p.status(id, "input_required")
			p.result("tasks/update", id+`,"inputResponses":{"`+string(key)+`":`+accept+`}`)
		}
		says(t, p.status(id, "completed").Get("result"), "done")
		p.result("tasks/cancel", other)
	})
}
