package gentest_test

import (
	"testing"

	"github.com/mcpgen/mcpgen/gen/gentest"
)

func ExampleCheckCurrent() {
	// In a test file of the module's top folder, this is func TestGeneratedCodeIsCurrent.
	_ = func(t *testing.T) {
		gentest.CheckCurrent(t, "./...")
	}
}
