// Package templates holds the text that mcpgen writes for people to read and
// edit: a new project, a server's reference, instructions for hosts, and the
// launchers and Dockerfile of a release.
//
// The files that end in .tmpl are for text/template. Their names and data belong
// to mcpgen's commands, and change with them.
package templates

import "embed"

// FS holds the folders project, docs, hosts and package.
//
//go:embed project docs hosts package
var FS embed.FS
