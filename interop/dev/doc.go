// Package dev tests that the TypeScript client of each era stays connected to
// "mcpgen dev" while the server is edited.
package dev
