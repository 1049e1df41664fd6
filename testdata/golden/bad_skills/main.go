package main

import (
	"embed"
	"io/fs"
)

//mcp:skills
//go:embed skills
var skills embed.FS

//mcp:skills toolset="a b" name=more
//go:embed more
var more embed.FS

//mcp:skills
//go:embed empty
var empty embed.FS

//mcp:skills
var unembedded embed.FS

//mcp:skills
var other fs.FS

//mcp:skills
const text = ""

//mcp:resource uri=skill://partial/SKILL.md
const rival = ""
