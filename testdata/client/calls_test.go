package zoo

import (
	"context"
	"errors"
	"reflect"
	"testing"

	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpclient"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
	"github.com/mcpgen/mcpgen/runtime/mcptest"
)

// serve returns a client of a server whose tools and pens all give one answer,
// and the arguments or the URI that the server last got.
func serve(t *testing.T, answer mcp.ToolResult) (*Client, *string) {
	s, got := mcp.NewServer(mcp.Options{}), new(string)
	for _, name := range []string{"find-animals", "count"} {
		mcp.Must(s.AddTool(mcp.Tool{Name: name}, func(_ context.Context, r *mcp.Request) (*mcp.ToolResult, error) {
			*got = string(r.Arguments)
			return &answer, nil
		}))
	}
	mcp.Must(s.AddResource(mcp.Resource{URI: "zoo://pens/{pen}{?view}", Name: "pen"}, func(_ context.Context, r *mcp.Request) (*mcp.ResourceResult, error) {
		*got = string(r.Arguments)
		return &mcp.ResourceResult{Contents: []mcp.ResourceContents{{Text: "straw"}}}, nil
	}))
	return New(mcptest.Connect(t, s, nil)), got
}

func equal(t *testing.T, err error, got, want any) {
	t.Helper()
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v\nwant %+v", got, err, want)
	}
}

func TestResultsMayGrowAndGoBackAsTheyCame(t *testing.T) {
	const fish = `{"kind":"fish","fins":2}`
	c, got := serve(t, mcp.ToolResult{Structured: mcpjson.Raw(
		`{"new":[1],"animals":[{"lives":9,"kind":"cat","new":1},` + fish + `],"state":"asleep","weights":{"a":null,"b":2}}`)})
	result, err := c.FindAnimals(t.Context(), FindAnimalsArgs{})
	equal(t, err, result, &FindAnimalsResult{
		Animals: []Animal{AnimalCat{Lives: 9}, UnknownVariant{mcpjson.Raw(fish)}},
		State:   "asleep",
		Weights: map[string]*float64{"a": nil, "b": new(2.0)},
	})
	equal(t, nil, *got, `{"keeperId":0,"tags":null}`)

	_, err = c.FindAnimals(t.Context(), FindAnimalsArgs{
		KeeperID: 7, Order: new(FindAnimalsOrderMinusAge), Tags: []string{}, Note: mcp.Optional[string]{Null: true},
		Name: FindAnimalsNameList{"Bo"}, Like: &AnimalBird{Mother: result.Animals[1]}, ABC: new(false),
	})
	equal(t, err, *got, `{"keeperId":7,"order":"-age","tags":[],"note":null,"name":["Bo"],"like":{"kind":"bird","mother":`+fish+`},"a\"b`+"`"+`c":false}`)
}

func TestAWrappedResultIsUnwrapped(t *testing.T) {
	c, _ := serve(t, mcp.ToolResult{Structured: mcpjson.Raw(`{"result":9007199254740993}`)})
	n, err := c.Count(t.Context())
	equal(t, err, n, int64(9007199254740993))
}

func TestAFailureIsAToolError(t *testing.T) {
	c, _ := serve(t, mcp.ToolResult{IsError: true, Content: []mcp.Content{{Type: "text", Text: "closed"}}})
	_, err := c.Count(t.Context())
	if failure, ok := errors.AsType[*mcpclient.ToolError](err); !ok || failure.Result.Text() != "closed" {
		t.Errorf("got %v", err)
	}
}

func TestATemplatesVariablesAreEscaped(t *testing.T) {
	c, got := serve(t, mcp.ToolResult{})
	_, err := c.ReadPen(t.Context(), ReadPenArgs{Pen: "a/b?", View: new("x&y")})
	equal(t, err, *got, `{"pen":"a/b?","view":"x&y"}`)
}
