// Package staff has skills for those who work in the shop.
//
//mcp:defaults toolset=staff
package staff

import "embed"

//mcp:skills scope=payroll
//go:embed payroll
var files embed.FS
