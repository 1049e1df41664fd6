package seal

import (
	"bytes"
	"errors"
	"testing"
	"time"
)

func TestTokenOpensOnlyUnchangedAndInTime(t *testing.T) {
	key, payload, binding := &Key{1}, []byte("the payload"), []byte("binding")
	token := key.Seal(payload, binding, time.Now().Add(time.Hour))
	if got, err := key.Open(token, binding); err != nil || !bytes.Equal(got, payload) {
		t.Fatalf("opened %q, %v", got, err)
	}
	refused := func(want error, key *Key, token string, binding []byte) {
		t.Helper()
		if _, err := key.Open(token, binding); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", token, err, want)
		}
	}
	refused(ErrInvalid, &Key{2}, token, binding)
	refused(ErrInvalid, key, token, nil)
	refused(ErrExpired, key, key.Seal(payload, binding, time.Now().Add(-time.Second)), binding)
	for i := range token {
		changed := []byte(token)
		changed[i] ^= 1
		want := ErrInvalid
		if sealed, err := encoding.DecodeString(string(changed)); err == nil && sealed[0] > version {
			want = ErrNewer
		}
		refused(want, key, string(changed), binding)
		refused(ErrInvalid, key, token[:i], binding)
	}
}
