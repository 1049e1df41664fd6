package mcp_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

const (
	nameForm = `{"type":"object","properties":{"name":{"type":"string"}},"required":["name"]}`
	accept   = `{"action":"accept","content":{"name":"Ada"}}`
)

func askName(ctx context.Context, key string) (string, error) {
	return mcp.Ask(ctx, key, "Name?", mcpjson.Raw(nameForm), func(d *mcpjson.Decoder, name *string) {
		for fields := d.Object([]mcpjson.Field{{Name: "name", Required: true}}); fields.Next(); {
			*name = d.String()
		}
	})
}

func askingServer(options mcp.Options) *mcp.Server {
	s := newServer(options)
	addTool(s, "name", func(ctx context.Context, _ *mcp.Request) (string, error) { return askName(ctx, "name") })
	addTool(s, "twice", func(ctx context.Context, _ *mcp.Request) (string, error) {
		first, err := askName(ctx, "first")
		if err != nil {
			return "", err
		}
		second, err := askName(ctx, "second")
		return first + second, err
	})
	return s
}

// converse makes a request, and answers each question by its method in the way
// of the peer's era. It returns the last response and the questions.
func (p *peer) converse(method, params string, answers map[string]string) (response mcpjson.Raw, asked []mcpjson.Raw) {
	p.t.Helper()
	p.send(method, params)
	for {
		m := p.read()
		switch result := m.Get("result"); {
		case m.Get("method") != nil:
			asked = append(asked, m)
			p.write(`{"jsonrpc":"2.0","id":` + string(m.Get("id")) + `,"result":` + answers[str(m.Get("method"))] + `}`)
		case str(result.Get("resultType")) == "input_required":
			var responses []string
			for key, question := range result.Get("inputRequests").Members() {
				asked = append(asked, question)
				responses = append(responses, fmt.Sprintf("%q:%s", key, answers[str(question.Get("method"))]))
			}
			p.send(method, params+`,"inputResponses":{`+join(responses...)+`},"requestState":`+string(result.Get("requestState")))
		default:
			return m, asked
		}
	}
}

func TestOneHandlerAsksInBothEras(t *testing.T) {
	each(t, eras, func(t *testing.T, revision string) {
		runs := 0
		s := newServer(mcp.Options{})
		addTool(s, "all", func(ctx context.Context, _ *mcp.Request) (string, error) {
			runs++
			name, nameErr := askName(ctx, "name")
			roots, rootsErr := mcp.Roots(ctx, "roots")
			if err := errors.Join(nameErr, rootsErr, mcp.AskURL(ctx, "pay", "Pay", "https://example.com")); err != nil {
				return "", errors.New(err.Error()) // even an error that hides its cause
			}
			sample, err := mcp.Sample(ctx, "poem", mcp.SampleRequest{
				Messages: []mcp.Message{mcp.UserMessage(mcp.Text(name))}, SystemPrompt: "Rhyme", Temperature: new(0.5),
				StopSequences: []string{"."}, Models: []string{"small"},
			})
			if err != nil {
				return "", err
			}
			return fmt.Sprint(name, roots, sample.Model, ":", sample.Content.Text), nil
		})
		response, asked := connect(t, s, revision, everyAsk).converse("tools/call", `"name":"all"`, map[string]string{
			"elicitation/create":     accept,
			"roots/list":             `{"roots":[{"uri":"file:///a","name":"A"}]}`,
			"sampling/createMessage": `{"role":"assistant","model":"m","content":[{"type":"text","text":"la"},{"type":"text","text":"la"}]}`,
		})
		says(t, response.Get("result"), "Ada[{file:///a A}]m:lala")
		if runs != 3 || len(asked) != 4 {
			t.Errorf("%d runs asked %s", runs, asked)
		}
	})
}

func TestPromptsAndResourcesAskToo(t *testing.T) {
	s := newServer(mcp.Options{})
	mcp.Must(s.AddPrompt(mcp.Prompt{Name: "p"}, func(ctx context.Context, _ *mcp.Request) (*mcp.PromptResult, error) {
		name, err := askName(ctx, "k")
		return &mcp.PromptResult{Description: name}, err
	}))
	mcp.Must(s.AddResource(mcp.Resource{URI: "a://b", TTL: time.Hour, Public: true}, func(ctx context.Context, _ *mcp.Request) (*mcp.ResourceResult, error) {
		name, err := askName(ctx, "k")
		return &mcp.ResourceResult{Contents: []mcp.ResourceContents{{Text: name}}}, err
	}))
	each(t, eras, func(t *testing.T, revision string) {
		for method, params := range map[string]string{"prompts/get": `"name":"p"`, "resources/read": `"uri":"a://b"`} {
			response, _ := connect(t, s, revision, everyAsk).converse(method, params, map[string]string{"elicitation/create": accept})
			if !bytes.Contains(response, []byte(`"Ada"`)) || bytes.Contains(response, []byte("public")) {
				t.Errorf("%s gave %s", method, response)
			}
		}
	})
}

func TestAnswersThatAreNotAcceptance(t *testing.T) {
	each(t, eras, func(t *testing.T, revision string) {
		p := connect(t, askingServer(mcp.Options{}), revision, everyAsk)
		with := func(answer string) mcpjson.Raw {
			response, _ := p.converse("tools/call", `"name":"name"`, map[string]string{"elicitation/create": answer})
			return response
		}
		says(t, with(`{"action":"decline"}`).Get("result"), "error: the user declined")
		says(t, with(`{"action":"cancel"}`).Get("result"), "error: the user cancelled")
		isError(t, with(`{"action":"accept"}`), mcp.CodeInvalidParams, "does not fit the form:\n- name:")
		isError(t, with(`7`), mcp.CodeInvalidParams, `needs an "action"`)
	})
}

func TestClientIsNeverAskedWhatItDidNotDeclare(t *testing.T) {
	for _, c := range [][2]string{{modern, "{}"}, {modern, `{"elicitation":{"url":{}}}`}, {handshake, `{"sampling":{}}`}, {"2025-03-26", everyAsk}} {
		failure := connect(t, askingServer(mcp.Options{}), c[0], c[1]).fails("tools/call", `"name":"name"`, mcp.CodeMissingCapability, "forms")
		same(t, failure.Get("data"), `{"requiredCapabilities":{"elicitation":{"form":{}}}}`)
	}
}

func TestOlderClientsGetAPlainForm(t *testing.T) {
	s := newServer(mcp.Options{})
	addTool(s, "form", func(ctx context.Context, req *mcp.Request) (string, error) {
		_, err := mcp.AskSchema(ctx, "k", "Pick", mcpjson.Raw(`{"type":"object","required":`+string(req.Arguments.Get("required"))+`,"properties":{
			"one":{"type":"string","oneOf":[{"const":"a","title":"A"}],"default":"a"},
			"many":{"type":"array","items":{"type":"string","enum":["a"]}},
			"flag":{"type":"boolean","default":true}}}`))
		return "", err
	})
	p := connect(t, s, "2025-06-18", `{"elicitation":{}}`)
	_, asked := p.converse("tools/call", `"name":"form","arguments":{"required":["one"]}`, map[string]string{"elicitation/create": accept})
	same(t, asked[0].Get("params"), `{"message":"Pick","requestedSchema":{"type":"object","required":["one"],"properties":{
		"one":{"type":"string","enum":["a"],"enumNames":["A"]},"flag":{"type":"boolean","default":true}}}}`)
	p.fails("tools/call", `"name":"form","arguments":{"required":["many"]}`, mcp.CodeMissingCapability, "multiple choices")
}

func TestSealedStateIsBoundToItsRequest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		key := bytes.Repeat([]byte{7}, 32)
		p := connect(t, askingServer(mcp.Options{StateKey: key}), modern, everyAsk)
		// An answer needs no state in the first round, and extra ones are ignored.
		first := p.result("tools/call", `"name":"twice","arguments":{"a":"é","b":[{"c":1,"d":2}]},"inputResponses":{"first":`+accept+`,"extra":1}`)
		state := str(first.Get("requestState"))
		retry := func(tool, arguments, state string) string {
			return `"name":"` + tool + `","arguments":` + arguments + `,"requestState":"` + state +
				`","inputResponses":{"first":{"action":"decline"},"second":` + accept + `}`
		}
		const respelled = `{"b": [{"d":2, "c":1}], "a": "\u00e9"}`
		replica := connect(t, askingServer(mcp.Options{StateKey: key}), modern, everyAsk)
		says(t, replica.result("tools/call", retry("twice", respelled, state)), "AdaAda")

		again := p.result("tools/call", `"name":"twice","arguments":`+respelled+`,"requestState":"`+state+`"`)
		same(t, again.Get("inputRequests"), string(first.Get("inputRequests")))

		for _, params := range []string{retry("name", respelled, state), retry("twice", "{}", state), retry("twice", respelled, "A"+state), retry("twice", respelled, "")} {
			p.fails("tools/call", params, mcp.CodeInvalidParams, "it was changed")
		}
		connect(t, askingServer(mcp.Options{}), modern, everyAsk).fails("tools/call", retry("twice", respelled, state), mcp.CodeInvalidParams, "or key")
		time.Sleep(16 * time.Minute)
		p.fails("tools/call", retry("twice", respelled, state), mcp.CodeInvalidParams, "expired")
	})
}

// These states are frozen: every release must open them. Each has the first
// answer. The second, from a server with a hook, also has the call's id.
func TestSealedStateOfFormat1Opens(t *testing.T) {
	states := []string{
		"AZOUo7p9osFSr53ikWhrOmq1xQoi5-AnTOdp532Bwb4DYw22FxTOcAK9X94v9nR_11ci9NvUNOKFcdKM_MwtkiEOaqufPwXbqbXnBfAnRCLxlnCEs5CaGCdQcN0CPz9dDetjGsZ4NA",
		"Ab30EvkBXKTBwRUOwTiw_af12h4JyM4ZsH63_czxTSe4RQTZeUJ7UJaZZKQCQAvcJNAxguel6haX7Vl2l-lklodjjmZWrG_pv4cxOkm0udn_ZxgO7gvxv5u04SoQJBYXLHuu8BT2sb17eXJ-I82fiYjsznmSVaWjApAp5TIZGZPuVA",
	}
	synctest.Test(t, func(t *testing.T) { // its clock starts in 2000
		p := connect(t, askingServer(mcp.Options{StateKey: bytes.Repeat([]byte{7}, 32)}), modern, everyAsk)
		const call = `"name":"twice","arguments":{"a":"é","b":[1]},"inputResponses":{"second":` + accept + `},"requestState":`
		for _, state := range states {
			says(t, p.result("tools/call", call+`"`+state+`"`), "BobAda")
		}
		p.fails("tools/call", call+`"Ag`+states[0][2:]+`"`, mcp.CodeInvalidParams, "newer release")
	})
}

func TestWaitingOnTheClientCannotFillTheConnection(t *testing.T) {
	p := connect(t, askingServer(mcp.Options{MaxCalls: 1}), handshake, everyAsk)
	id := p.send("tools/call", `"name":"name"`)
	question := p.read()
	says(t, p.call("echo", "{}"), "{}")
	if got := text(p.call("name", "{}")); !strings.Contains(got, "too many requests are waiting") {
		t.Errorf("a second ask gave %q", got)
	}
	p.write(`{"jsonrpc":"2.0","id":` + string(question.Get("id")) + `,"error":{"code":-1,"message":"no dialog"}}`)
	says(t, p.answer(id).Get("result"), `error: the client could not answer "name": no dialog`)
}

func TestUnansweredQuestionIsWithdrawn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := askingServer(mcp.Options{StateTTL: time.Second})
		p, intruder := connect(t, s, handshake, everyAsk), connect(t, s, handshake, everyAsk)
		id := p.send("tools/call", `"name":"name"`)
		question := p.read().Get("id")
		intruder.write(`{"jsonrpc":"2.0","id":` + string(question) + `,"result":` + accept + `}`)
		same(t, p.read().Get("params").Get("requestId"), string(question))
		says(t, p.answer(id).Get("result"), "error: the client did not answer within 1s (Options.StateTTL)")

		p.send("tools/call", `"name":"name"`)
		p.read()
		if rest := p.finish(); len(rest) != 2 || !strings.Contains(rest[1], "closed before the client answered") {
			t.Errorf("the end of input gave %q", rest)
		}
	})
}
