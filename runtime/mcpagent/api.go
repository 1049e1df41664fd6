package mcpagent

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// An object is a JSON object on its way out.
type object = map[string]any

// An api is the [Model] at an [Endpoint].
type api struct {
	Endpoint
	key  secret
	warn func(error)
	// unsupported holds the optional members of a request that the endpoint has refused.
	unsupported map[string]bool
}

func newAPI(e Endpoint, warn func(error)) *api {
	return &api{Endpoint: e, key: newSecret(e.APIKey), warn: warn, unsupported: map[string]bool{}}
}

// Reply implements [Model].
func (c *api) Reply(ctx context.Context, req *Request) (*Reply, error) {
	for {
		path, build, read := "/chat/completions", c.completionsBody, readCompletion
		if c.API == Responses {
			path, build, read = "/responses", c.responsesBody, readResponse
		}
		resp, err := c.post(ctx, path, build(req), maxResponseBytes)
		if err != nil {
			if c.adapt(err) {
				continue
			}
			return nil, err
		}
		reply, err := read(newEventReader(resp.Body), req)
		resp.Body.Close()
		if errors.Is(err, errNoEvents) {
			err = fmt.Errorf("it answered with %q and %w; is its URL right?", resp.Header.Get("Content-Type"), err)
		}
		if err != nil {
			return nil, c.explain(err)
		}
		return reply, nil
	}
}

var (
	wantsResponses   = regexp.MustCompile(`(?i)v1/responses|responses (api|endpoint)`)
	unsupportedWords = regexp.MustCompile(`(?i)unsupported|not (supported|permitted|allowed)|unrecogni[sz]ed|unknown|unexpected|extra_forbidden`)
	memberName       = regexp.MustCompile(`\w+`)
)

// adapt reports whether a refusal says how to ask differently, and has later
// requests do so. It makes each change only once.
func (c *api) adapt(err error) (changed bool) {
	e, ok := errors.AsType[*APIError](err)
	if !ok || c.API == Responses || !refused(e) && e.StatusCode != http.StatusNotFound {
		return false
	}
	if c.API == "" && wantsResponses.MatchString(e.Message) {
		c.API = Responses
		return true
	}
	if !unsupportedWords.MatchString(e.Message) {
		return false
	}
	for _, name := range memberName.FindAllString(e.Message, -1) {
		optional := name == "stream_options" || name == "max_completion_tokens" || slices.Contains(attachmentNames, name)
		if optional && !c.unsupported[name] {
			c.unsupported[name], changed = true, true
		}
	}
	return changed
}

// post returns a successful response, whose body may have up to limit bytes.
func (c *api) post(ctx context.Context, path string, body object, limit int) (*http.Response, error) {
	data, err := json.Marshal(body)
	if err != nil {
		return nil, err
	}
	base, query, hasQuery := strings.Cut(c.BaseURL, "?")
	if hasQuery {
		path += "?" + query
	}
	resp, err := c.send(ctx, base+path, data, limit)
	if e, ok := errors.AsType[*url.Error](err); ok {
		// Its text would have the URL, which may hold a secret.
		return nil, fmt.Errorf("cannot reach the model endpoint: %w", e.Err)
	} else if err != nil {
		return nil, c.explain(err)
	}
	if resp.StatusCode < http.StatusBadRequest {
		return resp, nil
	}
	defer resp.Body.Close()
	// An error in reading would only hide the status.
	text, _ := io.ReadAll(io.LimitReader(resp.Body, maxErrorBytes))
	refusal := &APIError{Message: string(text)}
	// Gemini puts its error in an array.
	if value := bytes.Trim(text, "[] \t\r\n"); json.Valid(value) {
		errors.As(failureIn(mcpjson.Raw(value).Get("error")), &refusal)
	}
	refusal.StatusCode = resp.StatusCode
	return nil, c.explain(refusal)
}

// explain makes an error about a response short, and free of the key.
func (c *api) explain(err error) error {
	brief := func(text string) string { return clip(strings.Join(strings.Fields(c.key.hide(text)), " "), 500) }
	if e, ok := errors.AsType[*APIError](err); ok {
		return &APIError{StatusCode: e.StatusCode, Code: brief(e.Code), Message: brief(e.Message)}
	}
	return fmt.Errorf("the model endpoint: %w", err)
}

func dataURL(image mcp.Content) string {
	return "data:" + image.MIMEType + ";base64," + base64.StdEncoding.EncodeToString(image.Data)
}

// readUsage reads a usage object, in which each API has its own words for the
// input and the output.
func readUsage(usage mcpjson.Raw, input, output string) Usage {
	count := func(value mcpjson.Raw) int {
		n, _ := value.Int()
		return int(max(n, 0))
	}
	return Usage{
		InputTokens:     count(usage.Get(input)),
		CachedTokens:    count(usage.Get(input + "_details").Get("cached_tokens")),
		OutputTokens:    count(usage.Get(output)),
		ReasoningTokens: count(usage.Get(output + "_details").Get("reasoning_tokens")),
	}
}
