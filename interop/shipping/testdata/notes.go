// Notes keeps "short" notes, in a sentence that goes on for so long that the registry has no room for all of its words.
//
//mcp:server name=notes title="My notes" icon=icon.png
package main

import "fmt"

//mcp:config
type Config struct {
	// PageSize is how many notes fit.
	PageSize int      `jsonschema:"maximum=10"`
	APIKey   string   `mcp:"secret"`
	Color    string   `jsonschema:"default=red,enum=red,enum=blue"`
	Tags     []string `json:",omitempty"`
	Limit    *int
	Verbose  bool
}

type Notes struct{ config Config }

//mcp:provide
func Open(c Config) *Notes { return &Notes{c} }

// Show shows the settings.
//
//mcp:tool readonly
func (n *Notes) Show() string { return fmt.Sprint(n.config) }
