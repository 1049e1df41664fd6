package mcpagent

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/runtime/mcp"
)

const choosingRules = `Choose the resources that would help to answer the user's question; do not answer it.
Reply with only a JSON array of at most %d URIs, the most useful first, or [] if none would help.
Where a URI has {variables}, fill them in. The resources, one on a line:
`

// maxAnswerBytes is how much of the end of a reply is searched for the answer.
const maxAnswerBytes = 256 << 10

// stringArray finds an answer amid the prose, code fences or reasoning that
// models add although they are told not to.
var stringArray = regexp.MustCompile(`\[\s*(?:"(?:[^"\\]|\\.)*"\s*,?\s*)*\]`)

func (a *Agent) chooseByModel(ctx context.Context, question string, c *catalog) (choices []choice, _ error) {
	var rules strings.Builder
	fmt.Fprintf(&rules, choosingRules, a.opts.Resources.MaxCount)
	for _, r := range slices.Concat(c.resources, c.templates) {
		about := strings.Join(strings.Fields(r.Name+" "+r.Title+": "+r.Description), " ")
		fmt.Fprintf(&rules, "\n%q %s", r.URI, head(about, 300))
	}
	r, err := a.reply(ctx, Request{System: rules.String(), Messages: []Message{{Role: mcp.RoleUser, Text: question}}}, func(string) {})
	if err != nil {
		return nil, err
	}

	var uris []string
	arrays := stringArray.FindAllString(r.Text[max(0, len(r.Text)-maxAnswerBytes):], -1)
	if len(arrays) == 0 || json.Unmarshal([]byte(arrays[len(arrays)-1]), &uris) != nil {
		a.warn(errors.New("attaching nothing: the model did not answer with a list of URIs"))
		return nil, nil
	}
	for _, uri := range uris[:min(len(uris), a.opts.Resources.MaxCount)] {
		if found, ok := c.find(uri); ok {
			choices = append(choices, choice{candidate: found})
		} else {
			a.warn(fmt.Errorf("not attaching %s, which the model chose: no server has it", head(uri, 200)))
		}
	}
	return choices, nil
}
