package mcpagent

import (
	"os"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/internal/modeltest"
)

// The files in testdata/format1 are frozen: every release must read them. Both
// name their endpoint by a digest, so the model has no URL of its own.

func TestConversationOfFormat1IsReadWhole(t *testing.T) {
	stored, err := os.ReadFile("testdata/format1/conversation.json")
	equal(t, err, nil)
	opts := Options{Endpoint: Endpoint{API: Responses}, Servers: connect(t, pictureServer()), Images: true}
	f := startWith(t, opts, modeltest.New(t))
	equal(t, f.Restore(stored), nil)
	equal(t, strings.TrimSpace(string(f.save())), strings.TrimSpace(string(stored)))
}

func TestEmbeddingsOfFormat1AreUsed(t *testing.T) {
	dir := t.TempDir()
	equal(t, os.CopyFS(dir, os.DirFS("testdata/format1")), nil)
	servers, _ := library(t, map[string]string{"a": "the bank's rates", "b": "a vaccine"})
	model := modeltest.New(t, say("1"))
	model.SetTopics("bank loan", "vaccine doctor")
	f := startWith(t, Options{Servers: servers, Resources: ResourceOptions{Strategy: ByEmbedding, IndexDir: dir}}, model)
	f.ask("a doctor?")
	equal(t, f.attached, []string{"doc://b"})
	equal(t, model.Embedded(), []string{"a doctor?"})
}
