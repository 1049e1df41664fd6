package mcpagent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"

	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpclient"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// Options configure an [Agent]. Only Endpoint or Model is required, and the zero
// value of each other field is its default. The functions are called one at a
// time, on the goroutine that asked.
type Options struct {
	// Endpoint is the model to talk to.
	Endpoint Endpoint
	// Model, if set, is talked to instead. Endpoint is then needed only for [ByEmbedding].
	Model Model
	// Servers offer the tools, resources and skills. Default: none. One that has
	// skills gains the read-only tool load_skill, by which the model reads them.
	Servers []Server
	// Tools lists the tools that the model may see and call, each as TOOL or
	// SERVER:TOOL, in which * stands for any text. An entry that matches none gets
	// a warning. Default, for nil: all. A tool that MCP Apps keeps for views is
	// never offered.
	Tools []string
	// Images sends the model the PNG, JPEG, GIF and WebP images of results and
	// prompts, up to 20 of each. The model must accept images. Default: describe them.
	Images bool
	// System starts the system message. The servers' instructions follow it.
	System string
	// Resources says which resources go with a question. Default: none.
	Resources ResourceOptions

	// MaxSteps limits the model's replies to one question. Default: 20.
	MaxSteps int
	// MaxTools limits the tools of all the servers together. Default: 128,
	// which is the most that OpenAI accepts.
	MaxTools int
	// MaxResultBytes is how much of a tool's result the model gets. It is told
	// of the cut. Default: 64 KiB.
	MaxResultBytes int
	// MaxImageBytes limits the images of one result or prompt together. Those
	// beyond it are described. Default: 10 MiB.
	MaxImageBytes int
	// MaxParallelCalls is how many read-only calls that follow one another in a
	// reply may run at once. Above 1, their results are reported as they come, and
	// a client's own callbacks may run side by side. Default: 1.
	MaxParallelCalls int
	// MaxHistoryBytes limits the conversation that is kept and sent, whatever the
	// endpoint accepts. The oldest turns are dropped to fit, and a question whose
	// own turn outgrows it fails. Default: 64 MiB.
	MaxHistoryBytes int

	// Approve is asked before each call of a tool that is not read-only, and
	// each that has a [Call.Reason]. An error declines the call, and the model
	// gets its text.
	// Default: decline them all.
	Approve func(ctx context.Context, call Call) error

	// OnText receives the model's words as they stream in.
	OnText func(text string)
	// OnCall is told of each call that the model makes, before it is checked.
	OnCall func(call Call)
	// OnProgress is told how far a running call has come.
	OnProgress func(call Call, progress mcpclient.Progress)
	// OnResult is told what the model gets for a call. failed is true if the
	// tool failed or did not run.
	OnResult func(call Call, text string, failed bool)
	// OnAttach is told of each resource that goes with a question.
	OnAttach func(server, uri string)
	// Warn is told of what the agent got past, such as a retry.
	Warn func(error)
}

// A Server is a connected MCP server. The agent does not close it.
type Server struct {
	// Name tells its tools from those of the same name on other servers, and
	// must be unique. Default: the name that the server gives itself, so set it
	// if [Options.Approve] goes by names.
	Name string
	// Client is required.
	Client *mcpclient.Client
}

// A Call is a model's request to run a tool.
type Call struct {
	// ID tells it from the other calls of the conversation.
	ID string
	// Server is the name of the tool's server. If the model named a tool that
	// does not exist, it is empty and Tool has only a Name.
	Server string
	Tool   mcp.Tool
	// Arguments is a JSON object, or nil if the model wrote something else.
	Arguments mcpjson.Raw
	// Reason is set if this call of load_skill needs approval, which must not be
	// remembered. It says what the call does, as in "loads a skill that is nested
	// in another". Tool is then not marked read-only.
	Reason string
}

// A Strategy is a way to choose the resources that go with a question.
type Strategy string

// The strategies. The empty one chooses nothing.
const (
	// ByKeyword looks in the question for [ResourceOptions.Patterns], and for
	// the words of each resource's name, title, URI and description.
	ByKeyword Strategy = "keyword"
	// ByModel first asks the model, which may also fill in a template.
	ByModel Strategy = "model"
	// ByEmbedding compares embeddings of the question and of the resources'
	// text, all of which it sends to the endpoint.
	ByEmbedding Strategy = "embedding"
)

// ResourceOptions say which resources go with a question. The candidates are
// those that the servers list, and the instances of their templates that
// completion suggests.
type ResourceOptions struct {
	// Strategy is how they are chosen. Default: none are.
	Strategy Strategy
	// MaxCount limits the resources of one question. Default: 3.
	MaxCount int
	// MaxBytes limits their text together, and likewise that of the resources
	// embedded in the messages of [Agent.Send]. Default: 32 KiB.
	MaxBytes int
	// MaxCandidates limits the resources to choose among. For each question, a
	// server gets at most 50 more completion requests than twice that.
	// Default: 1,000.
	MaxCandidates int

	// Patterns are tried before words, under [ByKeyword].
	Patterns []Pattern

	// EmbeddingModel is the model for [ByEmbedding]. Default: text-embedding-3-small.
	EmbeddingModel string
	// MinSimilarity is the least cosine similarity that counts as related. It
	// depends on the embedding model. Default: 0.25.
	MinSimilarity float64
	// MaxIndexBytes limits the text of all the resources that [ByEmbedding]
	// searches. Those beyond it are left out, with a warning. Default: 128 MiB.
	MaxIndexBytes int
	// IndexDir is a folder in which embeddings are kept between runs.
	// Default: keep them in memory.
	IndexDir string
}

// A Pattern attaches a resource to the questions that match it.
type Pattern struct {
	// Regexp is matched against the question, up to 100 times. It is required.
	Regexp *regexp.Regexp
	// URI is that of a listed resource, or fits a server's template. In it, $1
	// and ${name} stand for submatches, which are percent-encoded.
	URI string
}

// withDefaults returns the options checked, and with every field filled in.
func (o Options) withDefaults() (Options, error) {
	r := &o.Resources
	for _, limit := range []struct {
		name     string
		value    *int
		standard int
	}{
		{"MaxSteps", &o.MaxSteps, 20},
		{"MaxTools", &o.MaxTools, 128},
		{"MaxResultBytes", &o.MaxResultBytes, 64 << 10},
		{"MaxImageBytes", &o.MaxImageBytes, 10 << 20},
		{"MaxParallelCalls", &o.MaxParallelCalls, 1},
		{"MaxHistoryBytes", &o.MaxHistoryBytes, 64 << 20},
		{"Resources.MaxIndexBytes", &r.MaxIndexBytes, 128 << 20},
		{"Resources.MaxCount", &r.MaxCount, 3},
		{"Resources.MaxBytes", &r.MaxBytes, 32 << 10},
		{"Resources.MaxCandidates", &r.MaxCandidates, 1000},
	} {
		if *limit.value < 0 {
			return o, fmt.Errorf("%s must not be negative", limit.name)
		}
		*limit.value = cmp.Or(*limit.value, limit.standard)
	}
	r.EmbeddingModel = cmp.Or(r.EmbeddingModel, "text-embedding-3-small")
	r.MinSimilarity = cmp.Or(r.MinSimilarity, 0.25)
	for _, p := range r.Patterns {
		if p.Regexp == nil || p.URI == "" {
			return o, errors.New("a Pattern needs both a Regexp and a URI")
		}
	}

	if o.Approve == nil {
		o.Approve = func(_ context.Context, call Call) error {
			return fmt.Errorf("the tool %s, and there is nobody to approve it", cmp.Or(call.Reason, "is not read-only"))
		}
	}
	if o.OnText == nil {
		o.OnText = func(string) {}
	}
	if o.OnCall == nil {
		o.OnCall = func(Call) {}
	}
	if o.OnResult == nil {
		o.OnResult = func(Call, string, bool) {}
	}
	if o.OnAttach == nil {
		o.OnAttach = func(string, string) {}
	}
	if o.Warn == nil {
		o.Warn = func(error) {}
	}
	return o, nil
}
