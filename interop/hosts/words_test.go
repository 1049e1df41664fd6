package hosts

import (
	"context"
	"maps"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/internal/rawschema"
	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcphttp"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// sayings gives for each keyword how words may state its value, V.
var sayings = map[string]string{
	"format": `Format: V[.,]`, "default": `Default: V\.`, "pattern": `Pattern: V`, "multipleOf": `multiple of V\.`,
	"minimum": `(At least|From|Exactly) V[. ]`, "maximum": `(At most|to|Exactly) V\.`,
	"exclusiveMinimum": `Greater than V\.`, "exclusiveMaximum": `Less than V\.`,
	"minLength": `(At least|From|Exactly) V (to \d+ )?character`, "maxLength": `(At most|to|Exactly) V character`,
	"minItems": `(At least|From|Exactly) V (to \d+ )?item`, "maxItems": `(At most|to|Exactly) V item`,
}

// A comparison holds a full schema against the one that a model was sent.
type comparison struct {
	resolver *rawschema.Resolver
	visited  map[string]bool
	stated   int
	missing  []string
}

// compare looks for each constraint in the description at its own place. Where
// the sent schema has no such place, as inside a map, the nearest description
// must quote it.
func (c *comparison) compare(path string, full, sent mcpjson.Raw, quoting string) {
	schema := rawschema.Open(full)
	if sent != nil {
		quoting = text(sent.Get("description"))
	}
	for _, m := range schema {
		saying, ok := sayings[m.Name]
		if !ok {
			continue
		}
		value := string(m.Value)
		if m.Name == "format" || m.Name == "pattern" {
			value = text(m.Value)
		}
		found := regexp.MustCompile(strings.Replace(saying, "V", regexp.QuoteMeta(value), 1)).MatchString(quoting)
		if sent == nil {
			found = strings.Contains(quoting, `"`+m.Name+`":`+string(m.Value))
		}
		if c.stated++; !found {
			c.missing = append(c.missing, path+" "+m.Name)
		}
	}
	if ref := schema.Text("$ref"); ref != "" && !c.visited[ref] {
		c.visited[ref] = true
		c.compare(path, c.resolver.Resolve(ref), sent, quoting)
	}
	branches := rawschema.Open(sent).List("anyOf")
	for step, child := range schema.Subschemas() {
		var counterpart mcpjson.Raw
		switch step.Keyword {
		case "$defs":
			continue
		case "properties":
			counterpart = sent.Get("properties").Get(step.Name)
		case "items":
			counterpart = sent.Get("items")
		case "anyOf":
			// A union inside a union is sent as one.
			n := max(1, len(rawschema.Open(c.resolver.Resolve(text(child.Get("$ref")))).List("anyOf")))
			if n <= len(branches) {
				if counterpart = branches[0]; n > 1 {
					counterpart = rawschema.Object{{Name: "anyOf", Value: rawschema.Array(branches[:n])}}.Raw()
				}
				if len(rawschema.Open(branches[0]).List("anyOf")) == n {
					counterpart, n = branches[0], 1
				}
				branches = branches[n:]
			}
		}
		c.compare(path+"/"+step.Keyword+"/"+step.Name, child, counterpart, quoting)
	}
}

// survey returns how many constraints a server's tools have, which of them the
// model was not told in words, and the bytes that it was told of the tools.
func survey(t *testing.T, sent request, name, configured string) (stated int, missing []string, bytes int) {
	tools := listed(t, stdio(name))
	for _, toolName := range slices.Sorted(maps.Keys(tools)) {
		if tools[toolName].forViews {
			continue
		}
		full, told := tools[toolName].schema, sent.tools[codex.toolName(configured, toolName)]
		c := comparison{resolver: rawschema.NewResolver(full), visited: map[string]bool{}}
		c.compare(toolName, full, told.schema, "")
		stated, missing, bytes = stated+c.stated, append(missing, c.missing...), bytes+len(told.description)+len(told.schema)
	}
	return stated, missing, bytes
}

func idle(context.Context, *mcp.Request) (*mcp.ToolResult, error) { return mcp.TextResult(""), nil }

// largeServer has a tool whose schema is too large for Codex to keep any of its
// descriptions.
func largeServer(t *testing.T) server {
	s := mcp.NewServer(mcp.Options{Schemas: "portable"})
	schema := `{"type":"object","properties":{"day":{"type":"string","format":"date","description":"` + strings.Repeat("Long. ", 900) + `"}}}`
	mcp.Must(s.AddTool(mcp.Tool{Name: "plan", InputSchema: mcpjson.Raw(schema)}, idle))
	handler, err := mcphttp.New(s, nil)
	if err != nil {
		t.Fatal(err)
	}
	site := httptest.NewServer(handler)
	t.Cleanup(site.Close)
	return server{name: "large", url: site.URL}
}

func TestUnderPortableEveryConstraintReachesCodexsModel(t *testing.T) {
	names := []string{"tracker", "corpus"}
	servers := []server{largeServer(t)}
	for _, name := range names {
		portable := stdio(name, "--schemas", "portable")
		portable.name += "_portable"
		servers = append(servers, stdio(name), portable)
	}
	sent := codex.run(t, servers)

	for _, name := range names {
		_, unsaid, before := survey(t, sent, name, name)
		stated, missing, after := survey(t, sent, name, name+"_portable")
		if len(missing) > 0 || len(unsaid) < stated/2 || stated == 0 {
			t.Errorf("%s has %d constraints; %d are not said under full, and these not under portable: %q", name, stated, len(unsaid), missing)
		}
		t.Logf("%s: %d constraints; the model is sent %d bytes under full and %d under portable", name, stated, before, after)
	}

	large := sent.tools[codex.toolName("large", "plan")]
	if strings.Contains(string(large.schema), "Long.") {
		t.Error("Codex no longer strips a large schema's descriptions, so the rules need not be repeated")
	}
	if !strings.Contains(large.description, "day: Format: date") {
		t.Errorf("a large tool's description is %q", large.description)
	}
}
