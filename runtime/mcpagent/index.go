package mcpagent

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/philippgille/chromem-go"

	"github.com/mcpgen/mcpgen/internal/atomicfile"
)

const (
	collectionName = "passages"
	// batchSize is the most inputs that the strictest endpoints take at once.
	batchSize = 10
)

// An index holds the embeddings of passages, each under the digest of its text,
// so that a changed passage is a new one.
type index struct {
	api  *api
	opts ResourceOptions
	warn func(error)
	file string // empty if it is kept only in memory

	db *chromem.DB // nil until the first search
}

func newIndex(a *Agent) *index {
	x := &index{api: a.api, opts: a.opts.Resources, warn: a.warnOnce}
	if x.opts.IndexDir != "" {
		// Vectors of different models do not compare, and different servers
		// would push each other's out.
		identity := a.opts.Endpoint.BaseURL + "\n" + x.opts.EmbeddingModel
		for _, s := range a.opts.Servers {
			identity += "\n" + s.Name
		}
		// This name means format 1. Another format must take another name, so that
		// releases which share the folder neither misread nor replace each other's.
		x.file = filepath.Join(x.opts.IndexDir, "embeddings-"+digest(identity)[:16]+".gob")
	}
	return x
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:])
}

// noEmbedding stands in for chromem's default, which would call OpenAI.
func noEmbedding(context.Context, string) ([]float32, error) {
	return nil, errors.New("a passage has no embedding")
}

// search returns the similarity of a question to each input, by its digest.
func (x *index) search(ctx context.Context, question string, inputs []string) (map[string]float64, error) {
	vectors, err := x.api.embed(ctx, x.opts.EmbeddingModel, []string{question})
	if err != nil {
		return nil, err
	}
	passages, err := x.update(ctx, inputs, len(vectors[0]))
	if err != nil {
		return nil, err
	}
	results, err := passages.QueryEmbedding(ctx, vectors[0], passages.Count(), nil, nil)
	if err != nil {
		return nil, err
	}
	similarity := make(map[string]float64, len(results))
	for _, r := range results {
		similarity[r.ID] = float64(r.Similarity)
	}
	return similarity, nil
}

// update makes the index hold these inputs and no others. If it fails, what it
// has paid for is still kept.
func (x *index) update(ctx context.Context, inputs []string, dimensions int) (*chromem.Collection, error) {
	if x.db == nil {
		x.load()
	}
	old, err := x.db.GetOrCreateCollection(collectionName, nil, noEmbedding)
	if err != nil {
		return nil, err
	}
	db := chromem.NewDB()
	passages, err := db.CreateCollection(collectionName, nil, noEmbedding)
	if err != nil {
		return nil, err
	}

	var missing []string
	for _, input := range slices.Compact(slices.Sorted(slices.Values(inputs))) {
		// The size differs when another model has taken over the name.
		if doc, err := old.GetByID(ctx, digest(input)); err != nil || len(doc.Embedding) != dimensions {
			missing = append(missing, input)
		} else if err := passages.AddDocument(ctx, doc); err != nil {
			return nil, err
		}
	}
	x.db = db
	if len(missing) > 0 || passages.Count() != old.Count() {
		defer x.save()
	}
	for batch := range slices.Chunk(missing, batchSize) {
		vectors, err := x.api.embed(ctx, x.opts.EmbeddingModel, batch)
		if err != nil {
			return nil, err
		}
		for i, input := range batch {
			if err := passages.AddDocument(ctx, chromem.Document{ID: digest(input), Embedding: vectors[i]}); err != nil {
				return nil, err
			}
		}
	}
	return passages, nil
}

func (x *index) load() {
	x.db = chromem.NewDB()
	if x.file == "" {
		return
	}
	data, err := os.ReadFile(x.file)
	if err == nil {
		err = x.db.ImportFromReader(bytes.NewReader(data), "")
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		x.warn(fmt.Errorf("embedding everything again, as %s cannot be read: %w", x.file, err))
	}
}

// save writes one file atomically. chromem's own persistence writes in
// place, and cannot open a folder in which a write was interrupted.
func (x *index) save() {
	if x.file == "" {
		return
	}
	var data bytes.Buffer
	err := errors.Join(x.db.ExportToWriter(&data, false, ""), os.MkdirAll(x.opts.IndexDir, 0o700))
	if err == nil {
		err = atomicfile.Write(x.file, data.Bytes())
	}
	if err != nil {
		x.warn(fmt.Errorf("the embeddings were not saved: %w", err))
	}
}
