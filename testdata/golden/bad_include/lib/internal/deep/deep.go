package deep

// Deep is out of the server's reach.
//
//mcp:tool
func Deep() {}
