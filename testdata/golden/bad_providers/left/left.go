package left

type Out struct{ n int }

//mcp:provide
func New() *Out { return nil }
