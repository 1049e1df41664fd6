//mcp:server icon=https://example.com/light.png darkicon=dark.svg
//mcp:defaults toolset=maps output=false
package main

type Point struct {
	X int `json:"x"`
}

// Locate is a comment for Go's readers.
//
//mcp:tool description="Finds a place." icon=light.svg darkicon=dark.svg
//mcp:tool meta=`{"com.example/cost": {"credits": 12345678901234567890, "note": "a \u0060 and a \" stay as they are"}}`
//mcp:param placeID name=placeId
func Locate(placeID int) *Point { return &Point{placeID} }

// Count has a result that is not an object.
//
//mcp:tool
func Count() []int { return []int{1, 2} }

// Origin keeps its output schema.
//
//mcp:tool output toolset=geometry
func Origin() Point { return Point{} }

//mcp:resource uri=maps://{map_name} description="One map." meta={"a":1} icon=light.svg
//mcp:prompt description="Asks about a map." meta={"b":2}
//mcp:param name name=map_name
func Map(name string) string { return "the map of " + name }
