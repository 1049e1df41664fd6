package workload

import (
	"strconv"
	"strings"
)

// ToolsSource is a package for the generator, in which each of n tools has its
// own argument, result and enum types.
func ToolsSource(n int) string {
	var source strings.Builder
	source.WriteString("package tools\n\nimport (\n\t\"context\"\n\t\"time\"\n)\n")
	for i := range n {
		source.WriteString(strings.NewReplacer("#", strconv.Itoa(i), "'", "`").Replace(oneTool))
	}
	return source.String()
}

const oneTool = `
type Order# string

const (
	Newest# Order# = "newest"
	Oldest# Order# = "oldest"
)

type Args# struct {
	Query string   'json:"query" jsonschema:"minLength=1"' // What to look for.
	Limit int      'json:"limit" jsonschema:"maximum=100,default=20"'
	Order *Order#  'json:"order"'
	Tags  []string 'json:"tags,omitempty"'
}

type Result# struct {
	IDs  []int64   'json:"ids"'
	When time.Time 'json:"when"'
}

// Search# finds things.
//
//mcp:tool readonly
func Search#(ctx context.Context, args Args#) (Result#, error) { return Result#{}, nil }
`
