package mcpredis

import (
	"cmp"
	"strings"

	"github.com/mcpgen/mcpgen/runtime/internal/process"
	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
	"github.com/mcpgen/mcpgen/runtime/mcpmain"
)

// Setup defines the flag --redis URL, and returns a setup function for mcp.Main or
// mcphttp.Main. If the flag is given, that makes a [Backend] the server's, and
// closes it before the program exits. opts may be nil, and its Prefix defaults to
// "mcp:" and the server's name. Other users can see a command line, so give a URL
// that has a password through the environment: see [mcpmain.UseEnv].
func Setup(s *mcp.Server, opts *Options) func() error {
	var url string
	mcpmain.Define(mcpmain.Setting{
		Name: "redis", Placeholder: "url", Usage: "share sessions, tasks and rate limits with other replicas through this Redis",
		Decode: func(d *mcpjson.Decoder) { url = d.String() },
	})
	return func() error {
		if url == "" {
			return nil
		}
		o := *cmp.Or(opts, new(Options))
		name := strings.NewReplacer("{", "(", "}", ")").Replace(cmp.Or(s.Options.Name, process.Name()))
		o.Prefix = cmp.Or(o.Prefix, "mcp:"+name)
		backend, err := New(url, &o)
		if err != nil {
			return process.UsageError("--redis: " + err.Error())
		}
		s.Options.Backend = backend
		mcpmain.OnExit(func() { backend.Close() })
		return nil
	}
}
