package mcp_test

import "github.com/mcpgen/mcpgen/runtime/mcp"

// The server takes handlers that are added below this line for generated ones.
//
//line /mcp_gen.go:1

func addGeneratedTool(s *mcp.Server, t mcp.Tool, handler mcp.ToolHandler) {
	mcp.Must(s.AddTool(t, handler))
}

func addGeneratedPrompt(s *mcp.Server, p mcp.Prompt, handler mcp.PromptHandler) {
	mcp.Must(s.AddPrompt(p, handler))
}
