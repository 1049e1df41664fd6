package mcpagent

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/sashabaranov/go-openai"
)

// A reply is one message of the model.
type reply struct {
	text, reasoning string
	calls           []*toolCall
	finish          openai.FinishReason
}

// complete asks for the message that follows, and passes its words to show as
// they come. tools may be nil.
func (c *api) complete(ctx context.Context, messages []message, tools *toolbox, show func(string)) (*reply, error) {
	req := openai.ChatCompletionRequest{Model: c.model, Messages: messages}
	calls := assembler{known: func(string) bool { return false }}
	if tools != nil {
		req.Tools, calls.known = tools.definitions, tools.has
	}
	stream, err := c.CreateChatCompletionStream(ctx, req)
	if err != nil {
		return nil, c.explain(err)
	}
	defer stream.Close()

	var (
		r               reply
		text, reasoning strings.Builder
		ready, held     string
	)
	emit := func(piece string) {
		if piece != "" {
			text.WriteString(piece)
			show(piece)
		}
	}
	for chunks := newChunkReader(c.transport.body); ; {
		next, err := chunks.next()
		if errors.Is(err, io.EOF) || errors.Is(err, errStreamEnded) && r.finish != "" {
			break
		} else if errors.Is(err, errNoEvents) {
			return nil, c.explain(fmt.Errorf("it answered with %q and %w; is its URL right?", stream.Header().Get("Content-Type"), err))
		} else if err != nil {
			return nil, c.explain(err)
		}
		for _, choice := range next.Choices {
			ready, held = c.key.split(held + string(choice.Delta.Content) + choice.Delta.Refusal)
			emit(ready)
			reasoning.WriteString(choice.Delta.Reasoning)
			for _, f := range choice.Delta.Calls {
				if err := calls.add(f); err != nil {
					return nil, err
				}
			}
			if choice.Finish != "" {
				r.finish = choice.Finish
			}
		}
	}
	emit(held)
	r.text, r.reasoning, r.calls = text.String(), reasoning.String(), calls.finish()
	return &r, nil
}
