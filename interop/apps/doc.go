// Package apps tests views against the MCP Apps project's own host code and
// schema, and against the Inspector.
package apps
