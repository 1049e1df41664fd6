package client

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/internal/testport"
	"github.com/mcpgen/mcpgen/interop/internal/judge"
	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpclient"
)

func startNode(t *testing.T, opts *mcpclient.Options, script string, args ...string) (*mcpclient.Client, error) {
	cmd := judge.Node(t, append([]string{judge.Script(t, script)}, args...)...)
	return mcpclient.Start(t.Context(), mcpclient.Command{Path: cmd.Path, Args: cmd.Args[1:], Env: cmd.Env}, opts)
}

// serveEverything runs server-everything over HTTP, and returns its origin.
func serveEverything(t *testing.T, transport string) string {
	// It does not say which port it got, so it cannot be given port 0.
	port := testport.Reserve(t)

	cmd := judge.Node(t, judge.Script(t, judge.Everything), transport)
	cmd.Env = append(cmd.Env, "PORT="+port)
	stderr, err := cmd.StderrPipe()
	check(t, err)
	check(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() })
	for lines := bufio.NewScanner(stderr); lines.Scan(); {
		if strings.HasSuffix(lines.Text(), "on port "+port) {
			go func() { _, _ = io.Copy(io.Discard, stderr) }()
			return "http://127.0.0.1:" + port
		}
		t.Log(lines.Text())
	}
	t.Fatal("server-everything ended before it listened")
	return ""
}

func TestServerEverything(t *testing.T) {
	for transport, path := range map[string]string{"stdio": "", "streamableHttp": "/mcp", "sse": "/sse"} {
		t.Run(transport, func(t *testing.T) {
			logged := make(chan mcpclient.LogEntry, 100)
			opts := &mcpclient.Options{
				Ask: func(context.Context, mcpclient.Form) (any, error) { return args{"name": "李雷"}, nil },
				Roots: func(context.Context) ([]mcp.Root, error) {
					return []mcp.Root{{URI: "file:///project", Name: "project"}}, nil
				},
				Sample:   sample,
				LogLevel: mcp.LogDebug,
				Log:      func(e mcpclient.LogEntry) { logged <- e },
				Warn:     func(err error) { t.Error(err) },
			}
			var c *mcpclient.Client
			var err error
			if path == "" {
				c, err = startNode(t, opts, judge.Everything, transport)
			} else {
				c, err = mcpclient.Dial(t.Context(), serveEverything(t, transport)+path, opts)
			}
			check(t, err)
			closing(t, c)
			contains(t, c.Server().Name, "everything")

			everythingTools(t, c)
			everythingResources(t, c)
			everythingPrompts(t, c)
			call(t, c, "toggle-simulated-logging", nil)
			for e := range logged {
				if strings.Contains(strings.ToLower(string(e.Data)), "level") {
					break
				}
			}
			call(t, c, "toggle-simulated-logging", nil)
		})
	}
}

// The tool runs only as a task of 2025-11-25, and asks a question on the way.
func TestServerEverythingsTask(t *testing.T) {
	c, err := startNode(t, &mcpclient.Options{
		Ask: func(context.Context, mcpclient.Form) (any, error) { return args{"interpretation": "snake"}, nil },
	}, judge.Everything, "stdio")
	check(t, err)
	closing(t, c)
	contains(t, call(t, c, "simulate-research-query", args{"topic": "python", "ambiguous": true}).Text(), "python (snake)")
}

func everythingTools(t *testing.T, c *mcpclient.Client) {
	tools, err := mcpclient.Collect(c.Tools(t.Context()))
	check(t, err)
	contains(t, tools[0].Name, "echo")
	contains(t, call(t, c, "echo", args{"message": "héllo\n世界"}).Text(), "héllo\n世界")
	contains(t, string(call(t, c, "get-tiny-image", nil).Content[1].Data), "\x89PNG")
	contains(t, string(call(t, c, "get-structured-content", args{"location": "Chicago"}).Structured), "temperature")
	contains(t, call(t, c, "get-resource-links", args{"count": 1}).Content[1].URI, "demo://")
	if !call(t, c, "get-sum", args{"a": "x"}).IsError {
		t.Error("bad arguments gave no tool error")
	}
	contains(t, call(t, c, "trigger-elicitation-request", nil).Text(), "李雷")
	contains(t, call(t, c, "trigger-sampling-request", args{"prompt": "hi"}).Text(), "parrot")
	contains(t, call(t, c, "get-roots-list", nil).Text(), "file:///project")

	var progress []mcpclient.Progress
	_, err = c.CallTool(t.Context(), "trigger-long-running-operation", args{"duration": 0.02, "steps": 2},
		&mcpclient.CallOptions{Progress: func(p mcpclient.Progress) { progress = append(progress, p) }})
	check(t, err)
	contains(t, fmt.Sprint(progress), "[{1 2 } {2 2 }]")
}

func everythingResources(t *testing.T, c *mcpclient.Client) {
	resources, err := mcpclient.Collect(c.Resources(t.Context()))
	check(t, err)
	uri := resources[0].URI
	read, err := c.ReadResource(t.Context(), uri, nil)
	check(t, err)
	contains(t, read.Contents[0].Text, "Everything")
	templates, err := mcpclient.Collect(c.ResourceTemplates(t.Context()))
	check(t, err)
	contains(t, templates[0].URI, "{resourceId}")

	sub, err := c.Subscribe(t.Context(), mcpclient.Filter{URIs: []string{uri}})
	check(t, err)
	defer sub.Close()
	call(t, c, "toggle-subscriber-updates", nil)
	change, err := sub.Next(t.Context())
	check(t, err)
	contains(t, change.URI, uri)
	call(t, c, "toggle-subscriber-updates", nil)
}

func everythingPrompts(t *testing.T, c *mcpclient.Client) {
	prompt, err := c.GetPrompt(t.Context(), "args-prompt", map[string]string{"city": "Oslo"}, nil)
	check(t, err)
	contains(t, prompt.Messages[0].Content.Text, "Oslo")
	completion, err := c.Complete(t.Context(), mcpclient.CompleteRequest{Prompt: "completable-prompt", Argument: "department", Prefix: "Eng"})
	check(t, err)
	contains(t, fmt.Sprint(completion.Values), "[Engineering]")
}

func TestServerFilesystem(t *testing.T) {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	check(t, err)
	c, err := startNode(t, nil, judge.Filesystem, dir)
	check(t, err)
	closing(t, c)

	file, text := filepath.Join(dir, "笔记.txt"), strings.Repeat("línea\r\n", 100_000)
	call(t, c, "write_file", args{"path": file, "content": text})
	written, err := os.ReadFile(file)
	check(t, err)
	if read := call(t, c, "read_text_file", args{"path": file}).Text(); string(written) != text || read != text {
		t.Errorf("of %d bytes, %d were written and %d read", len(text), len(written), len(read))
	}
	if !call(t, c, "read_text_file", args{"path": filepath.Join(dir, "missing")}).IsError {
		t.Error("a missing file gave no tool error")
	}
	if prompts, err := mcpclient.Collect(c.Prompts(t.Context())); err != nil || len(prompts) > 0 {
		t.Errorf("got the prompts %v, %v", prompts, err)
	}
}
