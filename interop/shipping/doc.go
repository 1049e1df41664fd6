// Package shipping holds the tests that give what "mcpgen package" makes to
// the tools that read it: mcpb, npm and the registry's schema.
package shipping
