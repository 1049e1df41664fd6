package mcpagent

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
)

const (
	// passageBytes is within the 512 tokens of small embedding models.
	passageBytes = 1200
	// maxIndexedBytes is how much of one resource is searched.
	maxIndexedBytes = 1 << 20
	// maxDimensions limits a vector, of which each passage keeps one.
	maxDimensions = 16 << 10
	// nearBest is how close to the best similarity another resource must come.
	// Models differ too much in their range for one threshold to do.
	nearBest = 0.9
)

// A passage is a part of a resource's text that is embedded as one.
type passage struct {
	offset int
	text   string
	// input is the text under its resource's name.
	input      string
	similarity float64
}

// choose reads every resource, since few servers announce changes. Only the
// passages that are new are embedded.
func (x *index) choose(ctx context.Context, question string, c *catalog) ([]choice, error) {
	var choices []choice
	var inputs []string
	room := x.opts.MaxIndexBytes
	for _, r := range c.resources {
		text, err := read(ctx, r)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		} else if err != nil {
			if !errors.Is(err, errNoText) {
				x.warn(fmt.Errorf("not searching %s: %w", r.URI, err))
			}
			continue
		}
		if len(text) > maxIndexedBytes {
			x.warn(fmt.Errorf("searching only the first %d MiB of %s", maxIndexedBytes>>20, r.URI))
		}
		text = strings.Clone(head(text, maxIndexedBytes)) // so that the rest can be freed
		if room -= len(text); room < 0 {
			x.warn(fmt.Errorf("not searching %s and the resources after it: their text is over the limit of %d bytes (MaxIndexBytes)", r.URI, x.opts.MaxIndexBytes))
			break
		}
		ch := choice{candidate: r, text: x.api.key.hide(text)}
		ch.passages = split(head(cmp.Or(r.Title, r.Name), 200), ch.text)
		for _, p := range ch.passages {
			inputs = append(inputs, p.input)
		}
		choices = append(choices, ch)
	}
	if len(choices) == 0 {
		return nil, nil
	}

	similarity, err := x.search(ctx, head(question, passageBytes), inputs)
	if err != nil {
		return nil, err
	}
	for _, ch := range choices {
		for i, p := range ch.passages {
			ch.passages[i].similarity = similarity[digest(p.input)]
		}
		slices.SortStableFunc(ch.passages, func(p, q passage) int { return cmp.Compare(q.similarity, p.similarity) })
	}
	score := func(ch choice) float64 { return ch.passages[0].similarity }
	slices.SortStableFunc(choices, func(p, q choice) int { return cmp.Compare(score(q), score(p)) })
	least := max(x.opts.MinSimilarity, nearBest*score(choices[0]))
	return slices.DeleteFunc(choices, func(ch choice) bool { return score(ch) < least }), nil
}

// split cuts text into passages, between paragraphs, lines or words if it can.
func split(title, text string) (passages []passage) {
	for offset := 0; offset < len(text); {
		part := head(text[offset:], passageBytes)
		if offset+len(part) < len(text) {
			for _, boundary := range []string{"\n\n", "\n", "。", " "} {
				if i := strings.LastIndex(part, boundary); i > len(part)/2 {
					part = part[:i+len(boundary)]
					break
				}
			}
		}
		passages = append(passages, passage{offset: offset, text: part, input: title + "\n" + part})
		offset += len(part)
	}
	return passages
}

// embed returns a vector for each input.
func (c *api) embed(ctx context.Context, model string, inputs []string) ([][]float32, error) {
	answer, err := c.post(ctx, "/embeddings", object{"model": model, "input": inputs}, maxEmbeddingsBytes)
	if err != nil {
		return nil, fmt.Errorf("embedding with %s: %w", model, err)
	}
	defer answer.Body.Close()
	type embedding struct {
		Index     int
		Embedding []float32
	}
	var resp struct{ Data []embedding }
	if err := json.NewDecoder(answer.Body).Decode(&resp); err != nil {
		return nil, fmt.Errorf("embedding with %s: %w", model, c.explain(err))
	}
	if len(resp.Data) != len(inputs) {
		return nil, fmt.Errorf("%s gave %d embeddings for %d texts", model, len(resp.Data), len(inputs))
	}
	// A stable sort also suits the servers that leave the indexes out.
	slices.SortStableFunc(resp.Data, func(p, q embedding) int { return cmp.Compare(p.Index, q.Index) })
	vectors := make([][]float32, len(inputs))
	for i, e := range resp.Data {
		if !slices.ContainsFunc(e.Embedding, func(v float32) bool { return v != 0 }) {
			return nil, fmt.Errorf("%s gave an empty embedding", model)
		}
		if len(e.Embedding) > maxDimensions {
			return nil, fmt.Errorf("%s gave an embedding over the limit of %d dimensions", model, maxDimensions)
		}
		vectors[i] = e.Embedding
	}
	return vectors, nil
}
