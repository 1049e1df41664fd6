package load

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/mcpgen/mcpgen/gen/internal/model"
)

// A ClientDir is the folder that a client is generated in. It need not exist.
type ClientDir struct {
	Path    string // of the generated file
	Old     []byte // what that holds, or nil
	Package string
	Taken   map[string]bool // as in [model.Client]
}

// ReadClientDir reads the declarations beside a client. The package has the name
// that the other files give it, or else the folder's.
func ReadClientDir(dir string) (*ClientDir, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	c := &ClientDir{Path: filepath.Join(dir, model.ClientFileName), Taken: map[string]bool{}}
	var occupied bool
	if c.Old, occupied, err = readOutput(c.Path, model.ClientHeader); err != nil {
		return nil, err
	} else if occupied {
		return nil, fmt.Errorf("will not overwrite %s, which mcpgen did not write", c.Path)
	}
	for _, entry := range entries {
		name := entry.Name()
		if entry.IsDir() || filepath.Ext(name) != ".go" || strings.ContainsAny(name[:1], "._") || name == model.ClientFileName {
			continue
		}
		if err := c.read(filepath.Join(dir, name)); err != nil {
			return nil, err
		}
	}
	if c.Package == "" {
		c.Package, err = packageName(filepath.Base(dir))
	}
	return c, err
}

func (c *ClientDir) read(path string) error {
	file, err := parser.ParseFile(token.NewFileSet(), path, nil, parseMode)
	if err != nil {
		return err
	}
	if strings.HasSuffix(file.Name.Name, "_test") || isIgnored(file) {
		return nil
	}
	c.Package = file.Name.Name
	for _, decl := range file.Decls {
		for _, name := range declaredBy(decl) {
			if name == "Client" || name == "New" || name == "Client.WithOptions" {
				return fmt.Errorf("%s declares %s, as the client would; give the client a folder of its own", path, name)
			}
			c.Taken[name] = true
		}
	}
	return nil
}

// isIgnored reports whether a file is a program that only "go run" builds.
func isIgnored(file *ast.File) bool {
	for _, group := range file.Comments {
		for _, line := range group.List {
			if line.Pos() < file.Package && strings.TrimSpace(line.Text) == "//go:build ignore" {
				return true
			}
		}
	}
	return false
}

// declaredBy lists the names that a declaration gives, a method's as Type.Name.
func declaredBy(decl ast.Decl) (names []string) {
	switch decl := decl.(type) {
	case *ast.FuncDecl:
		if decl.Recv.NumFields() == 0 {
			return []string{decl.Name.Name}
		}
		return []string{strings.TrimPrefix(types.ExprString(decl.Recv.List[0].Type), "*") + "." + decl.Name.Name}
	case *ast.GenDecl:
		for _, spec := range decl.Specs {
			switch spec := spec.(type) {
			case *ast.TypeSpec:
				names = append(names, spec.Name.Name)
			case *ast.ValueSpec:
				for _, name := range spec.Names {
					names = append(names, name.Name)
				}
			}
		}
	}
	return names
}

func packageName(folder string) (string, error) {
	name := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, folder)
	if !token.IsIdentifier(name) || name == "main" || name == "init" {
		return "", fmt.Errorf("a package cannot be named after the folder %q; choose another, or put a Go file with a package clause in it", folder)
	}
	return name, nil
}
