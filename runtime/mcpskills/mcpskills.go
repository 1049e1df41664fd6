// Package mcpskills serves Agent Skills, which are folders of instructions that a
// model loads when it needs them, by MCP's Skills extension.
//
// Generated code calls [Add] for each //mcp:skills. Package skillclient, below this
// one, lists and reads the skills of any server.
package mcpskills

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"

	"github.com/mcpgen/mcpgen/internal/skills"
	"github.com/mcpgen/mcpgen/runtime/internal/skillext"
	"github.com/mcpgen/mcpgen/runtime/mcp"
)

// Options say who is offered the skills. The zero value offers them to all.
type Options struct {
	// Toolset is the group that [mcp.Options.Toolsets] selects them by.
	Toolset string
	// Scopes must all be held by the caller, as for an [mcp.Resource].
	Scopes []string
}

// Add serves each folder of files that has a SKILL.md as a skill, and declares the
// extension. Clients learn of that when they connect, so make the first call before
// serving. Files that are in no such folder, and symbolic links, are left out.
//
// Each file becomes the resource skill://NAME/PATH, so a filter or a mount applies to
// a skill as to any resource. The files are read once, now, and the digests are of
// the bytes that are served: Markdown with line feeds and no byte-order mark, and all
// else as it is.
//
// Add fails, and adds no file, if there is no skill, if a URI is taken, or if a skill
// breaks a rule of the Agent Skills specification, or has over 512 files or 16 MiB.
func Add(s *mcp.Server, files fs.FS, opts Options) error {
	if err := add(s, files, opts); err != nil {
		return fmt.Errorf("cannot add skills: %w", err)
	}
	return nil
}

func add(s *mcp.Server, tree fs.FS, opts Options) error {
	found, faults := skills.Load(tree)
	var errs []error
	for _, fault := range faults {
		if !fault.Warning {
			errs = append(errs, fault)
		}
	}
	if errs != nil {
		return errors.Join(errs...)
	}
	if err := skillext.Add(s); err != nil {
		return err
	}
	var files []*skills.File
	for _, skill := range found {
		files = append(files, slices.SortedStableFunc(slices.Values(skill.Files), completeFirst)...)
	}
	for i, file := range files {
		if err := addFile(s, file, opts); err != nil {
			for _, added := range slices.Backward(files[:i]) {
				s.RemoveResource(added.URI)
			}
			return err
		}
	}
	return nil
}

// completeFirst puts each SKILL.md after the files below it, so that a server which
// is running never lists part of a skill.
func completeFirst(a, b *skills.File) int {
	rank := func(f *skills.File) int {
		if f.FrontMatter == nil {
			return 0
		}
		return 1
	}
	return cmp.Or(rank(a)-rank(b), rank(a)*(len(b.Path)-len(a.Path)))
}

func addFile(s *mcp.Server, file *skills.File, opts Options) error {
	r := mcp.Resource{
		URI: file.URI, Name: path.Base(file.Path), MIMEType: file.MIMEType(), Size: int64(len(file.Content)),
		Toolset: opts.Toolset, Scopes: slices.Clone(opts.Scopes),
	}
	if file.FrontMatter != nil {
		r.Name, _ = file.FrontMatter.Get("name").Text()
		r.Description, _ = file.FrontMatter.Get("description").Text()
	}
	skillext.Attach(&r, skills.Digest([]byte(file.Content)), file.FrontMatter)
	content, isText := file.Content, file.IsText()
	return s.AddResource(r, func(context.Context, *mcp.Request) (*mcp.ResourceResult, error) {
		if isText {
			return &mcp.ResourceResult{Contents: []mcp.ResourceContents{{Text: content}}}, nil
		}
		return &mcp.ResourceResult{Contents: []mcp.ResourceContents{{Blob: []byte(content)}}}, nil
	})
}
