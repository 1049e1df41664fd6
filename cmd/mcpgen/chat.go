package main

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/signal"
	"regexp"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/pflag"
	"golang.org/x/term"

	"github.com/mcpgen/mcpgen/cmd/mcpgen/internal/chat"
	"github.com/mcpgen/mcpgen/cmd/mcpgen/internal/servers"
	"github.com/mcpgen/mcpgen/cmd/mcpgen/internal/terminal"
	"github.com/mcpgen/mcpgen/runtime/mcpagent"
)

func chatCommand() *command {
	return &command{
		name:    "chat",
		summary: "Talk to a model that uses the tools of MCP servers",
		usage:   serversUsage,
		details: `The model is at any OpenAI-compatible endpoint: set OPENAI_BASE_URL,
OPENAI_API_KEY and OPENAI_MODEL, or give the flags. Each line of input is a
question or a /command; /help lists those, and the servers' prompts and skills.

A tool that is not read-only runs only if you agree at a terminal, or with --yes.`,
		example: "mcpgen chat -- go run .\nmcpgen chat --json --history talk.json --config mcp.json --resources keyword -m \"What is new in finance?\"",
		setup:   func(flags *pflag.FlagSet) runFunc { return newChatFlags(flags).run },
	}
}

type chatFlags struct {
	flags       *pflag.FlagSet
	servers     servers.Flags
	agent       mcpagent.Options
	message     string
	strategy    string
	matches     []string
	yes         bool
	json        bool
	history     string
	temperature float64
}

func newChatFlags(flags *pflag.FlagSet) *chatFlags {
	f := &chatFlags{flags: flags, servers: servers.Flags{Version: buildVersion()}}
	e, r := &f.agent.Endpoint, &f.agent.Resources
	flags.StringVarP(&f.message, "message", "m", "", "ask one `QUESTION`, or run one /prompt, and exit")
	flags.BoolVarP(&f.yes, "yes", "y", false, "run every tool without asking")
	flags.BoolVar(&f.json, "json", false, "print a line of JSON for each question: the answer, the calls and the tokens used")
	flags.StringVar(&f.history, "history", "", "go on from the conversation in `FILE`, and save it there after each question")
	// The environment is read later: as a default, the key would be in the help.
	flags.StringVar(&e.BaseURL, "base-url", "", "reach the model at `URL` (default: $OPENAI_BASE_URL)")
	flags.StringVar(&e.APIKey, "api-key", "", "send `KEY`; other users can see a command line (default: $OPENAI_API_KEY)")
	flags.StringVar(&e.Model, "model", "", "use the model called `NAME` (default: $OPENAI_MODEL)")
	flags.StringVar((*string)(&e.API), "api", "", "speak the API called `NAME`: chat or responses (default: what the model needs)")
	flags.StringVar(&e.ReasoningEffort, "reasoning-effort", "", "have the model think at `LEVEL`, such as none, low or high")
	flags.Float64Var(&f.temperature, "temperature", 0, "sample at the temperature `X` (default: the model's own)")
	flags.IntVar(&e.MaxOutputTokens, "max-output-tokens", 0, "limit each reply, with its reasoning, to `N` tokens")
	flags.StringSliceVar(&f.agent.Tools, "tools", nil, "offer only the tools in `LIST`: names or patterns, such as get_* or news:save_text")
	flags.BoolVar(&f.agent.Images, "images", false, "send the model the images of results and prompts")
	flags.StringVar(&f.agent.System, "system", "", "start the system message with `TEXT`")
	flags.IntVar(&f.agent.MaxSteps, "max-steps", 20, "stop after `N` replies of the model to one question")
	flags.IntVar(&f.agent.MaxTools, "max-tools", 128, "refuse to offer more than `N` tools")
	flags.IntVar(&f.agent.MaxParallelCalls, "max-parallel-calls", 8, "run at most `N` read-only calls at once")
	flags.IntVar(&f.agent.MaxResultBytes, "max-result-bytes", 64<<10, "give the model at most `N` bytes of a tool's result")
	flags.StringVar(&f.strategy, "resources", "none", "choose a question's resources by `STRATEGY`: keyword, model or embedding")
	flags.IntVar(&r.MaxCount, "max-resources", 3, "attach at most `N` resources to a question")
	flags.IntVar(&r.MaxBytes, "max-resource-bytes", 32<<10, "attach at most `N` bytes of their text")
	flags.StringArrayVar(&f.matches, "match", nil, "keyword: attach a resource when a question matches, as `REGEXP=URI` (repeatable)")
	flags.StringVar(&r.EmbeddingModel, "embedding-model", "text-embedding-3-small", "embedding: use the model called `NAME`")
	flags.Float64Var(&r.MinSimilarity, "min-similarity", 0.25, "embedding: attach nothing less similar than `X`")
	flags.StringVar(&r.IndexDir, "index", "", "embedding: keep the embeddings in `DIR`")
	f.servers.Register(flags)
	flags.Lookup("server").Usage = "use only the server called `NAME` in that file (repeatable)"
	return f
}

func (f *chatFlags) run(ctx context.Context, args []string, std streams) error {
	if err := f.findEndpoint(); err != nil {
		return explain(err)
	}
	own, specs, err := f.servers.Resolve(args, f.flags.ArgsLenAtDash())
	switch {
	case errors.Is(err, servers.ErrUsage):
		err = usagef("%v", err)
	case err != nil:
	case len(own) > 0:
		err = usagef("give a question with -m, and a server's command after --")
	default:
		err = f.check()
	}
	if err != nil {
		return explain(err)
	}

	in, isFile := std.in.(*os.File)
	session := chat.Session{
		Agent: f.agent, Out: std.out, Terminal: terminal.New(std.in, std.err),
		Attended: isFile && term.IsTerminal(int(in.Fd())), Yes: f.yes, Timeout: f.servers.Timeout,
		JSON: f.json, History: f.history,
	}
	session.Agent.Servers, err = f.connect(ctx, specs, session.Terminal)
	defer closeServers(session.Agent.Servers, session.Terminal)
	switch {
	case err != nil:
	case f.message != "":
		err = session.Once(ctx, f.message)
	case session.Attended:
		// Ctrl-C stops a reply, and no longer the program.
		signals := make(chan os.Signal, 1)
		signal.Notify(signals, os.Interrupt)
		defer signal.Stop(signals)
		var stop context.CancelFunc
		ctx, stop = signal.NotifyContext(context.WithoutCancel(ctx), syscall.SIGTERM)
		defer stop()
		session.Interrupts = withoutRepeats(ctx, signals)
		fallthrough
	default:
		err = session.Loop(ctx)
	}
	switch {
	case err != nil && ctx.Err() != nil:
		return errors.New("interrupted")
	case errors.Is(err, chat.ErrReported):
		return exitStatus(1)
	}
	return explain(err)
}

func (f *chatFlags) findEndpoint() error {
	e, env := &f.agent.Endpoint, mcpagent.EndpointFromEnv()
	e.BaseURL, e.APIKey, e.Model = cmp.Or(e.BaseURL, env.BaseURL), cmp.Or(e.APIKey, env.APIKey), cmp.Or(e.Model, env.Model)
	if f.flags.Changed("temperature") {
		e.Temperature = &f.temperature
	}
	if f.flags.Changed("max-output-tokens") && e.MaxOutputTokens < 1 {
		return usagef("--max-output-tokens must be at least 1")
	}
	switch err := e.Check(); {
	case errors.Is(err, mcpagent.ErrNoEndpoint):
		return usagef(`chat needs a model, and has neither a URL nor a key for one
	for OpenAI, set OPENAI_API_KEY and OPENAI_MODEL
	for another endpoint, set OPENAI_BASE_URL too, such as http://localhost:11434/v1 (a local one may need no key)
	or give --base-url, --api-key and --model`)
	case err != nil:
		return usagef("%v", err)
	}
	return nil
}

// matchSyntax splits at the first "=" that a URI's scheme follows, as both a
// regular expression and a URI may hold others.
var matchSyntax = regexp.MustCompile(`^(.+?)=([A-Za-z][A-Za-z0-9+.-]*:.+)$`)

func (f *chatFlags) check() error {
	if f.flags.Changed("message") && strings.TrimSpace(f.message) == "" {
		return usagef("the question of -m is empty")
	}
	for _, name := range []string{"max-steps", "max-tools", "max-parallel-calls", "max-result-bytes", "max-resources", "max-resource-bytes"} {
		if n, _ := f.flags.GetInt(name); n < 1 {
			return usagef("--%s must be at least 1", name)
		}
	}
	// With no server, this finds only what is wrong in the flags.
	if _, err := mcpagent.New(mcpagent.Options{Endpoint: f.agent.Endpoint, Tools: f.agent.Tools}); err != nil {
		return usagef("--tools: %v", err)
	}
	r := &f.agent.Resources
	if !(r.MinSimilarity > 0 && r.MinSimilarity <= 1) {
		return usagef("--min-similarity must be above 0 and at most 1")
	}
	if f.strategy != "none" {
		r.Strategy = mcpagent.Strategy(f.strategy)
		if !slices.Contains([]mcpagent.Strategy{mcpagent.ByKeyword, mcpagent.ByModel, mcpagent.ByEmbedding}, r.Strategy) {
			return usagef("--resources must be keyword, model, embedding or none, not %q", f.strategy)
		}
	}
	for _, only := range [][2]string{{"match", "keyword"}, {"embedding-model", "embedding"}, {"min-similarity", "embedding"}, {"index", "embedding"}} {
		if f.flags.Changed(only[0]) && f.strategy != only[1] {
			return usagef("--%s needs --resources %s", only[0], only[1])
		}
	}
	for _, match := range f.matches {
		m := matchSyntax.FindStringSubmatch(match)
		if m == nil {
			return usagef("--match needs REGEXP=URI, such as 'banks?=news://finance', not %q", match)
		}
		re, err := regexp.Compile(m[1])
		if err != nil {
			return usagef("--match: %v", err)
		}
		r.Patterns = append(r.Patterns, mcpagent.Pattern{Regexp: re, URI: m[2]})
	}
	return nil
}
