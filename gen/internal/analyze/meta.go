package analyze

import (
	"bytes"
	"encoding/json"
	"regexp"

	"github.com/mcpgen/mcpgen/gen/internal/directive"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

const metaLabel = `[A-Za-z](?:[A-Za-z0-9-]*[A-Za-z0-9])?`

// metaKey is the specification's grammar for a key of _meta.
var metaKey = regexp.MustCompile(`^(?:` + metaLabel + `(?:\.` + metaLabel + `)*/)?(?:[A-Za-z0-9](?:[A-Za-z0-9._-]*[A-Za-z0-9])?)?$`)

// meta returns the object of meta= as compact JSON, or "".
func (a *analyzer) meta(o *directive.Option) string {
	if o == nil {
		return ""
	}
	const hint = "write an object in back quotes, as in meta=`{\"com.example/team\": \"billing\"}`"
	var compact bytes.Buffer
	if err := json.Compact(&compact, []byte(o.Value)); err != nil {
		a.Errorf(o.ValuePos, "meta is not valid JSON: %v", err).Hint(hint)
		return ""
	}
	object := mcpjson.Raw(compact.Bytes())
	if object.Kind() != mcpjson.Object {
		a.Errorf(o.ValuePos, "meta must be a JSON object").Hint(hint)
		return ""
	}
	seen := map[string]bool{}
	for key := range object.Members() {
		switch {
		case seen[key]:
			a.Errorf(o.ValuePos, "meta has the key %q twice", key).Hint("remove one")
		case !metaKey.MatchString(key):
			a.Errorf(o.ValuePos, "%q is not a valid key of _meta", key).
				Hint("use ASCII letters and digits, with hyphens, underscores or dots between, after any prefix such as com.example/")
		}
		seen[key] = true
	}
	return compact.String()
}
