// Guarded is the HTTP server with the parts that production adds: tokens and
// telemetry, which its flags turn on.
package main

import (
	"github.com/mcpgen/mcpgen/interop/bench/servers/mcpgen"
	"github.com/mcpgen/mcpgen/runtime/mcpauth"
	"github.com/mcpgen/mcpgen/runtime/mcphttp"
	"github.com/mcpgen/mcpgen/runtime/mcpotel"
)

func main() {
	s, opts := mcpgen.NewMCPServer(), new(mcphttp.Options)
	mcphttp.Main(s, opts, mcpauth.Setup(opts), mcpotel.Setup(s, opts))
}
