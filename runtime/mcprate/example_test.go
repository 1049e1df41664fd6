package mcprate_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcprate"
)

func ExampleLimit() {
	s := mcp.NewServer(mcp.Options{})
	tool := mcp.Tool{Name: "export", Hooks: []mcp.Hook{mcprate.Limit(mcprate.Rate{Count: 2, Per: time.Hour})}}
	mcp.Must(s.AddTool(tool, func(context.Context, *mcp.Request) (*mcp.ToolResult, error) {
		return mcp.TextResult("exported"), nil
	}))

	for _, subject := range []string{"ann", "ann", "ann", "bob"} {
		result, err := s.CallTool(context.Background(), &mcp.Caller{Subject: subject}, "export", nil)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(subject, "refused:", result.IsError)
	}
	// Output:
	// ann refused: false
	// ann refused: false
	// ann refused: true
	// bob refused: false
}
