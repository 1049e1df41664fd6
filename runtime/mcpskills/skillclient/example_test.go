package skillclient_test

import (
	"context"
	"fmt"
	"io"
	"testing/fstest"

	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpclient"
	"github.com/mcpgen/mcpgen/runtime/mcpskills"
	"github.com/mcpgen/mcpgen/runtime/mcpskills/skillclient"
)

func ExampleList() {
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	s := mcp.NewServer(mcp.Options{Name: "shop"})
	mcp.Must(mcpskills.Add(s, fstest.MapFS{
		"refunds/SKILL.md":  {Data: []byte("---\nname: refunds\ndescription: Refund an order.\n---\nFollow policy.md.\n")},
		"refunds/policy.md": {Data: []byte("Thirty days.")},
	}, mcpskills.Options{}))
	fromClient, toServer := io.Pipe()
	fromServer, toClient := io.Pipe()
	go func() { _ = s.Serve(ctx, fromClient, toClient) }()
	c, err := mcpclient.Connect(ctx, fromServer, toServer, nil)
	mcp.Must(err)
	defer c.Close()

	for skill, err := range skillclient.List(ctx, c) {
		mcp.Must(err)
		policy, err := skill.ReadFile(ctx, "policy.md")
		mcp.Must(err)
		fmt.Printf("%s: %s %s\n", skill.Name, skill.Description, policy)
	}
	// Output: refunds: Refund an order. Thirty days.
}
