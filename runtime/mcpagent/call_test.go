package mcpagent

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcpgen/mcpgen/internal/modeltest"
	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpclient"
)

func TestReadOnlyCallsRunTogetherAndOthersAlone(t *testing.T) {
	for limit, want := range map[int]string{
		0: "3@3s 1@4s 1@5s w2@7s 2@9s 1@10s",
		2: "1@1s 1@2s 3@3s w2@5s 1@6s 2@7s",
		8: "1@1s 1@1s 3@3s w2@5s 1@6s 2@7s",
	} {
		synctest.Test(t, func(t *testing.T) {
			s := mcp.NewServer(mcp.Options{Name: "slow"})
			for name, seconds := range map[string]time.Duration{"1": 1, "2": 2, "3": 3, "w2": 2} {
				addTool(s, name, name != "w2", func(ctx context.Context, _ *mcp.Request) (*mcp.ToolResult, error) {
					mcp.Progress(ctx, 1, 2, "half")
					time.Sleep(seconds * time.Second) // on the fake clock
					return mcp.TextResult(name), nil
				})
			}
			var ended []string
			began, progressed := time.Now(), map[string]bool{}
			f := startWith(t, Options{
				Servers: connect(t, s), MaxParallelCalls: limit,
				Approve:    func(context.Context, Call) error { return nil },
				OnProgress: func(c Call, _ mcpclient.Progress) { progressed[c.ID] = true },
				OnResult: func(_ Call, text string, _ bool) {
					ended = append(ended, fmt.Sprintf("%s@%v", text, time.Since(began).Round(time.Second)))
				},
			}, modeltest.New(t, call("3", "1", "1", "w2", "2", "1"), say("ok")))
			f.ask("go")
			equal(t, strings.Join(ended, " "), want)
			equal(t, len(progressed), 6)
			equal(t, f.model.Last().Texts("tool"), []string{"3", "1", "1", "w2", "2", "1"})
		})
	}
}

func TestAnInterruptEndsEveryCallThatRunsTogether(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := toolServer()
		addTool(s, "wait", true, func(ctx context.Context, _ *mcp.Request) (*mcp.ToolResult, error) {
			<-ctx.Done()
			return nil, ctx.Err()
		})
		f := startWith(t, Options{Servers: connect(t, s), MaxParallelCalls: 2}, modeltest.New(t, call("wait", "wait", "wait"), say("ok")))
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		_, err := f.Ask(ctx, "go")
		equal(t, fmt.Sprint(err), "context deadline exceeded")
		f.ask("again")
		const running = "Interrupted while running: the tool may or may not have done its work."
		equal(t, f.model.Last().Texts("tool"), []string{running, running, "Not run: the turn was interrupted."})
	})
}

var gif = []byte("GIF89a picture")

func pictureServer() *mcp.Server {
	s := toolServer()
	addTool(s, "draw", true, returning(&mcp.ToolResult{Content: []mcp.Content{
		mcp.Image(gif, "image/png"),
		mcp.Image([]byte("<svg/>"), "image/svg+xml"),
		mcp.Embed(mcp.ResourceContents{URI: "a://b", MIMEType: "image/gif", Blob: gif}),
		mcp.Image(gif, "image/gif"),
	}}, nil))
	return s
}

func imagesSent(r modeltest.Request) (images [][]byte) {
	for _, m := range r.Messages {
		images = append(images, m.Images...)
	}
	return images
}

func TestImagesReachAModelThatTakesThem(t *testing.T) {
	onEachAPI(t, func(t *testing.T, e Endpoint) {
		opts := Options{Endpoint: e, Servers: connect(t, pictureServer()), MaxImageBytes: 2 * len(gif)}
		f := start(t, opts, call("draw"), say("ok"))
		f.ask("go")
		equal(t, imagesSent(f.model.Last()), nil)

		opts.Images = true
		f = start(t, opts, call("draw", "echo"), say("ok"), say("ok"))
		f.ask("go")
		equal(t, imagesSent(f.model.Last()), [][]byte{gif, gif})
		equal(t, f.model.Last().Texts("tool")[0], "[image 1: image/gif, 14 bytes]\n[image not shown: image/svg+xml, 6 bytes]\n"+
			"<resource uri=\"a://b\">\n[image 2: image/gif, 14 bytes]\n</resource>\n[image not shown: image/gif, 14 bytes]")

		f.Reset()
		picture := mcp.Image(gif, "image/gif")
		_, err := f.Send(t.Context(), []mcp.Message{mcp.AssistantMessage(picture), mcp.UserMessage(picture)})
		equal(t, err, nil)
		equal(t, imagesSent(f.model.Last()), [][]byte{gif})
	})
}

func TestTheConversationOutlivesARefusedImage(t *testing.T) {
	f := start(t, Options{Servers: connect(t, pictureServer()), Images: true}, call("draw"), modeltest.Fail(400, "", "no vision"), say("ok"))
	_ = f.fail("go", "no vision")
	f.ask("again")
	equal(t, imagesSent(f.model.Last()), nil)
}
