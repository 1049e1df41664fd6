package vettool

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/json"
	"go/token"
	"os"
	"path/filepath"
	"slices"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/mcpgen/mcpgen/internal/findings"
)

// These are the members of "go vet -json".
type (
	diagnostic struct {
		Category string `json:"category"`
		Posn     string `json:"posn"`
		End      string `json:"end"`
		Message  string `json:"message"`
		Fixes    []fix  `json:"suggested_fixes,omitempty"`
	}
	fix struct {
		Message string `json:"message"`
		Edits   []edit `json:"edits"`
	}
	edit struct {
		Path  string `json:"filename"`
		Start int    `json:"start"`
		End   int    `json:"end"`
		New   string `json:"new"`
	}
)

// writeJSON answers with the findings, by package and then by analyzer.
func (u *unit) writeJSON(found []findings.Finding) error {
	var list []diagnostic
	for _, f := range found {
		at := token.Position{Filename: cmp.Or(f.File, u.Dir), Line: f.Line, Column: f.Column}.String()
		d := diagnostic{Category: f.Category(), Posn: at, End: at, Message: f.Text()}
		if cure := f.Fix(); cure != nil {
			d.Fixes = []fix{{cure.Title, []edit{edit(cure.Edit)}}}
		}
		list = append(list, d)
	}
	tree := map[string]map[string][]diagnostic{}
	if list != nil {
		tree[u.ID] = map[string][]diagnostic{"mcpgen": list}
	}
	data, err := json.MarshalIndent(tree, "", "\t")
	if err != nil {
		return err
	}
	return os.WriteFile(u.Stdout, append(data, '\n'), 0o666)
}

// rewrites returns the fixed files of u's own folder. go vet applies no fix at all
// if two packages rewrite one file differently.
func (u *unit) rewrites(found []findings.Finding) []findings.Rewrite {
	return slices.DeleteFunc(findings.Rewrites(found), func(r findings.Rewrite) bool { return filepath.Dir(r.Path) != u.Dir })
}

func diffs(rewrites []findings.Rewrite) (text []byte) {
	for _, r := range rewrites {
		text = append(text, diff.Diff(r.Path+" (old)", r.Old, r.Path+" (new)", r.New)...)
	}
	return text
}

// writeArchive hands the fixed files to go vet, which writes them once every
// package is done.
func writeArchive(path string, rewrites []findings.Rewrite) error {
	var b bytes.Buffer
	archive := zip.NewWriter(&b)
	for _, r := range rewrites {
		w, err := archive.Create(r.Path)
		if err != nil {
			return err
		}
		if _, err := w.Write(r.New); err != nil {
			return err
		}
	}
	if err := archive.Close(); err != nil {
		return err
	}
	return os.WriteFile(path, b.Bytes(), 0o666)
}
