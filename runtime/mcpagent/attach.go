package mcpagent

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// A chooser returns the resources for a question, the best first.
type chooser func(ctx context.Context, question string, c *catalog) ([]choice, error)

// A choice is a resource that goes with a question.
type choice struct {
	candidate
	text string // empty until it is read
	// passages, if there are any, are the parts of text with the most relevant first.
	passages []passage
}

// attach returns the text that goes before a question.
func (a *Agent) attach(ctx context.Context, question string) (string, error) {
	if a.choose == nil {
		return "", nil
	}
	c, err := a.listResources(ctx)
	if err != nil || len(c.resources)+len(c.templates) == 0 {
		return "", err
	}
	choices, err := a.choose(ctx, question, c)
	if err != nil {
		return "", fmt.Errorf("choosing resources: %w", err)
	}

	var kept []choice
	var sizes []int
	for _, ch := range choices {
		if len(kept) == a.opts.Resources.MaxCount {
			break
		}
		if slices.ContainsFunc(kept, func(k choice) bool { return k.server == ch.server && k.URI == ch.URI }) {
			continue
		}
		if ch.text == "" {
			if ch.text, err = read(ctx, ch.candidate); ctx.Err() != nil {
				return "", ctx.Err()
			} else if err != nil {
				a.warn(fmt.Errorf("not attaching %s: %w", ch.URI, err))
				continue
			}
		}
		kept, sizes = append(kept, ch), append(sizes, len(ch.text))
	}

	var b strings.Builder
	for i, limit := range share(a.opts.Resources.MaxBytes, sizes) {
		ch := kept[i]
		a.opts.OnAttach(ch.server.Name, ch.URI)
		text := excerpt(ch, limit)
		b.WriteString(resourceBlock(ch.URI, a.fit(ch.URI, text, limit)) + "\n\n")
	}
	return a.key.hide(b.String()), nil
}

// read returns a resource's text, which is not empty if there is no error.
func read(ctx context.Context, c candidate) (string, error) {
	result, err := c.server.Client.ReadResource(ctx, c.URI, nil)
	if err != nil {
		return "", err
	}
	var parts []string
	for _, part := range result.Contents {
		// Servers that return bytes send even text files as blobs.
		if part.Blob != nil && utf8.Valid(part.Blob) && !slices.Contains(part.Blob, 0) {
			part.Text = string(part.Blob)
		}
		if text := strings.TrimPrefix(part.Text, "\ufeff"); strings.TrimSpace(text) != "" {
			parts = append(parts, text)
		}
	}
	if len(parts) == 0 {
		return "", errNoText
	}
	return strings.Join(parts, "\n"), nil
}

var errNoText = errors.New("it has no text")

// excerpt returns the most relevant passages of a text that is over the limit,
// in their own order. Any other text it returns whole.
func excerpt(ch choice, limit int) string {
	const gap = "\n[...]\n"
	if len(ch.text) <= limit || len(ch.passages) == 0 {
		return ch.text
	}
	size, count := len(gap), 0
	for _, p := range ch.passages {
		if size += len(p.text) + len(gap); size > limit && count > 0 {
			break
		}
		count++
	}
	best := slices.SortedFunc(slices.Values(ch.passages[:count]), func(p, q passage) int { return p.offset - q.offset })
	var b strings.Builder
	end := 0
	for _, p := range best {
		if p.offset > end {
			b.WriteString(gap)
		}
		b.WriteString(p.text)
		end = p.offset + len(p.text)
	}
	if end < len(ch.text) {
		b.WriteString(gap)
	}
	return b.String()
}
