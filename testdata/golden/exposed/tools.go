package main

import (
	"context"
	"errors"

	"example.com/demo/exposed/sdk"
	"github.com/mcpgen/mcpgen/runtime/mcp"
)

//mcp:expose Get name=get_issue readonly
//mcp:param owner name=account description="Who owns it."
//mcp:expose List name=list_issues tags=url
//mcp:param owner default=me
//mcp:expose Count description="Counts by Go names."
//mcp:param State name=state enum=open enum=closed
//mcp:param Labels required=false maxItems=1
//mcp:param Debug hidden
//mcp:expose Label
//mcp:expose Quota
//mcp:expose Get title="Get an issue"
//mcp:param number minimum=0
type Issues = sdk.Issues

//mcp:expose Put
type Both struct{ sdk.Cache[[]int] }

//mcp:expose Ping
type Store interface {
	sdk.Pinger

	// Find returns what a key holds.
	//
	//mcp:tool readonly
	//mcp:param key minLength=1
	Find(ctx context.Context, key string, opts ...sdk.Option) (string, *sdk.Response, error)
}

type (
	store   struct{}
	pointer = *store
)

func (*store) Ping(context.Context, ...any) error { return errors.New("down") }

func (*store) Find(_ context.Context, key string, _ ...sdk.Option) (string, *sdk.Response, error) {
	return "at " + key, nil, nil
}

// Size has a receiver that is an alias of a pointer.
//
//mcp:tool
func (pointer) Size() int { return 7 }

func main() { mcp.Main(NewMCPServer(Both{}, new(Issues), new(store), new(store))) }
