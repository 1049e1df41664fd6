package bridge

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/mcpgen/mcpgen/internal/uritmpl"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// HoldsReference reports whether a completion is for one of the server's
// features: the prompt of that name, or else the template or resource of that URI.
func (b *Bridge) HoldsReference(name, uri string) bool {
	held := *b.held.Load()
	return held[Prompts][name].listing != "" || held[Templates][uri].listing != "" || held[Resources][uri].listing != ""
}

// Completes reports whether any of the server's features has a completer.
func (b *Bridge) Completes() bool {
	for _, held := range *b.held.Load() {
		for _, f := range held {
			if f.completes {
				return true
			}
		}
	}
	return false
}

// Serves returns those of the URIs that the server has a resource or template for.
func (b *Bridge) Serves(uris ...string) (served []string) {
	var templates []*uritmpl.Template
	fixed := map[string]bool{}
	for _, r := range b.server.Resources() {
		if !isTemplate(r) {
			fixed[uritmpl.Normalize(r.URI)] = true
		} else if t, err := uritmpl.Parse(r.URI); err == nil {
			templates = append(templates, t)
		}
	}
	for _, uri := range uris {
		normal := uritmpl.Normalize(uri)
		if fixed[normal] || slices.ContainsFunc(templates, func(t *uritmpl.Template) bool { return t.Match(normal) != nil }) {
			served = append(served, uri)
		}
	}
	return served
}

// follow acts on a notification that a list has changed.
func (b *Bridge) follow(notification string) {
	b.syncing.Lock()
	defer b.syncing.Unlock()
	changed := slices.DeleteFunc(slices.Clone(kinds), func(k *Kind) bool { return k.Changed != notification })
	announced := false
	for _, kind := range changed {
		edited, err := b.sync(kind)
		if err != nil {
			b.Report(err)
		}
		announced = announced || edited
	}
	if announced {
		return
	}
	// The change is in what only a request shows: a filter's verdict, or a
	// template's instances. Adding a feature again makes the host tell its clients.
	for _, kind := range changed {
		for _, f := range (*b.held.Load())[kind] {
			if !f.removed && b.add(kind, f) == nil {
				return
			}
		}
	}
}

var errClash = errors.New("the other server has it too; remove or rename one of them")

// clashes returns the keys of features that the host has of its own.
func (b *Bridge) clashes(kind *Kind, all features) []string {
	held := (*b.held.Load())[kind]
	isNew := func(key string) bool { return all[key].listing != "" && held[key].listing == "" }
	for key := range all {
		if isNew(key) {
			return slices.DeleteFunc(b.host.Keys(kind), func(key string) bool { return !isNew(key) })
		}
	}
	return nil
}

// sync makes the host's features of a kind match the server's, and reports
// whether that changed them.
func (b *Bridge) sync(kind *Kind) (edited bool, err error) {
	old := (*b.held.Load())[kind]
	now, order := describe(b.server, kind)
	refused := features{}
	refuse := func(key string, why error) {
		if _, reported := b.refused[kind][key]; !reported {
			err = errors.Join(err, kind.refusal(key, why))
		}
		refused[key] = now[key]
		delete(now, key)
	}
	for _, key := range b.clashes(kind, now) {
		refuse(key, errClash)
	}

	// Whatever the host lists must be held here by then, or else it would pass
	// for a native feature and escape the filters.
	both := features{}
	maps.Copy(both, old)
	maps.Copy(both, now)
	b.hold(kind, both)
	for _, key := range order {
		if f, ok := now[key]; ok && f != old[key] {
			if err := b.add(kind, f); err != nil {
				refuse(key, err)
			} else {
				edited = true
			}
		}
	}
	for key, f := range old {
		if _, ok := now[key]; ok {
			continue
		}
		edited = edited || !f.removed
		if f.removed || !b.host.Remove(kind, key) {
			now[key] = feature{listing: f.listing, removed: true}
		}
	}
	b.hold(kind, now)
	b.refused[kind] = refused
	return edited, err
}

func (b *Bridge) hold(kind *Kind, held features) {
	all := maps.Clone(*b.held.Load())
	all[kind] = held
	b.held.Store(&all)
}

func (b *Bridge) add(kind *Kind, f feature) (err error) {
	defer func() {
		if refusal := recover(); refusal != nil {
			err = fmt.Errorf("%v", refusal)
		}
	}()
	return b.host.Add(kind, mcpjson.Raw(f.listing))
}
