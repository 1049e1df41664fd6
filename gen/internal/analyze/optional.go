package analyze

import (
	"fmt"
	"go/types"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/gen/internal/model"
)

const optionalName = model.MCPPath + ".Optional"

func isSQLNull(t types.Type) bool { return strings.HasPrefix(qualifiedName(t), "database/sql.Null") }

// optionalValue returns the field that holds the value of an mcp.Optional or,
// under sqlnull, of one of database/sql's Null types. Each has it first, and
// then Valid. It returns nil for any other type.
func (b *typeBuilder) optionalValue(t types.Type) *types.Var {
	s, isStruct := t.Underlying().(*types.Struct)
	if isStruct && (qualifiedName(t) == optionalName || b.sqlNull && isSQLNull(t)) {
		return s.Field(0)
	}
	return nil
}

func (b *typeBuilder) fillOptional(m *model.Type, t types.Type, s site) {
	value := b.optionalValue(t)
	m.ValueField, m.HasNull = value.Name(), qualifiedName(t) == optionalName
	m.UsesStandardJSON = m.HasNull && b.pkg.ImportNames["encoding/json"] != ""
	// The Kind is set last, as a pointer's is.
	if m.Elem = b.build(value.Type(), s); m.Elem.Deref() == m {
		b.fault(s, "use a type that holds data", "%s holds only itself", b.typeString(t))
		return
	}
	m.Kind = model.Optional
}

// warnSQLNull reports a Null type that travels as the struct that it is.
func (b *typeBuilder) warnSQLNull(m *model.Type, t types.Type, s site) {
	if !isSQLNull(t) || !slices.ContainsFunc(m.Fields, func(f *model.Field) bool { return f.Name == "Valid" }) {
		return
	}
	s.report(b.Warnf, fmt.Sprintf("%s travels as an object, with the properties %s and Valid", b.typeString(t), m.Fields[0].Name)).
		Hint("write //mcp:defaults sqlnull above the package clause, to make it an optional value")
}
