package chat

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/mcpgen/mcpgen/cmd/mcpgen/internal/terminal"
	"github.com/mcpgen/mcpgen/runtime/mcpagent"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// A report is what came of one line of input, for --json.
type report struct {
	Question string         `json:"question"`
	Answer   string         `json:"answer"`
	Error    string         `json:"error,omitempty"`
	Calls    []callReport   `json:"calls"`
	Attached []string       `json:"attached"`
	Warnings []string       `json:"warnings"`
	Usage    mcpagent.Usage `json:"usage"`
}

type callReport struct {
	ID        string      `json:"id"`
	Server    string      `json:"server"`
	Tool      string      `json:"tool"`
	Arguments mcpjson.Raw `json:"arguments"`
	Result    string      `json:"result"`
	Failed    bool        `json:"failed"`
}

func newReport(question string) *report {
	return &report{Question: question, Calls: []callReport{}, Attached: []string{}, Warnings: []string{}}
}

func (r *report) addCall(call mcpagent.Call) {
	r.Calls = append(r.Calls, callReport{ID: call.ID, Server: call.Server, Tool: call.Tool.Name, Arguments: call.Arguments})
}

func (r *report) addResult(call mcpagent.Call, text string, failed bool) {
	for i, c := range slices.Backward(r.Calls) {
		if c.ID == call.ID {
			r.Calls[i].Result, r.Calls[i].Failed = text, failed
			return
		}
	}
}

// printReport writes the report on one line, given the usage before its question.
func (s *Session) printReport(before mcpagent.Usage, failure error) error {
	r, now := s.report, s.agent.Usage()
	r.Usage = mcpagent.Usage{
		InputTokens: now.InputTokens - before.InputTokens, CachedTokens: now.CachedTokens - before.CachedTokens,
		OutputTokens: now.OutputTokens - before.OutputTokens, ReasoningTokens: now.ReasoningTokens - before.ReasoningTokens,
	}
	if failure != nil {
		r.Error = failure.Error()
	}
	data, err := json.Marshal(r)
	if err != nil {
		return err
	}
	safe, err := terminal.JSON(data)
	if err != nil {
		return err
	}
	var line bytes.Buffer
	if err := json.Compact(&line, []byte(safe)); err != nil {
		return err
	}
	_, err = s.Out.Write(append(line.Bytes(), '\n'))
	return err
}
