// Package charts does not know the name of the server that it is put on.
package charts

type html string

//mcp:app toolset=charts border
const barChart html = "<!doctype html><p>Bars"

// Rainfall returns a week's rain.
//
//mcp:tool toolset=charts app=bar_chart visibility=model,app
func Rainfall() []int { return []int{3, 0, 1} }
