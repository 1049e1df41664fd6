// Package exposed holds the tests that serve code which other generators and
// other people wrote, with no wrapper function.
package exposed
