package emit

import (
	"bytes"
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/dave/jennifer/jen"
)

// declsPerPart is how many declarations are formatted at a time.
const declsPerPart = 64

// formatFile returns the source of head, followed by the declarations.
//
// Formatting is the slowest step of a large run. An empty line stands between
// declarations, so gofmt lays out each without regard to the others, and they
// can be formatted in parts, on every core. No two may share a case's block,
// which jennifer changes as it renders.
func formatFile(head *jen.File, decls []jen.Code) ([]byte, error) {
	parts := slices.Collect(slices.Chunk(decls, declsPerPart))
	texts, errs := make([][]byte, 1+len(parts)), make([]error, 1+len(parts))
	texts[0], errs[0] = sourceOf(head)

	var taken atomic.Int64
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(parts)) {
		workers.Go(func() {
			for i := int(taken.Add(1)); i <= len(parts); i = int(taken.Add(1)) {
				texts[i], errs[i] = formatPart(parts[i-1])
			}
		})
	}
	workers.Wait()
	if err := cmp.Or(errs...); err != nil {
		// jennifer's message goes on to quote the whole part.
		first, _, _ := strings.Cut(err.Error(), "\n")
		return nil, fmt.Errorf("generated code does not parse, which is a bug in mcpgen: %s", first)
	}
	return slices.Concat(texts...), nil
}

// formatPart returns declarations, each after an empty line.
func formatPart(decls []jen.Code) ([]byte, error) {
	f := jen.NewFile("p")
	for _, decl := range decls {
		f.Line().Add(decl)
	}
	text, err := sourceOf(f)
	return bytes.TrimPrefix(text, []byte("package p\n")), err
}

func sourceOf(f *jen.File) ([]byte, error) {
	var out bytes.Buffer
	err := f.Render(&out)
	return out.Bytes(), err
}
