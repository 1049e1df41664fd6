package mcpmain_test

import (
	"os"

	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
	"github.com/mcpgen/mcpgen/runtime/mcpmain"
)

// The program takes --folder or NOTES_FOLDER, and closes the folder before it exits.
func Example() {
	var folder string
	mcpmain.UseEnv("NOTES")
	mcpmain.Define(mcpmain.Setting{
		Name: "folder", Usage: "where the notes are", Required: true,
		Decode: func(d *mcpjson.Decoder) { folder = d.String() },
	})
	s := mcp.NewServer(mcp.Options{Name: "notes"})
	mcp.Main(s, func() error {
		root, err := os.OpenRoot(folder)
		if err != nil {
			return err
		}
		mcpmain.OnExit(func() { root.Close() })
		// Add the tools that use root here.
		return nil
	})
}
