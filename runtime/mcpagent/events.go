package mcpagent

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/mcpgen/mcpgen/runtime/internal/jsonsize"
	"github.com/mcpgen/mcpgen/runtime/internal/sse"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// maxEventValues limits what one event decodes to. A value takes up to 100 bytes.
const maxEventValues = 200_000

var (
	errNoEvents    = errors.New("no stream of events")
	errStreamEnded = errors.New("the reply ended before it was complete")
)

// An eventReader reads a streamed reply of either API, which has one event on a line.
type eventReader struct {
	lines *sse.Reader
	begun bool
}

func newEventReader(body io.Reader) *eventReader {
	return &eventReader{lines: sse.NewReader(body, maxResponseBytes)}
}

// next decodes the next event. It returns io.EOF at "[DONE]", and errStreamEnded
// at any other end.
func (r *eventReader) next(into any) error {
	data, err := r.lines.NextLine()
	switch {
	case err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF):
		return err
	case string(data) == "[DONE]":
		return io.EOF
	case err == nil || json.Valid(data): // the last line may lack its line break
		r.begun = true
		return decodeEvent(data, into)
	}
	// What is not an event may be an error in plain JSON.
	if failure := failureIn(mcpjson.Raw(r.lines.Stray).Get("error")); failure != nil {
		return failure
	}
	if !r.begun {
		return errNoEvents
	}
	return errStreamEnded
}

func decodeEvent(data []byte, into any) error {
	if jsonsize.Of(data).Commas >= maxEventValues {
		return fmt.Errorf("a piece of its reply is over the limit of %d JSON values", maxEventValues)
	}
	if err := json.Unmarshal(data, into); err != nil {
		return fmt.Errorf("a piece of its reply is malformed: %w", err)
	}
	return failureIn(mcpjson.Raw(data).Get("error"))
}
