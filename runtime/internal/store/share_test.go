package store_test

import (
	"strconv"
	"testing"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/store"
)

func TestRequestsThatStallBeforeCreatingLeaveHalfTheReserve(t *testing.T) {
	const limit, reserve = 40, 10
	s := new(store.Memory)
	for i := range limit {
		if _, err := s.Create(t.Context(), "thing", strconv.Itoa(i), []byte("1"), time.Hour, limit); err != nil {
			t.Fatal(err)
		}
	}
	// Each request has its allowance before the next begins, and uses it after that has ended.
	holdings, admitted := store.Holdings(s, "thing", "ada"), 0
	var request func(id string)
	request = func(id string) {
		created, err := store.Admit(t.Context(), holdings, id, time.Hour, limit, func(allowance int) (bool, error) {
			if allowance > limit {
				request(id + "+")
			}
			return s.Create(t.Context(), "thing", id, []byte("1"), time.Hour, allowance)
		})
		if err != nil {
			t.Fatal(err)
		}
		if created {
			admitted++
		}
	}
	if request("a"); admitted != reserve/2 {
		t.Errorf("one caller got %d of a reserve of %d", admitted, reserve)
	}
}
