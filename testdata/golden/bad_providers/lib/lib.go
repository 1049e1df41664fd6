package lib

//mcp:provide
func unexported() bool { return true }

type hidden struct{}

// Tool has a receiver that main cannot name, and a name that main has taken.
//
//mcp:tool
func (hidden) Tool() {}
