package modeltest

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

var functionName = regexp.MustCompile(`^[a-zA-Z0-9_-]{1,64}$`)

func parseRequest(body []byte) (req Request, err error) {
	if err := decodeStrictly(body, &req); err != nil {
		return req, err
	}
	return req, req.check()
}

// check applies the rules that the two APIs share.
func (r Request) check() error {
	switch {
	case r.Model == "":
		return errors.New("model is missing")
	case !r.Stream:
		return errors.New("this stand-in only streams")
	case r.Temperature != nil && (*r.Temperature < 0 || *r.Temperature > 2):
		return errors.New("temperature is not between 0 and 2")
	case !slices.Contains([]string{"", "none", "minimal", "low", "medium", "high", "xhigh", "max"}, r.Effort):
		return fmt.Errorf("the reasoning effort %q is unknown", r.Effort)
	case r.MaxOutputTokens != nil && (*r.MaxOutputTokens < 1 || r.MaxTokens != nil):
		return errors.New("the limit on tokens is below 1, or is given twice")
	}
	return errors.Join(checkTools(r.Tools), checkMessages(r.Messages))
}

// refusalByModel returns why a GPT-6 model refuses a valid request, or "".
func (r Request) refusalByModel() string {
	reasons := r.Effort != "none"
	switch {
	case !strings.HasPrefix(r.Model, "gpt-6"):
	case r.MaxTokens != nil:
		return "max_tokens is not supported with this model; use max_completion_tokens"
	case reasons && r.Tools != nil && strings.Contains(r.URL, "/chat/completions"):
		return "Function tools with reasoning_effort are not supported for " + r.Model + " in /v1/chat/completions; use /v1/responses"
	case reasons && r.Temperature != nil:
		return "temperature is not supported with this model while it reasons"
	}
	return ""
}

func checkTools(tools []Tool) error {
	if tools != nil && len(tools) == 0 || len(tools) > 128 {
		return fmt.Errorf("tools has %d items, not 1 to 128", len(tools))
	}
	seen := map[string]bool{}
	for _, tool := range tools {
		name := tool.Function.Name
		var root map[string]any
		switch {
		case tool.Type != "function":
			return fmt.Errorf("%s has the type %q", name, tool.Type)
		case !functionName.MatchString(name):
			return fmt.Errorf("the name %q does not match %v", name, functionName)
		case seen[name]:
			return fmt.Errorf("the name %q is repeated", name)
		case json.Unmarshal(tool.Function.Parameters, &root) != nil || root["type"] != "object" || root["properties"] == nil:
			return fmt.Errorf("the parameters of %s are not an object with properties", name)
		case lacksItems(root):
			return fmt.Errorf("%s has an array without items", name)
		}
		for _, keyword := range []string{"oneOf", "anyOf", "allOf", "enum", "not"} {
			if root[keyword] != nil {
				return fmt.Errorf("%s has %s at the top level", name, keyword)
			}
		}
		seen[name] = true
	}
	return nil
}

func lacksItems(schema any) bool {
	switch v := schema.(type) {
	case []any:
		return slices.ContainsFunc(v, lacksItems)
	case map[string]any:
		for _, member := range v {
			if lacksItems(member) {
				return true
			}
		}
		return v["type"] == "array" && v["items"] == nil
	}
	return false
}

func checkMessages(messages []Message) error {
	if len(messages) == 0 {
		return errors.New("messages is empty")
	}
	unanswered := map[string]bool{}
	for i, m := range messages {
		var err error
		switch {
		case !slices.Contains([]string{"system", "developer", "user", "assistant", "tool"}, m.Role):
			err = fmt.Errorf("the role %q is unknown", m.Role)
		case m.Content == nil && len(m.ToolCalls) == 0:
			err = errors.New("content is missing")
		case m.Role == "tool" && !unanswered[m.ToolCallID]:
			err = fmt.Errorf("it answers %q, which is no open call", m.ToolCallID)
		case m.Role != "tool" && len(unanswered) > 0:
			err = errors.New("a call before it is unanswered")
		case m.ToolCalls != nil:
			err = checkCalls(m, unanswered)
		}
		if err != nil {
			return fmt.Errorf("messages[%d]: %w", i, err)
		}
		delete(unanswered, m.ToolCallID)
	}
	if len(unanswered) > 0 {
		return errors.New("a call at the end is unanswered")
	}
	return nil
}

func checkCalls(m Message, unanswered map[string]bool) error {
	if m.Role != "assistant" || len(m.ToolCalls) == 0 || len(m.ToolCalls) > 128 {
		return fmt.Errorf("the role %s cannot have %d calls", m.Role, len(m.ToolCalls))
	}
	for _, call := range m.ToolCalls {
		switch {
		case call.ID == "" || len(call.ID) > 40 || unanswered[call.ID]:
			return fmt.Errorf("the id %q is empty, too long or repeated", call.ID)
		case call.Type != "function":
			return fmt.Errorf("a call has the type %q", call.Type)
		case !functionName.MatchString(call.Function.Name):
			return fmt.Errorf("the name %q does not match %v", call.Function.Name, functionName)
		case !json.Valid([]byte(call.Function.Arguments)):
			// OpenAI lets this pass, but servers that apply a chat template do not.
			return fmt.Errorf("the arguments %q are not JSON", call.Function.Arguments)
		}
		unanswered[call.ID] = true
	}
	return nil
}

// parseInputs counts a byte as a token, which is the most that it can be.
func parseInputs(body []byte) ([]string, error) {
	var req struct {
		Model string
		Input []string
	}
	if err := json.Unmarshal(body, &req); err != nil {
		return nil, err
	}
	total := 0
	for _, input := range req.Input {
		if total += len(input); input == "" || len(input) > 8192 || total > 300_000 {
			return nil, errors.New("an input is empty or too long")
		}
	}
	if req.Model == "" || len(req.Input) == 0 || len(req.Input) > 2048 {
		return nil, errors.New("it needs a model, and 1 to 2048 inputs")
	}
	return req.Input, nil
}
