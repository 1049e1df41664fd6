// Package mcpclient is a client for any Model Context Protocol server.
//
// [Start] runs a server as a child process, [Dial] reaches one by URL, and
// [Connect] speaks to one over a pair of streams. Each finds out which revision
// the server speaks, from 2024-11-05 to 2026-07-28, and the [Client] that it
// returns behaves the same in all of them: a call goes on until it has a
// result, answering what the server asks and following a task to its end.
//
// Results have the types of package mcp. Unknown fields are ignored, and a
// content block of an unknown type keeps its Type.
//
// An [Interceptor] wraps every request, for tracing, logging or policy.
// [Options.Extensions] and [Client.Do] reach the methods of extensions.
//
// # Errors
//
// A tool that ran and failed is not an error: its result has IsError set.
// Otherwise [errors.As] or [errors.Is] finds the reason for a failure:
//
//   - [*mcp.Error], with Received set: the server refused the request, or its
//     task failed. A handler may return this as it would any ordinary error.
//   - [*HTTPError]: the response's status was not 2xx.
//   - [*ExitError]: the server's process has ended.
//   - [ErrClosed], or the context's error: the caller gave up.
//
// An error that an interceptor or a callback returns is passed on unmarked.
package mcpclient
