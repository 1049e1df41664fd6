package mcpproxy_test

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpclient"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

func TestTasksPassThroughWithStatusAndAsks(t *testing.T) {
	for caller, wantPolls := range map[string]bool{modern: true, handshake: false} {
		t.Run(caller, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				r := newRemote(modern)
				starts := countStarts(r)
				r.add(mcp.Tool{Name: "job", Task: mcp.TaskRequired}, func(ctx context.Context) (string, error) {
					mcp.Progress(ctx, 1, 0, "halfway")
					time.Sleep(time.Minute)
					return interview(ctx)
				})
				r.tool("plain", says("at once"))
				var polled, status record
				opts := obliging
				opts.Interceptors = []mcpclient.Interceptor{func(next mcpclient.Sender) mcpclient.Sender {
					return func(ctx context.Context, req *mcpclient.Request) (mcpjson.Raw, error) {
						if req.Method == "tasks/get" {
							polled.add(req.Name())
						}
						return next(ctx, req)
					}
				}}
				c := through(t, r, caller, opts)
				same(t, call(t.Context(), c, "plain"), "at once")
				same(t, polled.String(), "")

				result, err := c.CallTool(t.Context(), "job", nil, &mcpclient.CallOptions{Progress: func(p mcpclient.Progress) { status.add(p.Message) }})
				check(t, err)
				same(t, result.Text(), "re first, re second, sampled, file:///caller")
				contains(t, status.String(), "halfway")
				same(t, polled.String() != "", wantPolls)
				same(t, starts.Load(), 2)
			})
		})
	}
}

func TestFailedTaskKeepsItsError(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRemote(modern)
		r.add(mcp.Tool{Name: "job", Task: mcp.TaskRequired}, func(context.Context) (string, error) {
			return "", &mcp.Error{Code: 7, Message: "out of paper"}
		})
		same(t, call(t.Context(), through(t, r, modern, mcpclient.Options{}), "job"), "refused: out of paper")
		contains(t, call(t.Context(), through(t, r, modern, mcpclient.Options{NoTasks: true}), "job"), "supports tasks")
	})
}

func TestCancellationReachesTheUpstream(t *testing.T) {
	eachPairing(t, func(t *testing.T, caller, upstream string) {
		r := newRemote(upstream)
		var ended record
		for name, mode := range map[string]mcp.TaskMode{"call": mcp.TaskNever, "task": mcp.TaskOptional} {
			r.add(mcp.Tool{Name: name, Task: mode}, func(ctx context.Context) (string, error) {
				<-ctx.Done()
				ended.add(name)
				return "", ctx.Err()
			})
		}
		c := through(t, r, caller, obliging)
		for _, name := range []string{"call", "task"} {
			ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
			contains(t, call(ctx, c, name), "deadline exceeded")
			cancel()
			time.Sleep(time.Minute)
		}
		same(t, ended.String(), "call; task")
	})
}
