package mcpagent

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"regexp"
	"strconv"
	"strings"

	"github.com/sashabaranov/go-openai"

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
	servers []Server
	limit   int
	warn    func(error)

	lists  [][]mcp.Tool // by server; nil until it has answered
	counts []int        // of the tools that each listed, of which lists has at most limit
	// A tool keeps its name, and no other tool ever gets it, so that the calls
	// in the history keep their meaning as the lists change.
	names map[toolKey]string
	taken map[string]bool

	functions   map[string]function
	definitions []openai.Tool
}

type toolKey struct {
	server int
	tool   string // a digest, as a name may be long
}

func keyOf(server int, tool mcp.Tool) toolKey { return toolKey{server, digest(tool.Name)} }

type function struct {
	server Server
	tool   mcp.Tool
}

func newToolbox(servers []Server, limit int, warn func(error)) *toolbox {
	return &toolbox{
		servers: servers, limit: limit, warn: warn,
		lists: make([][]mcp.Tool, len(servers)), counts: make([]int, len(servers)),
		names: map[toolKey]string{}, taken: map[string]bool{},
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
	for i, s := range b.servers {
		if all || string(s.Client.Server().Capabilities["tools"].Get("listChanged")) == "true" {
			switch tools, count, err := collectAtMost(s.Client.Tools(ctx), b.limit); {
			case err == nil:
				b.lists[i], b.counts[i] = tools, count
			case b.lists[i] == nil || ctx.Err() != nil:
				return fmt.Errorf("listing the tools of %s: %w", s.Name, err)
			default:
				// One server's end should not end the conversation.
				b.warn(fmt.Errorf("listing the tools of %s: %w", s.Name, err))
			}
		}
		total += b.counts[i]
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
				b.name(keyOf(i, tool), tool.Name)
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
			name := b.name(keyOf(i, tool), wanted)
			if b.has(name) {
				continue // listed twice
			}
			if name != tool.Name {
				description = fmt.Sprintf("The tool %q of the server %q. %s", tool.Name, b.servers[i].Name, description)
			}
			b.functions[name] = function{b.servers[i], tool}
			b.definitions = append(b.definitions, openai.Tool{
				Type:     openai.ToolTypeFunction,
				Function: &openai.FunctionDefinition{Name: name, Description: description, Parameters: parameters(tool.InputSchema)},
			})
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
