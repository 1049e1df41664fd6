package manifest

import (
	"bytes"
	"os"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/mcpgen/mcpgen/gen/internal/schema"
)

// testdata/v1.json is never to be rewritten: users keep such files for years.
func readV1(t testing.TB) []byte {
	t.Helper()
	data, err := os.ReadFile("testdata/v1.json")
	if err != nil {
		t.Fatal(err)
	}
	return bytes.ReplaceAll(data, []byte("\r"), nil)
}

// property returns the object's property at an index.
func property(object *schema.Schema, index int) *schema.Schema {
	return slices.Collect(object.Properties.ValuesFromOldest())[index]
}

func TestFormat1CanBeRead(t *testing.T) {
	m, err := Parse(readV1(t))
	if err != nil {
		t.Fatal(err)
	}
	var ids []string
	for _, f := range slices.Concat(m.Tools, m.Resources, m.Templates, m.Prompts) {
		ids = append(ids, f.ID())
	}
	if got, want := strings.Join(ids, " "), "ping place tree shop://terms shop://logo shop://categories/{name}{?depth} pitch"; got != want {
		t.Fatalf("got %s, want %s", got, want)
	}
	place, category := m.Tools[1], schema.Body(property(m.Templates[0].Output, 1).Items)
	for what, pair := range map[string][2]any{
		"version":   {m.Server.Version, "1.2.0"},
		"aliases":   {strings.Join(place.Aliases, ","), "buy,purchase"},
		"scopes":    {strings.Join(place.Scopes, ","), "orders:write"},
		"toolset":   {place.Toolset, "orders"},
		"task":      {place.Task, "optional"},
		"timeout":   {place.Timeout, "30s"},
		"blob":      {m.Resources[1].Blob, true},
		"strict":    {place.Strict, true},
		"read-only": {m.Tools[0].Hints.ReadOnly, true},
		"maximum":   {property(place.Input, 3).Maximum.String(), "9007199254740993"},
		"nullable":  {schema.Nullable(property(place.Input, 4)), true},
		"recursion": {schema.Body(property(category, 1).Items), category},
		"enum":      {schema.Show(property(m.Prompts[0].Input, 1).Enum[1]), `"lively"`},
	} {
		if pair[0] != pair[1] {
			t.Errorf("%s: got %v, want %v", what, pair[0], pair[1])
		}
	}
}

func TestAManifestReadsTheSameHoweverItWasSaved(t *testing.T) {
	clean := readV1(t)
	crlf := bytes.ReplaceAll(clean, []byte("\n"), []byte("\r\n"))
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(crlf)
	if err != nil {
		t.Fatal(err)
	}
	for name, data := range map[string][]byte{"clean": clean, "CRLF": crlf, "BOM": append([]byte("\ufeff"), crlf...), "UTF-16": wide} {
		m, err := Parse(data)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if again, err := m.JSON(); err != nil || !bytes.Equal(again, clean) {
			t.Errorf("%s: written back as %s (%v)", name, again, err)
		}
	}
}

func TestFaultsAreNamed(t *testing.T) {
	schema := func(text string) string {
		return `{"manifestVersion":1,"tools":[{"name":"a","inputSchema":` + text + `}]}`
	}
	for data, want := range map[string]string{
		" \n":                                  "it is empty",
		"{\n\n oops":                           "not a manifest: line 3",
		`[]`:                                   `no "manifestVersion"`,
		`{"tools":[]}`:                         `no "manifestVersion"`,
		`{"manifestVersion":"1"}`:              "positive integer",
		`{"manifestVersion":2,"tools":{}}`:     "format 2, and this mcpgen reads up to 1",
		`{"manifestVersion":1,"tools":{}}`:     "tools: unexpected object",
		`{"manifestVersion":1,"tools":[null]}`: `tools[0] has no "name"`,

		`{"manifestVersion":1,"skills":[{}]}`:                                    `skills[0] has no "uri"`,
		`{"manifestVersion":1,"skills":[{"uri":"a"},{"uri":"a"}]}`:               `skills has "a" twice`,
		`{"manifestVersion":1,"skills":[{"uri":"a","resources":[{"size":""}]}]}`: `skills: "a": size: unexpected string`,

		`{"manifestVersion":1,"prompts":[{"name":"a"},{"name":"a"}]}`: `prompts has "a" twice`,
		schema(`5`):                       `"a": inputSchema: a schema must be an object`,
		schema(`{"$ref":"#/$defs/T"}`):    "leads nowhere",
		schema(`{"$ref":"#"}`):            "leads only to itself",
		schema(`{"minimum":"1"}`):         `"minimum" must be of type number`,
		schema(`{"type":"Object"}`):       `"Object" is not a type`,
		schema(`{"multipleOf":0}`):        "must be positive",
		schema(`{"maximum":1e999999999}`): "past the limit",
	} {
		if _, err := Parse([]byte(data)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", data, err, want)
		}
	}
}
