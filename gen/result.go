package gen

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"

	"github.com/mcpgen/mcpgen/internal/atomicfile"
)

// A Result is the outcome of [Generate] or [Manifest.Client].
type Result struct {
	// Files holds each package's generated files, in order of import path. It is
	// empty if the source has faults.
	Files []File
	// Diagnostics holds the faults and warnings, in source order.
	Diagnostics []Diagnostic
}

// A File is a generated file, as it is and as it should be.
type File struct {
	Path string
	// Old is its content on disk, with plain line feeds and no byte-order mark,
	// or nil if it does not exist.
	Old []byte
	// New is the content that it should have, or nil if it should not exist.
	New []byte
}

// Stale reports whether the file on disk needs to change.
func (f File) Stale() bool { return !bytes.Equal(f.Old, f.New) }

// Write replaces each stale file, atomically, or removes it. It leaves the
// others untouched. If the source has faults it returns an error.
func (r *Result) Write() error {
	if hasFaults(r.Diagnostics) {
		return errors.New("the source has faults, so nothing was written")
	}
	var errs []error
	for _, f := range r.Files {
		switch {
		case !f.Stale():
		case f.New == nil:
			errs = append(errs, os.Remove(f.Path))
		default:
			errs = append(errs, os.MkdirAll(filepath.Dir(f.Path), 0o777), atomicfile.Write(f.Path, f.New))
		}
	}
	return errors.Join(errs...)
}
