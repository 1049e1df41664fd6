package mcpagent

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/mcpgen/mcpgen/runtime/mcp"
)

// head returns at most limit bytes from the start of text, in whole characters.
func head(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	for limit > 0 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return text[:limit]
}

// clip is head with a note of what is missing, so that a model does not take
// the part for the whole.
func clip(text string, limit int) string {
	kept := head(text, limit)
	if len(kept) == len(text) {
		return text
	}
	return fmt.Sprintf("%s\n[cut short: %d of %d bytes shown]", kept, len(kept), len(text))
}

// share divides a budget among texts: each gets an equal part, and what the
// short ones leave goes to the long ones.
func share(budget int, sizes []int) []int {
	order := make([]int, len(sizes))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int { return sizes[i] - sizes[j] })
	parts := make([]int, len(sizes))
	for done, i := range order {
		parts[i] = min(sizes[i], budget/(len(sizes)-done))
		budget -= parts[i]
	}
	return parts
}

// resourceBlock marks a resource's text off from the words around it.
func resourceBlock(uri, text string) string {
	return fmt.Sprintf("<resource uri=%q>\n%s\n</resource>", uri, strings.ReplaceAll(text, "</resource>", `<\/resource>`))
}

func describeBinary(kind, mimeType string, size int) string {
	return fmt.Sprintf("[%s not shown: %s, %d bytes]", kind, cmp.Or(mimeType, "unknown type"), size)
}

// contentText returns a block as text.
func contentText(c mcp.Content) string {
	switch c.Type {
	case mcp.ContentText, "":
		return c.Text
	case mcp.ContentImage, mcp.ContentAudio:
		return describeBinary(string(c.Type), c.MIMEType, len(c.Data))
	case mcp.ContentResource:
		if r := c.Resource; r.Blob != nil {
			return resourceBlock(r.URI, describeBinary("data", r.MIMEType, len(r.Blob)))
		}
		return resourceBlock(c.Resource.URI, c.Resource.Text)
	case mcp.ContentLink:
		return strings.TrimSpace(fmt.Sprintf("[link to the resource %q at %s] %s", c.Name, c.URI, c.Description))
	}
	return fmt.Sprintf("[content of type %q not shown]", c.Type)
}

// resultText is never empty, which endpoints refuse. It adds to images those that
// the budget allows.
func resultText(r *mcp.ToolResult, budget *imageBudget, images *[]mcp.Content) string {
	var parts []string
	if len(r.Structured) > 0 && strings.TrimSpace(r.Text()) == "" {
		parts = append(parts, string(r.Structured))
	}
	for _, c := range r.Content {
		parts = append(parts, budget.take(c, images))
	}
	if text := strings.Join(parts, "\n"); strings.TrimSpace(text) != "" {
		return text
	}
	return "[no output]"
}

// convert returns a prompt's messages in a model's form. Neighbours of one role
// are joined, because some endpoints want the roles to alternate.
func (a *Agent) convert(messages []mcp.Message) (converted []Message) {
	sizes := make([]int, len(messages))
	for i, m := range messages {
		sizes[i] = len(m.Content.Resource.Text)
	}
	var text strings.Builder
	budget := a.opts.imageBudget()
	for i, limit := range share(a.opts.Resources.MaxBytes, sizes) {
		c, role := messages[i].Content, mcp.RoleUser
		if messages[i].Role == mcp.RoleAssistant {
			role = mcp.RoleAssistant
		}
		c.Resource.Text = a.fit(c.Resource.URI, c.Resource.Text, limit)
		block := contentText(c)
		if strings.TrimSpace(block) == "" {
			continue
		}
		if len(converted) > 0 && converted[len(converted)-1].Role == role {
			text.WriteString("\n\n")
		} else {
			converted = append(converted, Message{Role: role})
			text.Reset()
		}
		last := &converted[len(converted)-1]
		if role == mcp.RoleUser { // no API takes images in the model's messages
			block = budget.take(c, &last.Images)
		}
		text.WriteString(block)
		last.Text = text.String()
	}
	return converted
}

// fit cuts a resource's text to its part of the budget.
func (a *Agent) fit(uri, text string, limit int) string {
	if len(text) > limit {
		a.warn(fmt.Errorf("%s was cut from %d to %d bytes, to fit the budget of %d for resources", uri, len(text), limit, a.opts.Resources.MaxBytes))
	}
	return clip(text, limit)
}
