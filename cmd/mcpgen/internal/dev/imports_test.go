package dev

import (
	"testing"

	"github.com/mcpgen/mcpgen/gen"
)

func TestOnlyOtherImportsCallForANewListing(t *testing.T) {
	const now = "package main\n\nimport \"a\"\n\nvar x = 1\n"
	for old, want := range map[string]bool{
		"package main\n\nimport \"a\"\n": false, "package main\n\nimport \"b\"\n": true, "<<<<<<< HEAD\n": true, "": true,
	} {
		if got := changesImports(gen.File{Old: []byte(old), New: []byte(now)}); got != want {
			t.Errorf("from %q: got %t", old, got)
		}
	}
}
