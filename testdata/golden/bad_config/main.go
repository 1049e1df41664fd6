//mcp:server name=1st http auth redis
package main

type Login struct {
	Password string `mcp:"secret"`
}

//mcp:config
type Config struct {
	PageSize  int `jsonschema:"default=900,maximum=500"`
	Page      struct{ Size int }
	Größe     int
	Keys      []string `mcp:"secret"`
	Token     string   `mcp:"secret"`
	TokenFile string
	Logins    []Login
	Redis     string
	NoAuth    bool
	Events    chan int
}

//mcp:config
type List []string

//mcp:config
type Generic[T any] struct{ Value T }

//mcp:config
type Text struct{ Value string }

func (*Text) UnmarshalText([]byte) error { return nil }

//mcp:provide
func again() Config { return Config{} }
