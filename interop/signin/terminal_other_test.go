//go:build !linux

package signin

import "testing"

func (*user) atTerminal(t *testing.T, _ string, _ int, _ string, _ ...string) {
	t.Skip("this test makes a terminal only on Linux")
}
