package dev

import (
	"context"
	"errors"
	"sync/atomic"

	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpclient"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
	"github.com/mcpgen/mcpgen/runtime/mcpproxy"
)

// A proxy keeps an upstream's standard error from its callers. Here the caller is the
// server's author, so a call that the process dies in says how.

// crashKey is the key under which a call's context holds its *crash.
type crashKey struct{}

type crash = atomic.Pointer[mcpclient.ExitError]

// start returns a connector that runs a command, and notes the calls that it dies in.
func start(command mcpclient.Command) mcpproxy.Connector {
	return func(ctx context.Context, opts *mcpclient.Options) (*mcpclient.Client, error) {
		opts.Interceptors = append(opts.Interceptors, noteCrash)
		return mcpclient.Start(ctx, command, opts)
	}
}

func noteCrash(next mcpclient.Sender) mcpclient.Sender {
	return func(ctx context.Context, req *mcpclient.Request) (mcpjson.Raw, error) {
		result, err := next(ctx, req)
		exit, died := errors.AsType[*mcpclient.ExitError](err)
		if noted, ok := ctx.Value(crashKey{}).(*crash); ok && died {
			noted.Store(exit)
		}
		return result, err
	}
}

func explainCrash(next mcp.Handler) mcp.Handler {
	return func(ctx context.Context, req *mcp.Request) (mcp.Result, error) {
		if req.Method != "tools/call" {
			return next(ctx, req)
		}
		noted := new(crash)
		result, err := next(context.WithValue(ctx, crashKey{}, noted), req)
		if exit := noted.Load(); exit != nil {
			return failedCall(exit), nil
		}
		return result, err
	}
}

func failedCall(err error) *mcp.ToolResult {
	result := mcp.TextResult(err.Error())
	result.IsError = true
	return result
}
