package analyze

import "go/types"

var (
	errorType = types.Universe.Lookup("error").Type()
	byteSlice = types.NewSlice(types.Typ[types.Byte])

	marshalJSON   = newMethod("MarshalJSON", nil, byteSlice, errorType)
	marshalText   = newMethod("MarshalText", nil, byteSlice, errorType)
	unmarshalJSON = newMethod("UnmarshalJSON", byteSlice, errorType)
	unmarshalText = newMethod("UnmarshalText", byteSlice, errorType)
	isZero        = newMethod("IsZero", nil, types.Typ[types.Bool])
)

// newMethod returns an interface of one method. The parameter may be nil.
func newMethod(name string, param types.Type, results ...types.Type) *types.Interface {
	var in, out []*types.Var
	if param != nil {
		in = append(in, types.NewParam(0, nil, "", param))
	}
	for _, t := range results {
		out = append(out, types.NewParam(0, nil, "", t))
	}
	sig := types.NewSignatureType(nil, nil, nil, types.NewTuple(in...), types.NewTuple(out...), false)
	return types.NewInterfaceType([]*types.Func{types.NewFunc(0, nil, name, sig)}, nil).Complete()
}

// hasMethod reports whether an addressable t has the method.
func hasMethod(t types.Type, method *types.Interface) bool {
	return implements(types.NewPointer(t), method)
}

// implements is types.Implements, but for a type with errors, which that lets pass.
func implements(t types.Type, iface *types.Interface) bool {
	for method := range iface.Methods() {
		if obj, _, _ := types.LookupFieldOrMethod(t, false, method.Pkg(), method.Name()); obj == nil {
			return false
		}
	}
	return types.Implements(t, iface)
}

// pointee returns T for *T, and any other type as it is.
func pointee(t types.Type) (elem types.Type, isPointer bool) {
	if p, ok := types.Unalias(t).(*types.Pointer); ok {
		return p.Elem(), true
	}
	return t, false
}

// qualifiedName returns "path.Name" for a defined type of a package, or else "".
func qualifiedName(t types.Type) string {
	if named, ok := types.Unalias(t).(*types.Named); ok && named.Obj().Pkg() != nil {
		return named.Obj().Pkg().Path() + "." + named.Obj().Name()
	}
	return ""
}

func isError(t types.Type) bool { return types.Identical(t, errorType) }

func isValid(t types.Type) bool { return t.Underlying() != types.Typ[types.Invalid] }

func isStringSlice(t types.Type) bool {
	return types.Identical(t, types.NewSlice(types.Typ[types.String]))
}

// typeString spells a type for a message.
func (a *analyzer) typeString(t types.Type) string {
	if _, isAlias := t.(*types.Alias); !isAlias && a.measure(t).parts > maxInline {
		return "this type"
	}
	return types.TypeString(t, func(pkg *types.Package) string {
		if pkg == a.pkg.Types {
			return ""
		}
		return pkg.Name()
	})
}
