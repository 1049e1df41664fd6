//mcp:server redis
package lib
