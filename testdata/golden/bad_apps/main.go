//mcp:server name=demo
package main

import (
	_ "embed"
	"strings"
)

//mcp:app name=board toolset=edit scope=write
const board = "<!doctype html>"

//mcp:app name=board
const again = "<!doctype html>"

//mcp:resource uri=ui://demo/board
const rival = "text"

//mcp:app name=..
const dots = "<!doctype html>"

//mcp:app name="my view"
const spaced = "<!doctype html>"

//mcp:app
const number = 1

//mcp:app
const empty = " "

//mcp:app
const latin1 = "caf\xe9"

//mcp:app
func function() string { return "" }

//mcp:app connect=api.example.com,https://example.com/v1,*
//mcp:app resources="wss://example.com,https://a.example; script-src *"
//mcp:app frames=https://bücher.example,https://a.*.example
//mcp:app base=https://example.com:0 permissions=camra
const origins = "<!doctype html>"

//mcp:app meta=`{"ui": {"csp": {}}}`
const policyInMeta = "<!doctype html>"

// Unknown names no app.
//
//mcp:tool app=bord visibility=view
func Unknown() {}

// Stranded can be offered without its view.
//
//mcp:tool app=board meta=`{"ui": {"csp": {}}}`
func Stranded() {}

// Scalar has no room for its view.
//
//mcp:tool visibility=app meta=`{"ui": 1}`
func Scalar() {}

//mcp:app resources=https://*.example.com
var page = shell + "<script>" + string(script) + `
	fetch("https://inline.example/v1");
</script>`

//go:embed page.html
var shell string

//go:embed "page*.js"
var script []byte

// A file that is put in the page when the program starts is not missed.
//
//mcp:app
var computed = strings.Replace(`<script src="app.js"></script><img src="https://computed.example/a.png">`, "app.js", "data:,", 1)
