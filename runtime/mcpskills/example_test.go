package mcpskills_test

import (
	"context"
	"fmt"
	"testing/fstest"

	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
	"github.com/mcpgen/mcpgen/runtime/mcpskills"
)

func ExampleAdd() {
	// An embed.FS or an os.DirFS does as well.
	files := fstest.MapFS{
		"skills/refunds/SKILL.md": {Data: []byte("---\nname: refunds\ndescription: Refund an order.\n---\nCheck the date first.\n")},
	}
	s := mcp.NewServer(mcp.Options{Name: "shop"})
	mcp.Must(mcpskills.Add(s, files, mcpskills.Options{}))

	answer, err := s.Handle(context.Background(), []byte(`{"jsonrpc":"2.0","id":1,"method":"skills/list"}`))
	mcp.Must(err)
	for skill := range mcpjson.Raw(answer).Get("result").Get("skills").Elements() {
		fmt.Printf("%s %s\n", skill.Get("uri"), skill.Get("frontmatter"))
	}
	// Output: "skill://refunds/SKILL.md" {"name":"refunds","description":"Refund an order."}
}
