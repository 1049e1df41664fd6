package mcpclient_test

import (
	"context"
	"errors"
	"io"
	"net"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"pgregory.net/rapid"

	"github.com/mcpgen/mcpgen/runtime/mcpclient"
)

func TestNoiseAndNewerContentAreTolerated(t *testing.T) {
	var warnings []string
	c := modern(func(m message) string {
		return "Listening...\r\n\n\ufeff[" + `{"jsonrpc":"2.0","method":"notifications/new"},` + strings.TrimSpace(m.result(
			`{"extra":1,"content":[{"type":"hologram","data":{"x":1}},{"type":"text","text":"hi","mood":1}]}`)) + "]\r\n"
	}).connect(t, &mcpclient.Options{Warn: func(err error) { warnings = append(warnings, err.Error()) }})
	r, err := c.CallTool(t.Context(), "t", nil, nil)
	check(t, err)
	equal(t, r.Content[0].Type, "hologram")
	equal(t, r.Text(), "hi")
	equal(t, strings.Join(warnings, "|"), `skipped output of the server that is not JSON-RPC: "Listening..."`)
}

func TestListsArePagedLazilyAndSkipBadEntries(t *testing.T) {
	pages := 0
	c := modern(func(m message) string {
		if m.method() != "tools/list" {
			return m.refuse(-32601, "null")
		}
		if pages++; m.at("params", "cursor") == "next" {
			return m.result(`{"tools":[{"name":"b"}]}`)
		}
		return m.result(`{"tools":[{"name":5},{},{"name":"a"}],"nextCursor":"next"}`)
	}).connect(t, nil)
	for _, err := range c.Tools(t.Context()) {
		check(t, err)
		break
	}
	equal(t, pages, 1)
	tools, err := mcpclient.Collect(c.Tools(t.Context()))
	check(t, err)
	equal(t, len(tools), 2)
	equal(t, tools[0].Name+tools[1].Name, "ab")
	prompts, err := mcpclient.Collect(c.Prompts(t.Context()))
	check(t, err)
	equal(t, len(prompts), 0)
}

func TestAnEndlessServerMeetsALimit(t *testing.T) {
	list := func(c *mcpclient.Client) error {
		_, err := mcpclient.Collect(c.Tools(context.Background()))
		return err
	}
	call := func(c *mcpclient.Client) error {
		_, err := c.CallTool(context.Background(), "t", nil, nil)
		return err
	}
	for want, test := range map[string]struct {
		server script
		use    func(*mcpclient.Client) error
	}{
		"came twice":     {func(m message) string { return m.result(`{"nextCursor":"x"}`) }, list},
		"MaxPages":       {func(m message) string { return m.result(`{"nextCursor":"%s"}`, m.at("id")) }, list},
		"pages of tools": {func(m message) string { return m.result(`{"nextCursor":"%900s"}`, m.at("id")) }, list},
		"MaxRounds":      {func(m message) string { return m.result(`{"resultType":"input_required","requestState":"s"}`) }, call},
		"sent a message": {func(message) string { return strings.Repeat("x", 1<<20) }, call},
		"resultType":     {func(m message) string { return m.result(`{"resultType":"later"}`) }, call},
		"too large":      {func(message) string { return `{"id":null,"error":{"code":-32600,"message":"too large"}}` + "\n" }, call},
	} {
		synctest.Test(t, func(t *testing.T) {
			c := modern(test.server).connect(t, &mcpclient.Options{MaxPages: 20, MaxMessageBytes: 4096})
			wantError(t, test.use(c), want)
		})
	}
}

func TestAServerThatStopsReadingHoldsNobodyUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ours, theirs := net.Pipe()
		go func() {
			probe := make([]byte, 4096)
			n, _ := theirs.Read(probe)
			_, _ = io.WriteString(theirs, message(probe[:n]).result(discovered))
		}()
		c, err := mcpclient.Connect(t.Context(), ours, ours, nil)
		check(t, err)
		for range 3 {
			ctx, cancel := context.WithTimeout(t.Context(), time.Second)
			_, err := c.CallTool(ctx, "t", nil, nil)
			cancel()
			equal(t, errors.Is(err, context.DeadlineExceeded), true)
		}
		check(t, c.Close())
		_, err = c.CallTool(t.Context(), "t", nil, nil)
		equal(t, errors.Is(err, mcpclient.ErrClosed), true)
	})
}

func TestNoMessageStopsTheClient(t *testing.T) {
	value := rapid.SampledFrom([]string{`null`, `1`, `"x"`, `[]`, `{}`, `[null]`, `{"_meta":1}`, `{"requestId":2,"progressToken":2}`, `{"messages":[{"content":null}]}`, `{`})
	method := rapid.SampledFrom([]string{"ping", "elicitation/create", "notifications/progress", "notifications/message",
		"notifications/cancelled", "notifications/subscriptions/acknowledged", "notifications/resources/updated"})
	rapid.Check(t, func(r *rapid.T) {
		var noise string
		for range 10 {
			noise += `{"id":` + value.Draw(r, "id") + `,"method":"` + method.Draw(r, "method") + `","params":` + value.Draw(r, "params") + "}\n"
		}
		era := rapid.SampledFrom([]func(script) script{modern, handshake}).Draw(r, "era")
		c := era(func(m message) string {
			if m.method() != "tools/call" {
				return ""
			}
			return noise + m.result(okResult)
		}).connect(t, nil)
		equal(t, callText(t, c, "t", nil), "ok")
	})
}

func TestTinyValuesCannotMultiplyIntoMemory(t *testing.T) {
	many := strings.Repeat("0,", 1_000_000) + "0"
	c := modern(func(m message) string {
		return m.result(m.at("params", "arguments", "format"), many)
	}).connect(t, nil)
	_, err := c.CallTool(t.Context(), "t", map[string]string{"format": `{"content":[%s]}`}, nil)
	wantError(t, err, "1000000 JSON values")
	r, err := c.CallTool(t.Context(), "t", map[string]string{"format": `{"content":[{"text":"%s"}],"structuredContent":[%[1]s]}`}, nil)
	check(t, err)
	equal(t, len(r.Text())+2, len(r.Structured))
}

func TestChangesThatNameNoSubscriptionStillArriveAndCoalesce(t *testing.T) {
	var listen message
	c := modern(func(m message) string {
		if m.method() == "subscriptions/listen" {
			listen = m
			return acknowledge(m, `{"toolsListChanged":true}`)
		}
		return strings.Repeat(`{"method":"notifications/tools/list_changed"}`+"\n", 3) + listen.result("{}") + m.result(okResult)
	}).connect(t, nil)
	sub, err := c.Subscribe(t.Context(), mcpclient.Filter{Tools: true, Prompts: true})
	check(t, err)
	equal(t, sub.Accepted().Prompts, false)
	callText(t, c, "t", nil)
	change, err := sub.Next(t.Context())
	check(t, err)
	equal(t, change.Kind, mcpclient.ToolListChanged)
	_, err = sub.Next(t.Context())
	equal(t, errors.Is(err, io.EOF), true)
}

func TestANullResultIsNotASuccess(t *testing.T) {
	null := func(m message) string { return m.result("null") }
	for _, server := range []script{modern(null), handshake(null)} {
		_, err := server.connect(t, nil).CallTool(t.Context(), "t", nil, nil)
		wantError(t, err, "the result is null")
	}
}
