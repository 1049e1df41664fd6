package catalog

import (
	"fmt"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"pgregory.net/rapid"
)

type item struct {
	keys    []string
	visited *int
}

func (i *item) Serial() uint64 { return 0 }

func (i *item) Keys() []string {
	if i.visited != nil {
		*i.visited++
	}
	return i.keys
}

func TestCatalogActsAsAnOrderedList(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var (
			c     Catalog[*item]
			model []*item
			held  [][2][]*item // lists that were handed out, and copies of them
		)
		key := rapid.StringMatching("[a-h]")
		index := func(key string) int {
			return slices.IndexFunc(model, func(i *item) bool { return slices.Contains(i.keys, key) })
		}
		t.Repeat(map[string]func(*rapid.T){
			"add": func(t *rapid.T) {
				i := &item{keys: rapid.SliceOfNDistinct(key, 1, 2, rapid.ID).Draw(t, "keys")}
				free := !slices.ContainsFunc(i.keys, func(key string) bool { return index(key) >= 0 })
				if err := c.Add(Tools, i); (err == nil) != free {
					t.Fatalf("Add: %v", err)
				} else if free {
					model = append(model, i)
				}
			},
			"remove": func(t *rapid.T) {
				key := key.Draw(t, "key")
				if i := index(key); c.Remove(Tools, key) != (i >= 0) {
					t.Fatal("Remove is wrong")
				} else if i >= 0 {
					model = slices.Delete(model, i, i+1)
				}
			},
			"replace": func(t *rapid.T) {
				if i := index(key.Draw(t, "key")); i >= 0 {
					old := model[i]
					model[i] = &item{keys: old.keys}
					if !c.Replace(Tools, old, model[i]) || c.Replace(Tools, old, old) {
						t.Fatal("Replace is wrong")
					}
				}
			},
			"list": func(t *rapid.T) {
				held = append(held, [2][]*item{c.List(Tools), slices.Clone(model)})
			},
			"": func(t *rapid.T) {
				for _, i := range model {
					if c.Find(Tools, i.keys[len(i.keys)-1]) != i {
						t.Fatalf("%v is lost", i.keys)
					}
				}
				for _, lists := range held {
					if !slices.Equal(lists[0], lists[1]) {
						t.Fatalf("a list is %v, want %v", lists[0], lists[1])
					}
				}
			},
		})
	})
}

func TestRemovingEverythingIsLinear(t *testing.T) {
	const n = 50_000
	var c Catalog[*item]
	visits, keys := 0, make([]string, n)
	for i := range keys {
		keys[i] = fmt.Sprint(i)
		if err := c.Add(Resources, &item{keys[i : i+1], &visits}); err != nil {
			t.Fatal(err)
		}
	}
	c.List(Resources)
	visits = 0
	// The first run, which is not counted, removes half.
	allocations := testing.AllocsPerRun(1, func() {
		for range n / 2 {
			c.Remove(Resources, keys[0])
			keys = keys[1:]
		}
	})
	if visits > 2*n || allocations > 40 || len(c.List(Resources)) > 0 {
		t.Errorf("%d visits and %v allocations left %d", visits, allocations, len(c.List(Resources)))
	}
}

func TestSnapshotsAreBoundedAndExpire(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var s Snapshots[bool]
		for i := range 2 * maxSnapshots {
			s.Keep(fmt.Sprint(i), "", []bool{true})
		}
		if len(s.kept) != maxSnapshots || s.Find("0", "") != nil {
			t.Errorf("%d are kept", len(s.kept))
		}
		s.Keep("long", "ada", make([]bool, maxSnapshotItems+1))
		if len(s.kept) != 1 || s.Find("long", "ada") == nil || s.Find("long", "bob") != nil {
			t.Errorf("%d are kept beside a long one", len(s.kept))
		}
		time.Sleep(2 * snapshotIdle)
		if s.Find("long", "ada") != nil {
			t.Error("an unused one is still kept")
		}
	})
}
