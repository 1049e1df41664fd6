// Package signin tests signing in to a generated server at a real OpenID
// provider, with the mcpgen command and with the TypeScript SDK.
package signin
