package e2e

import (
	"context"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	mark "github.com/mark3labs/mcp-go/mcp"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpgen/mcpgen/runtime/mcp"
)

func answer(message string) map[string]any {
	if strings.HasPrefix(message, "Who") {
		return map[string]any{"name": "Ann", "bags": 2}
	}
	return map[string]any{}
}

func fillIn(_ context.Context, req *sdk.ElicitRequest) (*sdk.ElicitResult, error) {
	return &sdk.ElicitResult{Action: "accept", Content: answer(req.Params.Message)}, nil
}

func TestFormsAreAnswered(t *testing.T) {
	each(t, func(f *fixture) {
		f.client.ElicitationHandler = fillIn
		c := f.connect("ann")
		equal(f, f.call(c, "book", `{"flight":"SK1"}`), "Ann on SK1 with 2 bags")
		equal(f, f.read(c, "travel://tickets/7"), "7 for Ann")
		prompt, err := c.GetPrompt(f.Context(), &sdk.GetPromptParams{Name: "plan", Arguments: map[string]string{"city": "Oslo"}})
		f.must(err)
		equal(f, asJSON(prompt.Messages), `[{"content":{"type":"text","text":"Take Ann to Oslo"},"role":"user"}]`)
	})
}

type formFiller struct{}

func (formFiller) Elicit(_ context.Context, req mark.ElicitationRequest) (*mark.ElicitationResult, error) {
	return &mark.ElicitationResult{ElicitationResponse: mark.ElicitationResponse{Action: "accept", Content: answer(req.Params.Message)}}, nil
}

func TestMCPGosClientAnswersForms(t *testing.T) {
	each(t, func(f *fixture) {
		var wire transport.Interface
		switch to := f.transport("ann").(type) {
		case *sdk.IOTransport:
			wire = transport.NewIO(to.Reader, to.Writer, nil)
		case *sdk.StreamableClientTransport:
			var err error
			wire, err = transport.NewStreamableHTTP(to.Endpoint, transport.WithHTTPBasicClient(to.HTTPClient))
			f.must(err)
		}
		c := client.NewClient(wire, client.WithElicitationHandler(formFiller{}), client.WithProtocolVersion(f.revision))
		f.must(c.Start(f.Context()))
		defer c.Close()
		info, err := c.Initialize(f.Context(), mark.InitializeRequest{Params: mark.InitializeParams{ProtocolVersion: f.revision, ClientInfo: mark.Implementation{Name: "tester"}}})
		f.must(err)
		equal(f, info.ProtocolVersion, f.revision)
		result, err := c.CallTool(f.Context(), mark.CallToolRequest{Params: mark.CallToolParams{Name: "book", Arguments: map[string]any{"flight": "SK1"}}})
		f.must(err)
		f.contains(asJSON(result), "Ann on SK1 with 2 bags")
	})
}

func TestFieldsKeepTheirOrder(t *testing.T) {
	each(t, func(f *fixture) {
		if f.http {
			return
		}
		f.client.ElicitationHandler = fillIn
		wire := make(lines, 100)
		pipes := f.transport("ann").(*sdk.IOTransport)
		pipes.Reader = struct {
			io.Reader
			io.Closer
		}{io.TeeReader(pipes.Reader, wire), pipes.Reader}
		c, err := sdk.NewClient(&sdk.Implementation{Name: "tester"}, &f.client).Connect(f.Context(), pipes, &sdk.ClientSessionOptions{ProtocolVersion: f.revision})
		f.must(err)
		defer c.Close()
		f.tools(c)
		f.call(c, "book", `{"flight":"SK1"}`)
		var sent strings.Builder
		for len(wire) > 0 {
			sent.WriteString(<-wire)
		}
		f.contains(sent.String(), `"properties":{"seats"`)
		f.contains(sent.String(), `"properties":{"name"`)
	})
}

//nolint:staticcheck // sampling is deprecated, and still served
func TestOtherAsksAreAnswered(t *testing.T) {
	each(t, func(f *fixture) {
		f.client.Capabilities = &sdk.ClientCapabilities{
			RootsV2:     &sdk.RootCapabilities{},
			Elicitation: &sdk.ElicitationCapabilities{URL: &sdk.URLElicitationCapabilities{}},
		}
		f.client.ElicitationHandler = func(context.Context, *sdk.ElicitRequest) (*sdk.ElicitResult, error) {
			return &sdk.ElicitResult{Action: "accept"}, nil
		}
		f.client.CreateMessageHandler = func(_ context.Context, req *sdk.CreateMessageRequest) (*sdk.CreateMessageResult, error) {
			return &sdk.CreateMessageResult{Role: "assistant", Model: "echo", Content: req.Params.Messages[0].Content}, nil
		}
		f.tool("ask", func(ctx context.Context) (string, error) {
			roots, rootsErr := mcp.Roots(ctx, "roots")
			sample, sampleErr := mcp.Sample(ctx, "sample", mcp.SampleRequest{Messages: []mcp.Message{mcp.UserMessage(mcp.Text("hello"))}})
			if err := errors.Join(rootsErr, sampleErr, mcp.AskURL(ctx, "pay", "Pay here.", "https://example.com/pay")); err != nil {
				return "", err
			}
			return roots[0].URI + " " + sample.Content.Text, nil
		})
		equal(f, f.call(f.connect("ann"), "ask", `{}`), "file:///work hello")
	})
}

func TestAnAskThatFailsEndsTheCall(t *testing.T) {
	for want, handler := range map[string]func(context.Context, *sdk.ElicitRequest) (*sdk.ElicitResult, error){
		"this needs a client that supports": nil,
		"the user declined": func(context.Context, *sdk.ElicitRequest) (*sdk.ElicitResult, error) {
			return &sdk.ElicitResult{Action: "decline"}, nil
		},
		"no screen": func(context.Context, *sdk.ElicitRequest) (*sdk.ElicitResult, error) {
			return nil, errors.New("no screen")
		},
	} {
		each(t, func(f *fixture) {
			f.client.ElicitationHandler = handler
			f.contains(f.call(f.connect("ann"), "book", `{"flight":"SK1"}`), want)
		})
	}
}

func TestAClientThatLeavesEndsItsAsk(t *testing.T) {
	eachHost(t, func(t *testing.T, h host) {
		f := newFixture(t, h, false, legacy)
		outcomes := f.outcomes()
		pipes := f.transport("ann").(*sdk.IOTransport)
		c, err := sdk.NewClient(&sdk.Implementation{Name: "tester"}, &sdk.ClientOptions{
			ElicitationHandler: func(context.Context, *sdk.ElicitRequest) (*sdk.ElicitResult, error) {
				return nil, errors.Join(errors.New("gone"), pipes.Writer.Close(), pipes.Reader.Close())
			},
		}).Connect(f.Context(), pipes, &sdk.ClientSessionOptions{ProtocolVersion: legacy})
		f.must(err)
		f.contains(f.call(c, "book", `{"flight":"SK1"}`), "error: ")
		f.await(outcomes, string(mcp.OutcomeUnanswered))
	})
}
