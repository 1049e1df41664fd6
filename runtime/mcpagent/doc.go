// Package mcpagent lets a model use the tools and resources of MCP servers.
//
// An [Agent] holds one conversation with an [Endpoint] that speaks OpenAI's chat
// completions or Responses API, or with any other [Model]. For each question it
// offers the servers' tools as functions, runs the calls that the model makes and
// hands the results back, until the model answers in words.
//
// A tool that its server does not mark read-only runs only if [Options.Approve]
// allows it. The API key is removed from all text and errors, but they may hold
// any other character that a model or a server sent: escape them for the place
// where they are shown.
package mcpagent
