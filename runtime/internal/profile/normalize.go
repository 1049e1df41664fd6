package profile

import (
	"slices"

	"github.com/mcpgen/mcpgen/internal/rawschema"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// The keywords that say something only about one type.
var (
	stringKeywords = []string{"format", "contentEncoding", "contentMediaType", "minLength", "maxLength", "pattern"}
	numberKeywords = []string{"minimum", "exclusiveMinimum", "maximum", "exclusiveMaximum", "multipleOf"}
	arrayKeywords  = []string{"items", "prefixItems", "additionalItems", "unevaluatedItems", "minItems", "maxItems", "uniqueItems",
		"contains", "minContains", "maxContains"}
	objectKeywords = []string{"properties", "required", "additionalProperties", "unevaluatedProperties", "patternProperties",
		"propertyNames", "minProperties", "maxProperties", "dependentRequired", "dependentSchemas", "dependencies"}
)

//go:noinline
func keywordsOf(kind string) []string {
	switch kind {
	case "string":
		return stringKeywords
	case "integer", "number":
		return numberKeywords
	case "array":
		return arrayKeywords
	case "object":
		return objectKeywords
	}
	return nil
}

// assertions returns the keywords of a schema that can make a value invalid.
func assertions(schema rawschema.Object) rawschema.Object {
	if string(schema.Get("unevaluatedProperties")) == "false" { // as additionalProperties is
		schema.Take("unevaluatedProperties")
	}
	general := []string{"allOf", "anyOf", "oneOf", "not", "if", "then", "else", "$dynamicRef"}
	return schema.Take(slices.Concat(general, arrayKeywords, objectKeywords)...)
}

// normalize respells a schema so that it has one type, or else is a union under
// anyOf, or else can be any value.
func normalize(schema *rawschema.Object) {
	if value := schema.Take("const").Get("const"); value != nil {
		schema.Set("enum", rawschema.Array([]mcpjson.Raw{value}))
	}
	for _, bound := range [...][2]string{{"exclusiveMinimum", "minimum"}, {"exclusiveMaximum", "maximum"}} {
		// Before draft 6 these were booleans, which made the other exclusive.
		if string(schema.Get(bound[0])) == "true" && schema.Get(bound[1]) != nil {
			schema.Set(bound[0], schema.Take(bound[1]).Get(bound[1]))
		}
	}
	types := typesOf(*schema)
	schema.Take("type")
	hasStructure := schema.Get("properties") != nil || schema.Get("items") != nil
	if schema.Get("anyOf") == nil && schema.Get("oneOf") != nil && !hasStructure {
		schema.Set("anyOf", schema.Take("oneOf").Get("oneOf"))
	}
	switch isUnion := schema.Get("anyOf") != nil; {
	case isUnion && !hasStructure:
		giveBranchesTypes(schema, types)
	case len(types) == 1 || isUnion && len(types) > 1:
		schema.Set("type", rawschema.String(types[0]))
	case len(types) > 1:
		splitByType(schema, types)
	}
}

// typesOf returns the types that a schema declares, or else implies.
func typesOf(schema rawschema.Object) []string {
	named := schema.Types()
	switch {
	case named != nil:
	case schema.Get("properties") != nil || schema.Get("additionalProperties") != nil:
		named = []string{"object"}
	case schema.Get("items") != nil || schema.Get("prefixItems") != nil:
		named = []string{"array"}
	default:
		for _, value := range schema.List("enum") {
			named = append(named, typeOf(value))
		}
	}
	if named != nil && string(schema.Get("nullable")) == "true" { // OpenAPI's spelling
		named = append(named, "null")
	}
	var types []string
	for _, kind := range named {
		if (keywordsOf(kind) != nil || kind == "boolean" || kind == "null") && !slices.Contains(types, kind) {
			types = append(types, kind)
		}
	}
	return types
}

//go:noinline
func typeOf(value mcpjson.Raw) string {
	switch value.Kind() {
	case mcpjson.String:
		return "string"
	case mcpjson.Number:
		return "number"
	case mcpjson.Bool:
		return "boolean"
	case mcpjson.Array:
		return "array"
	case mcpjson.Object:
		return "object"
	}
	return "null"
}

// giveBranchesTypes hands a union's types to the branches that have none.
func giveBranchesTypes(schema *rawschema.Object, types []string) {
	if types == nil {
		return
	}
	branches := schema.List("anyOf")
	for i, raw := range branches {
		if branch := rawschema.Open(raw); raw.Kind() == mcpjson.Object && branch.Get("type") == nil && branch.Get("$ref") == nil {
			branch.Set("type", rawschema.Strings(types))
			branches[i] = branch.Raw()
		}
	}
	schema.Set("anyOf", rawschema.Array(branches))
}

// splitByType turns a list of types into a union, with a branch for each.
func splitByType(schema *rawschema.Object, types []string) {
	choices := schema.Take("enum").List("enum")
	var branches []mcpjson.Raw
	for _, kind := range types {
		if kind == "integer" && slices.Contains(types, "number") {
			continue
		}
		branch := append(rawschema.Object{{Name: "type", Value: rawschema.String(kind)}}, schema.Take(keywordsOf(kind)...)...)
		if choices != nil {
			own := slices.DeleteFunc(slices.Clone(choices), func(value mcpjson.Raw) bool {
				return typeOf(value) != kind && (kind != "integer" || typeOf(value) != "number")
			})
			if len(own) == 0 {
				continue
			}
			branch.Set("enum", rawschema.Array(own))
		}
		branches = append(branches, branch.Raw())
	}
	schema.Set("anyOf", rawschema.Array(branches))
}
