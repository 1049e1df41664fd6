package task

import (
	"container/list"
	"sync"

	"github.com/mcpgen/mcpgen/runtime/internal/store"
)

// smallBytes is the size up to which an input is never refused and an outcome
// never dropped. The limit on the number of tasks bounds those.
const smallBytes = 2 << 10

// An inputBudget counts the calls and answers that running tasks hold.
type inputBudget struct {
	limit int

	mu    sync.Mutex
	total int
	held  map[string]int // by owner
}

// take reports whether there was room. There always is for a first input.
func (b *inputBudget) take(owner string, size int) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	if size > smallBytes && b.total > 0 && size > store.Allowance(b.limit, b.held[owner]+size)-b.total {
		return false
	}
	if b.held == nil {
		b.held = map[string]int{}
	}
	b.total += size
	b.held[owner] += size
	return true
}

func (b *inputBudget) give(owner string, size int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.total -= size
	if b.held[owner] -= size; b.held[owner] == 0 {
		delete(b.held, owner)
	}
}

// An outcomeBudget bounds the outcomes in memory. To make room it drops the
// oldest of the owner who holds the most bytes, but never the newest of all.
type outcomeBudget struct {
	limit int

	mu       sync.Mutex
	total    int
	accounts map[string]*account
}

type account struct {
	owner   string
	bytes   int
	charges list.List // oldest first
}

type charge struct {
	account *account
	element *list.Element // nil once removed
	size    int
	drop    func()
}

// add counts an outcome until release is called, or until the budget calls drop.
func (b *outcomeBudget) add(owner string, size int, drop func()) (release func()) {
	if size <= smallBytes {
		return func() {}
	}
	b.mu.Lock()
	if b.accounts == nil {
		b.accounts = map[string]*account{}
	}
	if b.accounts[owner] == nil {
		b.accounts[owner] = &account{owner: owner}
	}
	c := &charge{account: b.accounts[owner], size: size, drop: drop}
	c.element = c.account.charges.PushBack(c)
	c.account.bytes += size
	b.total += size
	var drops []func()
	for b.total > b.limit && b.total > size {
		victim := b.victim(c)
		drops = append(drops, victim.drop)
		b.remove(victim)
	}
	b.mu.Unlock()

	for _, drop := range drops {
		drop()
	}
	return func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.remove(c)
	}
}

func (b *outcomeBudget) victim(spared *charge) (victim *charge) {
	for _, a := range b.accounts {
		oldest := a.charges.Front().Value.(*charge)
		if oldest != spared && (victim == nil || a.bytes > victim.account.bytes) {
			victim = oldest
		}
	}
	return victim
}

func (b *outcomeBudget) remove(c *charge) {
	if c.element == nil {
		return
	}
	c.account.charges.Remove(c.element)
	c.element, c.drop = nil, nil
	b.total -= c.size
	if c.account.bytes -= c.size; c.account.bytes == 0 {
		delete(b.accounts, c.account.owner)
	}
}
