package mcpagent

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/sashabaranov/go-openai"

	"github.com/mcpgen/mcpgen/runtime/internal/jsonsize"
	"github.com/mcpgen/mcpgen/runtime/internal/sse"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// maxChunkValues limits what one chunk decodes to. A value takes up to 100 bytes.
const maxChunkValues = 200_000

var (
	errNoEvents    = errors.New("no stream of events")
	errStreamEnded = errors.New("the reply ended before it was complete")
)

// A chunk is one event of a stream. It is looser than the library's type, as
// compatible servers need.
type chunk struct {
	Choices []struct {
		Delta struct {
			Content   deltaText  `json:"content"`
			Refusal   string     `json:"refusal"`
			Reasoning string     `json:"reasoning_content"`
			Calls     []fragment `json:"tool_calls"`
		} `json:"delta"`
		Finish openai.FinishReason `json:"finish_reason"`
	} `json:"choices"`
	Error mcpjson.Raw `json:"error"`
}

// deltaText is a piece of a reply's text. Some servers give it as a list of parts,
// of which only some are text.
type deltaText string

func (t *deltaText) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		return json.Unmarshal(data, (*string)(t))
	}
	var all []byte
	for part := range mcpjson.Raw(data).Elements() {
		if kind, _ := part.Get("type").Text(); kind == "text" {
			text, _ := part.Get("text").Text()
			all = append(all, text...)
		}
	}
	*t = deltaText(all)
	return nil
}

// A chunkReader reads a streamed reply, which has one chunk on a line. The
// library's reader stops at an empty event, loses an error that is not in
// OpenAI's form, and takes a stream that breaks off for a complete one.
type chunkReader struct {
	lines *sse.Reader
	begun bool
}

func newChunkReader(body io.Reader) *chunkReader {
	return &chunkReader{lines: sse.NewReader(body, maxResponseBytes)}
}

// next returns the next chunk, or io.EOF after the last of a complete reply.
func (r *chunkReader) next() (*chunk, error) {
	data, err := r.lines.NextLine()
	switch {
	case err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF):
		return nil, err
	case string(data) == "[DONE]":
		return nil, io.EOF
	case err == nil || json.Valid(data): // the last line may lack its line break
		r.begun = true
		return parseChunk(data)
	}
	// What is not an event may be an error in plain JSON.
	if failure := failureIn(mcpjson.Raw(r.lines.Stray).Get("error")); failure != nil {
		return nil, failure
	}
	if !r.begun {
		return nil, errNoEvents
	}
	return nil, errStreamEnded
}

func parseChunk(data []byte) (*chunk, error) {
	if jsonsize.Of(data).Commas >= maxChunkValues {
		return nil, fmt.Errorf("a piece of its reply is over the limit of %d JSON values", maxChunkValues)
	}
	var c chunk
	if err := json.Unmarshal(data, &c); err != nil {
		return nil, fmt.Errorf("a piece of its reply is malformed: %w", err)
	}
	return &c, failureIn(c.Error)
}

// failureIn reads the value of an "error" member: an object, or only a message.
func failureIn(value mcpjson.Raw) error {
	if len(value) == 0 || value.Kind() == mcpjson.Null {
		return nil
	}
	alone, _ := value.Text()
	message, _ := value.Get("message").Text()
	code, _ := value.Get("code").Text()
	return &openai.APIError{Code: code, Message: cmp.Or(alone, message, string(value))}
}
