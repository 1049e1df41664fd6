//mcp:defaults toolset="two words" output=no
package tools

//mcp:tool description=A icon=missing.png darkicon=tools.go
func A() {}

//mcp:tool description=B darkicon=https://example.com/dark.png meta={"a":
func B() {}

//mcp:tool description=C icon=/images/c.png meta=[1]
func C() {}

//mcp:tool description=D icon=. meta={"a":1,"a":2,"-b":3,"1x/c":4}
func D() {}

//mcp:tool description=E tags=url
//mcp:param a name=b
//mcp:param c name="c d"
func E(a, b, c int) {}

//mcp:prompt output=false
func F() string { return "" }
