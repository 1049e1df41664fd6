package diag

import (
	"strings"
	"testing"
)

func TestALongLineIsCutAroundItsFault(t *testing.T) {
	padding := strings.Repeat("世", 10_000)
	d := Diagnostic{File: "a.go", Line: 1, Column: len(padding) + 1, Message: "bad", Source: padding + "X" + padding}
	shown := strings.Repeat("世", 66)
	if got, want := d.String(), "a.go:1:30001: bad\n\t…"+shown+"X"+shown+"…\n\t"+strings.Repeat(" ", 67)+"^"; got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
