package mcp

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"

	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// A SampleRequest asks the client's model for a message.
type SampleRequest struct {
	Messages      []Message `json:"messages"` // of text, image or audio
	SystemPrompt  string    `json:"systemPrompt,omitempty"`
	MaxTokens     int       `json:"maxTokens"` // default: 1,024
	Temperature   *float64  `json:"temperature,omitempty"`
	StopSequences []string  `json:"stopSequences,omitempty"`
	// Models are names or parts of names of models, most preferred first.
	Models []string `json:"-"`
}

// A SampleResult is the model's message.
type SampleResult struct {
	Role       Role    `json:"role"`
	Content    Content `json:"content"`
	Model      string  `json:"model"`
	StopReason string  `json:"stopReason,omitempty"`
}

// Sample asks the client's model for a message. See [Confirm] for how asks work.
func Sample(ctx context.Context, key string, req SampleRequest) (*SampleResult, error) {
	answer, err := askClient(ctx, key, wire.CreateMessage, wire.CanSample, req.write)
	if err != nil {
		return nil, err
	}
	content, ok := sampledContent(answer.Get("content"))
	if !ok {
		return nil, invalidAnswer(key, `needs "content" of text, image or audio`)
	}
	return &SampleResult{
		Role: Role(wire.Text(answer.Get("role"))), Content: content,
		Model: wire.Text(answer.Get("model")), StopReason: wire.Text(answer.Get("stopReason")),
	}, nil
}

func (s SampleRequest) write(e encoder) error {
	for _, m := range s.Messages {
		if t := m.Content.Type; t == ContentResource || t == ContentLink {
			return errors.New("a sampling request can hold only text, images and audio")
		}
	}
	e.messages(s.Messages)
	e.Optional("systemPrompt", s.SystemPrompt)
	e.Int("maxTokens", int64(cmp.Or(s.MaxTokens, 1024)))
	if s.Temperature != nil {
		e.Float("temperature", *s.Temperature)
	}
	if len(s.StopSequences) > 0 {
		e.Strings("stopSequences", s.StopSequences)
	}
	if len(s.Models) > 0 {
		e.Object("modelPreferences")
		e.Array("hints")
		for _, name := range s.Models {
			e.Object("")
			e.String("name", name)
			e.End()
		}
		e.EndArray()
		e.End()
	}
	return nil
}

// sampledContent reads a block. Of several, it joins the texts, or else takes
// the first.
func sampledContent(block mcpjson.Raw) (c Content, ok bool) {
	var text []byte
	for element := range block.Elements() {
		if element.Kind() != mcpjson.Object {
			return c, false
		}
		part, known := sampledContent(element)
		if text = append(text, part.Text...); known && !ok {
			c, ok = part, true
		}
	}
	switch kind := ContentType(wire.Text(block.Get("type"))); {
	case len(text) > 0:
		return Text(string(text)), true
	case kind == ContentText:
		return Text(wire.Text(block.Get("text"))), true
	case kind == ContentImage || kind == ContentAudio:
		data, err := base64.StdEncoding.DecodeString(wire.Text(block.Get("data")))
		return Content{Type: kind, Data: data, MIMEType: wire.Text(block.Get("mimeType"))}, err == nil
	}
	return c, ok
}
