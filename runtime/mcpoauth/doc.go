// Package mcpoauth signs a client in to an MCP server that is protected by OAuth.
//
// A [Transport] is an [net/http.RoundTripper] for one server. It adds the access
// token to requests, and refreshes it. When the server refuses a request, it
// finds the authorization server (the issuer), registers there, has the user sign
// in, and sends the request again. A program with no user gives it a [Grant].
//
// What it does about a refusal, taking the first row that applies:
//
//	another request or process has a newer token   use that
//	insufficient_scope, naming a new scope         sign in for the old and the new
//	401, and the issuer is still the same          refresh, once
//	401                                            sign in, once
//	anything else, or nobody can sign in           return the server's response
//
// A token is sent only to the server's origin, and a refresh token only to the
// issuer that it came from. Neither appears in an error.
//
// The server's metadata is not trusted. Every address in it must be https, unless
// it is on this machine. Only a server that is itself on this machine can name a
// loopback or private address: see [Options.AllowPrivate]. Each document is
// limited to 1 MiB, and each request to 30 seconds.
package mcpoauth
