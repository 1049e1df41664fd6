package mcpagent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpgen/mcpgen/runtime/mcp"
)

const (
	maxNameLength = 64
	// maxSpareNames is how many names are kept beyond Options.MaxTools, before
	// those that nothing refers to are forgotten.
	maxSpareNames = 1024
)

// A toolbox offers the tools of all the servers as functions.
type toolbox struct {
	servers  []Server
	patterns []toolPattern // nil allows every tool
	limit    int
	warn     func(error)

	lists  [][]mcp.Tool // by server; nil until it has answered
	counts []int        // of the tools that each listed, of which lists has at most limit
	// A tool keeps its name, and no other tool ever gets it, so that the calls
	// in the history keep their meaning as the lists change.
	names map[toolKey]string
	taken map[string]bool

	skills map[string]*serverSkills // by the server's name

	functions   map[string]function
	definitions []Function
}

type toolKey struct {
	server string
	tool   string // a digest, as a name may be long
}

func (b *toolbox) keyOf(server Server, tool mcp.Tool) toolKey {
	if b.skills[server.Name].isLoader(tool) {
		return loaderKey(server)
	}
	return toolKey{server.Name, digest(tool.Name)}
}

type function struct {
	server Server
	tool   mcp.Tool
}

func newToolbox(servers []Server, patterns []toolPattern, limit int, warn func(error)) *toolbox {
	return &toolbox{
		servers: servers, patterns: patterns, limit: limit, warn: warn,
		lists: make([][]mcp.Tool, len(servers)), counts: make([]int, len(servers)),
		names: map[toolKey]string{}, taken: map[string]bool{}, skills: map[string]*serverSkills{},
	}
}

func (b *toolbox) has(name string) bool {
	_, ok := b.functions[name]
	return ok
}

// refresh lists the tools of all the servers, or only of those that say that
// their list changes. Asking costs little beside a model's reply, and unlike a
// notification it cannot come too late.
func (b *toolbox) refresh(ctx context.Context, all bool) error {
	total := 0
	var failures []error
	for i, s := range b.servers {
		if all || string(s.Client.Server().Capabilities["tools"].Get("listChanged")) == "true" {
			if tools, count, err := collectAtMost(b.offered(s.Name, b.skills[s.Name].withLoader(s.Client.Tools(ctx))), b.limit); err != nil {
				failures = append(failures, fmt.Errorf("listing the tools of %s: %w", s.Name, err))
			} else {
				b.lists[i], b.counts[i] = tools, count
			}
		}
		total += b.counts[i]
	}
	// One server's end should not end the conversation, but one must have answered.
	answered := slices.ContainsFunc(b.lists, func(tools []mcp.Tool) bool { return tools != nil })
	if failures != nil && (!answered || ctx.Err() != nil) {
		return errors.Join(failures...)
	}
	for _, err := range failures {
		b.warn(err)
	}
	for _, p := range b.patterns {
		if !p.matched {
			b.warn(fmt.Errorf("%q in the list of tools matches none", p.text))
		}
	}
	if total > b.limit {
		return fmt.Errorf("the servers have %d tools, over the limit of %d (MaxTools)", total, b.limit)
	}
	b.define()
	return nil
}

// collectAtMost returns the first items of a list, and how many it has in all.
func collectAtMost[T any](list iter.Seq2[T, error], limit int) (first []T, count int, _ error) {
	first = []T{}
	for item, err := range list {
		if err != nil {
			return nil, 0, err
		}
		if count++; count <= limit {
			first = append(first, item)
		}
	}
	return first, count, nil
}

// forgetNames frees the names that are neither offered nor among those called,
// once a server whose tools keep changing has left too many of them.
func (b *toolbox) forgetNames(called map[string]bool) {
	if len(b.names)-maxSpareNames <= b.limit {
		return
	}
	for key, name := range b.names {
		if !called[name] && !b.has(name) {
			delete(b.names, key)
			delete(b.taken, name)
		}
	}
}

// define gives each listed tool a name and a function definition.
func (b *toolbox) define() {
	owners := map[string]int{}
	for _, tools := range b.lists {
		for _, tool := range tools {
			owners[tool.Name]++
		}
	}
	// Names that are legal and unique as they stand are given out first.
	for i, tools := range b.lists {
		for _, tool := range tools {
			if owners[tool.Name] == 1 && legalName(tool.Name) == tool.Name {
				b.name(b.keyOf(b.servers[i], tool), tool.Name)
			}
		}
	}

	b.functions, b.definitions = map[string]function{}, nil
	for i, tools := range b.lists {
		for _, tool := range tools {
			wanted, description := tool.Name, cmp.Or(tool.Description, tool.Title)
			if owners[tool.Name] > 1 {
				server := legalName(b.servers[i].Name)
				wanted = server[:min(len(server), 20)] + "_" + tool.Name
			}
			name := b.name(b.keyOf(b.servers[i], tool), wanted)
			if b.has(name) {
				continue // listed twice
			}
			if name != tool.Name {
				description = fmt.Sprintf("The tool %q of the server %q. %s", tool.Name, b.servers[i].Name, description)
			}
			b.functions[name] = function{b.servers[i], tool}
			b.definitions = append(b.definitions, Function{Name: name, Description: description, Parameters: parameters(tool.InputSchema)})
		}
	}
}

// name returns a tool's name, first giving it one like wanted if it has none.
func (b *toolbox) name(key toolKey, wanted string) string {
	if name, ok := b.names[key]; ok {
		return name
	}
	stem := legalName(wanted)
	name := stem
	for n := 2; b.taken[name]; n++ {
		suffix := "_" + strconv.Itoa(n)
		name = stem[:min(len(stem), maxNameLength-len(suffix))] + suffix
	}
	b.names[key], b.taken[name] = name, true
	return name
}

var illegalInName = regexp.MustCompile(`[^A-Za-z0-9_-]+`)

func legalName(name string) string {
	name = illegalInName.ReplaceAllString(name, "_")
	if name == "" || name == "_" {
		return "tool"
	}
	return strings.Clone(name[:min(len(name), maxNameLength)]) // so that a long one can be freed
}
