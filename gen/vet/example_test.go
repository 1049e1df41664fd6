package vet_test

import (
	"fmt"

	"golang.org/x/tools/go/analysis"

	"github.com/mcpgen/mcpgen/gen/vet"
)

// A driver, such as multichecker.Main, takes the analyzer with any others.
func Example() {
	analyzers := []*analysis.Analyzer{vet.Analyzer}
	fmt.Println(analyzers, analysis.Validate(analyzers))
	// Output: [mcpgen] <nil>
}
