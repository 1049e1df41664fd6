// Package doctest tests the manual: its Go code compiles, its links lead
// somewhere, and the tutorial works as typed.
//
// A block that is fenced as "go" is a whole file, and starts a package. One that
// is fenced as "go continued" is another file of the package before it. A file
// that imports "testing" is a test file. A block that is fenced as "LANGUAGE
// file=PATH" is a file for that package to embed. Packages go through mcpgen first.
package doctest
