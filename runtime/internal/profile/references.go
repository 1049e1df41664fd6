package profile

import (
	"bytes"
	"slices"

	"github.com/mcpgen/mcpgen/internal/rawschema"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

const (
	// maxGrowth is how many bytes a schema may gain by writing definitions out
	// at every use, which can grow exponentially. Past it, each is written once.
	maxGrowth = 16 << 10
	// smallDefinition is the size up to which one is still written every time.
	smallDefinition = 256
)

// references keeps track of the $ref targets that a converter writes in place,
// since Gemini takes no references. A target that is not written again, as in
// recursion, is named by the place where it was.
type references struct {
	resolver  *rawschema.Resolver
	types     map[string][]string // by reference
	written   map[string]place    // by reference
	open      []string            // the references that are being written
	budget    int                 // in bytes
	writeOnce bool
	inTuple   bool
}

func newReferences(schema mcpjson.Raw) references {
	return references{resolver: rawschema.NewResolver(schema), types: map[string][]string{},
		written: map[string]place{"#": {}}, budget: len(schema) + maxGrowth}
}

// expand returns what to write in place of a reference.
func (r *references) expand(ref string, at place) rawschema.Object {
	target := r.resolver.Resolve(ref)
	first, written := r.written[ref]
	small := len(target) <= smallDefinition && !bytes.Contains(target, []byte(`"$ref"`))
	switch {
	case target == nil:
		return rawschema.Object{{Name: "description", Value: rawschema.String("As defined by " + ref + ".")}}
	case r.writeOnce && small:
		return rawschema.Open(target)
	case !r.writeOnce && r.budget < 0: // this pass will be thrown away
		return nil
	case written:
		same := rawschema.Object{{Name: "description", Value: rawschema.String("Same schema as " + first.String() + ".")}}
		if types := r.typesAt(ref); types != nil {
			same.Set("type", rawschema.Strings(types))
		}
		return same
	}
	r.budget -= len(target)
	r.written[ref], r.open = at, append(r.open, ref)
	return rawschema.Open(target)
}

// closeReferences ends the writing of all but the first n open references.
//
//go:noinline
func (r *references) closeReferences(n int) {
	for _, ref := range r.open[n:] {
		if !r.writeOnce {
			delete(r.written, ref)
		}
	}
	r.open = r.open[:n]
}

// typesAt returns the types that a reference's target allows, or nil for any.
func (r *references) typesAt(ref string) []string {
	types, known := r.types[ref]
	if !known {
		r.types[ref] = nil // ends a loop of references
		types = r.typesIn(r.resolver.Resolve(ref), 0)
		r.types[ref] = types
	}
	return types
}

func (r *references) typesIn(raw mcpjson.Raw, depth int) []string {
	schema := rawschema.Open(raw)
	if value := schema.Get("const"); value != nil {
		return []string{typeOf(value)}
	}
	if types := typesOf(schema); types != nil || depth > maxDepth {
		return types
	}
	if ref := schema.Text("$ref"); ref != "" {
		return r.typesAt(ref)
	}
	for _, part := range schema.List("allOf") {
		if types := r.typesIn(part, depth+1); types != nil {
			return types
		}
	}
	var all []string
	for _, branch := range append(schema.List("anyOf"), schema.List("oneOf")...) {
		types := r.typesIn(branch, depth+1)
		if types == nil {
			return nil
		}
		for _, kind := range types {
			if !slices.Contains(all, kind) {
				all = append(all, kind)
			}
		}
	}
	return all
}

// withTarget returns the target of a schema that is only a reference.
func (r *references) withTarget(raw mcpjson.Raw) mcpjson.Raw {
	if schema := rawschema.Open(raw); len(schema) == 1 && r.budget >= 0 {
		if target := r.resolver.Resolve(schema.Text("$ref")); target != nil {
			r.budget -= len(target)
			return target
		}
	}
	return raw
}

// quote returns a schema that is to stand in a description, with its
// references written in place.
func (r *references) quote(raw mcpjson.Raw, at place) mcpjson.Raw {
	if at.depth > maxDepth || raw.Kind() != mcpjson.Object || !bytes.Contains(raw, []byte(`"$ref"`)) {
		return raw
	}
	defer r.closeReferences(len(r.open))
	schema := rawschema.Open(raw)
	for i := 0; i < maxDepth && schema.Get("$ref") != nil; i++ {
		combine(&schema, r.expand(schema.Take("$ref").Text("$ref"), at))
	}
	schema.Take("$defs", "definitions")
	schema.Rewrite(func(step rawschema.Step, child mcpjson.Raw) mcpjson.Raw {
		switch step.Keyword {
		case "properties":
			return r.quote(child, at.deeper("."+step.Name))
		case "additionalProperties":
			return r.quote(child, at.deeper(".*"))
		case "items":
			return r.quote(child, at.deeper("[]"))
		}
		return r.quote(child, at.deeper(""))
	})
	return schema.Raw()
}
