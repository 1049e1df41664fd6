package dev

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/fsnotify/fsnotify"

	"github.com/mcpgen/mcpgen/gen"
)

// A watcher reports changes to the inputs of a build. It watches folders, never files,
// as many editors save by putting a new file in the old one's place.
type watcher struct {
	events  *fsnotify.Watcher
	changed func()
	warn    func(error)
	reading sync.WaitGroup
	adding  sync.Mutex  // taken before mu, and never by the reader of events
	closing atomic.Bool // fsnotify then reports its own closed descriptor, if a folder has just moved

	mu       sync.Mutex
	inputs   *inputs
	expected map[string][]byte // generated files, as we leave them; nil for one that we remove
	moved    []string          // watched folders that have been renamed
	broken   bool
	warned   bool
}

func newWatcher(changed func(), warn func(error)) (*watcher, error) {
	events, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, fmt.Errorf("cannot watch files: %w", err)
	}
	w := &watcher{events: events, changed: changed, warn: warn, inputs: new(inputs), expected: map[string][]byte{}}
	w.reading.Go(func() {
		for event := range events.Events {
			if w.matters(event) {
				changed()
			}
		}
	})
	w.reading.Go(func() {
		for err := range events.Errors {
			if errors.Is(err, fsnotify.ErrEventOverflow) {
				changed() // any of the lost events may have mattered
			} else if !errors.Is(err, fs.ErrNotExist) && !w.closing.Load() {
				warn(fmt.Errorf("watching files: %w", err))
			}
		}
	})
	return w, nil
}

func (w *watcher) close() {
	w.closing.Store(true)
	_ = w.events.Close()
	w.reading.Wait()
}

// watch replaces the inputs.
func (w *watcher) watch(in *inputs) {
	w.mu.Lock()
	old := w.inputs
	w.inputs = in
	w.mu.Unlock()

	for dir, patterns := range in.packages {
		if w.add(dir); len(patterns) > 0 {
			w.addTree(dir, in.embeds, nil)
		}
	}
	for file := range in.files {
		w.add(filepath.Dir(file))
	}
	// These come last, as they matter least if the system's limit is reached.
	for _, module := range in.modules {
		if !slices.Contains(old.modules, module) {
			w.addTree(module, mayHoldPackages, nil)
		}
	}
}

// expect keeps our own writing of generated files from counting as a change.
func (w *watcher) expect(files []gen.File) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, f := range files {
		w.expected[f.Path] = f.New
	}
}

// setBroken says whether the last build failed.
func (w *watcher) setBroken(broken bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.broken = broken
}

// matters reports whether an event calls for a build, and watches a new folder.
func (w *watcher) matters(event fsnotify.Event) bool {
	if event.Op == fsnotify.Chmod {
		return false // indexers and backups cause these
	}
	name := filepath.Clean(event.Name)
	if event.Has(fsnotify.Rename) {
		w.noteMove(name)
	}
	w.mu.Lock()
	in, broken := w.inputs, w.broken
	expected, generated := w.expected[name]
	w.mu.Unlock()
	if generated {
		text, _ := os.ReadFile(name) // nil if it is gone
		return !bytes.Equal(text, expected)
	}

	counts := func(name string) bool { return in.affectedBy(name) || mayJoin(name, broken) }
	if info, err := os.Lstat(name); err != nil || !info.IsDir() {
		return counts(name)
	} else if !event.Has(fsnotify.Create) {
		return false // Windows reports a write to the folder of each file that changes
	}
	if wanted := func(dir string) bool { return in.affectedBy(dir) || mayHoldPackages(dir) }; wanted(name) {
		// On Windows, adding a watch waits for events to be read.
		w.reading.Go(func() {
			// The folder may have been filled before it was watched.
			w.addTree(name, wanted, func(file string) {
				if counts(file) {
					w.changed()
				}
			})
		})
	}
	return in.affectedBy(name)
}

// mayJoin reports whether a file that is no input may be about to become one: it may be
// what a broken build lacks, or have directives that include= takes in.
func mayJoin(name string, broken bool) bool {
	if filepath.Ext(name) != ".go" || !isSource(filepath.Base(name)) {
		return false
	}
	text, _ := os.ReadFile(name) // one that is gone joins nothing
	return broken || bytes.Contains(text, []byte("//mcp:"))
}

// mayHoldPackages reports whether a folder is one where its module's packages may be.
func mayHoldPackages(dir string) bool {
	if base := filepath.Base(dir); isHidden(base) || base == "testdata" || base == "vendor" || base == "node_modules" {
		return false
	}
	_, err := os.Stat(filepath.Join(dir, "go.mod"))
	return err != nil
}

// addTree watches root and the wanted folders under it. visit, if not nil, gets their files.
func (w *watcher) addTree(root string, wanted func(dir string) bool, visit func(file string)) {
	w.add(root)
	entries, _ := os.ReadDir(root) // the build reports a failure that matters
	for _, entry := range entries {
		if name := filepath.Join(root, entry.Name()); entry.IsDir() && wanted(name) {
			w.addTree(name, wanted, visit)
		} else if !entry.IsDir() && visit != nil {
			visit(name)
		}
	}
}

// noteMove has the next add renew the watches at and under name. A watch moves with its
// folder but goes on reporting the old name, and stands in the way of one under the new.
func (w *watcher) noteMove(name string) {
	moved := slices.DeleteFunc(w.events.WatchList(), func(dir string) bool { return !contains(name, dir) })
	w.mu.Lock()
	defer w.mu.Unlock()
	w.moved = append(w.moved, moved...)
}

func (w *watcher) add(dir string) {
	w.adding.Lock()
	defer w.adding.Unlock()
	w.mu.Lock()
	moved := w.moved
	w.moved = nil
	w.mu.Unlock()
	for _, old := range moved {
		_ = w.events.Remove(old) // it may have gone by itself
	}
	// Another folder may have taken an old name since.
	for _, name := range append(moved, dir) {
		w.addOne(name)
	}
}

func (w *watcher) addOne(dir string) {
	err := w.events.Add(dir)
	if err == nil || errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) || w.closing.Load() {
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if !w.warned {
		w.warned = true
		w.warn(fmt.Errorf("saves in %s and further folders will be missed: %w; raise the limit of open files or, on Linux, fs.inotify.max_user_watches", dir, err))
	}
}
