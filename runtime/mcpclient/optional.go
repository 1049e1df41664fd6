package mcpclient

import (
	"encoding/json"

	"github.com/mcpgen/mcpgen/runtime/mcp"
)

// Arguments and results pass through encoding/json, and may hold an Optional.
func init() { mcp.SetOptionalCodec(json.Marshal, json.Unmarshal) }
