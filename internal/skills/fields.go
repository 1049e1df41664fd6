package skills

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/mcpgen/mcpgen/internal/suggest"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

var legalName = regexp.MustCompile(`^[a-z0-9]+(-[a-z0-9]+)*$`)

const reservedPrefix = "io.modelcontextprotocol/"

// check holds the front matter of the skill in a folder of that name to the Agent
// Skills specification. Fields that it does not define pass.
func (f *frontMatter) check(folder string) (faults []*Fault) {
	report := func(field, remedy, format string, args ...any) {
		faults = append(faults, &Fault{Line: cmp.Or(f.lines[field], 1), Message: fmt.Sprintf(format, args...), Remedy: remedy})
	}
	warn := func(field, remedy, format string, args ...any) {
		report(field, remedy, format, args...)
		faults[len(faults)-1].Warning = true
	}
	// text returns a field's value, or "" if it is absent or faulty.
	text := func(field string, limit int, ifMissing string) string {
		raw := f.json.Get(field)
		value, isText := raw.Text()
		switch length := utf8.RuneCountInString(value); {
		case raw == nil && ifMissing == "":
		case raw == nil:
			if near := suggest.Nearest(field, slices.Sorted(maps.Keys(f.lines))); near != "" {
				ifMissing = fmt.Sprintf("correct the spelling of %q", near)
			}
			report(field, ifMissing, "its front matter has no %s", field)
		case !isText && raw.Kind() != mcpjson.Null:
			report(field, "quote it", "its %s is not text", field)
		case strings.TrimSpace(value) == "":
			report(field, cmp.Or(ifMissing, "fill it in, or remove it"), "its %s is empty", field)
		case length > limit:
			report(field, "shorten it", "its %s has %d characters, over the limit of %d", field, length, limit)
		default:
			return value
		}
		return ""
	}

	switch name := text("name", 64, fmt.Sprintf("write %q", "name: "+folder)); {
	case name == "":
	case !legalName.MatchString(name):
		report("name", "use lower-case ASCII letters and digits, with single hyphens between words, here and for its folder", "%q is not a valid skill name", name)
	case name != folder:
		report("name", "give both one name", "the skill is named %q, and its folder %q", name, folder)
	}
	text("description", 1024, "say what the skill does and when to use it: it is all that a model has to choose it by")
	text("compatibility", 500, "")

	metadata := f.json.Get("metadata")
	if metadata != nil && metadata.Kind() != mcpjson.Object {
		warn("metadata", `indent lines such as "author: Acme" below it`, "its metadata is not a mapping")
	}
	for key, value := range metadata.Members() {
		if strings.HasPrefix(key, reservedPrefix) {
			warn("metadata", "use a prefix of your own", "the metadata key %q is reserved for MCP's extensions", key)
		}
		if value.Kind() != mcpjson.String {
			warn("metadata", "quote it: hosts expect text, and would read 1.10 as 1.1", "the metadata value of %q is not text", key)
		}
	}
	return faults
}
