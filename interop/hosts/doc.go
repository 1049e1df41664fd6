// Package hosts runs real hosts, Codex and Gemini CLI, against mcpgen's servers.
// A scripted model stands in for theirs, and the tests assert on what it is sent.
//
// A host runs only in a network namespace that has nothing but loopback, with
// an empty environment and a new home folder, so it can reach no service and no
// account. Where there can be no such namespace, its tests are skipped.
package hosts
