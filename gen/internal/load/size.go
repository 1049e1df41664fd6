package load

import "go/ast"

// maxFields limits the fields that a struct holds by value, at any depth.
// go/types visits each of them, so a few lines can keep it busy for ever. This
// has to be found before it runs, and so from the syntax.
const maxFields = 4_000_000

// reportHugeTypes reports the innermost types that are past maxFields.
func (p *Program) reportHugeTypes(pkg *ownPackage) {
	var specs []*ast.TypeSpec
	byName := map[string]*ast.TypeSpec{}
	for _, file := range pkg.Files {
		for _, decl := range file.Decls {
			if group, ok := decl.(*ast.GenDecl); ok {
				for _, spec := range group.Specs {
					if spec, ok := spec.(*ast.TypeSpec); ok {
						specs, byName[spec.Name.Name] = append(specs, spec), spec
					}
				}
			}
		}
	}

	counts := map[*ast.TypeSpec]int64{}
	var fields func(ast.Expr) int64
	fields = func(expr ast.Expr) (n int64) {
		switch expr := ast.Unparen(expr).(type) {
		case *ast.ArrayType:
			if expr.Len != nil {
				return fields(expr.Elt)
			}
		case *ast.StructType:
			for _, f := range expr.Fields.List {
				n = min(n+int64(max(len(f.Names), 1))*(1+fields(f.Type)), maxFields+1)
			}
		case *ast.Ident:
			spec := byName[expr.Name]
			if _, known := counts[spec]; spec != nil && !known {
				counts[spec] = 0 // a cycle is for go/types to report
				if n = fields(spec.Type); n <= maxFields {
					counts[spec] = n
				} else {
					p.Faults.Errorf(spec.Name.Pos(), "%s holds over %d fields, with those of its fields", spec.Name.Name, maxFields).
						Hint("make some of them pointers")
				}
			}
			return counts[spec]
		}
		return n
	}
	for _, spec := range specs {
		fields(spec.Name)
	}
}
