package tools

import "example.com/demo/bad_expose/sdk"

//mcp:param id description="Too early."
//mcp:expose Get
//mcp:param number minimum=1
//mcp:expose Wacth
//mcp:expose Watch
//mcp:expose Pair
//mcp:expose Skip
//mcp:expose Find
//mcp:param State name=Sort
//mcp:param Stat minLength=1
//mcp:expose Open
//mcp:expose Timeout
//mcp:expose close
type Client = sdk.Client

//mcp:expose Get
type Defined sdk.Client

//mcp:expose Get
type Both struct {
	sdk.Client
	sdk.Other
}

//mcp:expose Get
type Generic[T any] struct{ sdk.Other }

//mcp:expose name=get
type Unnamed = sdk.Other

//mcp:expose Get
func Function() {}

type Box[T any] interface {
	//mcp:tool
	Open() T
}

type Number interface {
	~int
	//mcp:tool
	Double() int
}

type Literal = interface {
	//mcp:tool
	Close()
}
