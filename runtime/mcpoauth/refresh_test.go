package mcpoauth

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
)

func signedIn(f *fake, store Store) *Transport {
	tr := f.transport(Options{Store: store, Authorize: f.approve, RedirectURL: "app:/back"})
	f.answers(tr, "", http.StatusOK)
	f.happened("register", "authorize read", codeGrant)
	return tr
}

func TestRequestsRefusedTogetherRefreshOnce(t *testing.T) {
	f, store := local(t), new(memoryStore)
	transports := []*Transport{signedIn(f, store), f.transport(Options{Store: store})}
	f.expire()
	var requests sync.WaitGroup
	for i := range 20 {
		requests.Go(func() {
			if status, err := post(t.Context(), transports[i%2], "read"); status != http.StatusOK {
				t.Error(status, err)
			}
		})
	}
	requests.Wait()
	f.happened(refreshGrant)
}

// refreshes is how many requests each process of the next test makes.
const refreshes = 25

func TestProcessesThatRefreshAtOnceLoseNoToken(t *testing.T) {
	if server := os.Getenv("TEST_SERVER"); server != "" {
		f := &fake{t: t, server: server, base: new(http.Transport)}
		tr := f.transport(Options{Store: NewFileStore(os.Getenv("TEST_STORE"))})
		for range refreshes {
			f.answers(tr, "read", http.StatusOK)
		}
		return
	}
	f, dir := local(t), t.TempDir()
	f.life = -1 // so every request refreshes first
	signedIn(f, NewFileStore(dir))
	self, err := os.Executable()
	check(t, err)
	var processes sync.WaitGroup
	for range 3 {
		processes.Go(func() {
			cmd := exec.CommandContext(t.Context(), self, "-test.run", "^"+t.Name()+"$")
			cmd.Env = append(os.Environ(), "TEST_SERVER="+f.server, "TEST_STORE="+dir)
			if out, err := cmd.CombinedOutput(); err != nil {
				t.Errorf("%v\n%s", err, out)
			}
		})
	}
	processes.Wait()
	// A token that was used twice would have ended the sign-in, and the refreshes.
	f.answers(f.transport(Options{Store: NewFileStore(dir)}), "read", http.StatusOK)
	f.happened(slices.Repeat([]string{refreshGrant}, 3*refreshes+1)...)
}

func TestEndedSignInIsRepeatedAndAPassingFaultIsNot(t *testing.T) {
	f := local(t)
	tr := signedIn(f, nil)
	f.expire()
	f.route("/token", func(w http.ResponseWriter, r *http.Request) {
		reply(w, http.StatusServiceUnavailable, object{"error": "later", "error_description": r.FormValue("refresh_token")})
	})
	_ = f.fails(tr, `refreshing the token: the issuer answered "later": "[hidden]"`)
	f.route("/token", nil)
	f.answers(tr, "", http.StatusOK)
	f.happened(refreshGrant)

	f.with(func() { clear(f.access); clear(f.refresh) })
	f.answers(tr, "", http.StatusOK)
	f.happened(refreshGrant, "authorize read", codeGrant)
}

func TestCancelledRequestStillStoresItsRefresh(t *testing.T) {
	f, store := local(t), new(memoryStore)
	tr := signedIn(f, store)
	f.expire()
	ctx, cancel := context.WithCancel(t.Context())
	f.route("/token", func(w http.ResponseWriter, r *http.Request) {
		cancel()
		f.with(func() { f.issue(w, r) })
	})
	_, err := post(ctx, tr, "")
	equal(t, errors.Is(err, context.Canceled), true)
	f.answers(f.transport(Options{Store: store}), "", http.StatusOK)
	f.happened(refreshGrant)
}

type fullStore struct {
	Store
	full bool
}

func (s *fullStore) Save(ctx context.Context, key string, data []byte) error {
	if s.full {
		return errors.New("disk full")
	}
	return s.Store.Save(ctx, key, data)
}

func TestTokenThatCannotBeStoredIsReportedAndKept(t *testing.T) {
	f, store := local(t), &fullStore{Store: new(memoryStore)}
	tr := signedIn(f, store)
	f.expire()
	store.full = true
	_ = f.fails(tr, "could not be stored: disk full")
	f.answers(tr, "", http.StatusOK)
	store.full = false
	f.expire()
	f.answers(tr, "", http.StatusOK)
	f.answers(f.transport(Options{Store: store}), "", http.StatusOK)
	f.happened(refreshGrant, refreshGrant)
}

func TestFilesAreForTheirOwnerOnly(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no modes")
	}
	f, dir := local(t), filepath.Join(t.TempDir(), "tokens")
	tr := signedIn(f, NewFileStore(dir))
	check(t, os.Chmod(fileStore{dir}.path(tr.key, ".json"), 0o644))
	f.expire()
	f.answers(tr, "", http.StatusOK)
	files, err := filepath.Glob(filepath.Join(dir, "*"))
	check(t, err)
	var modes []string
	for _, file := range append(files, dir) {
		info, err := os.Stat(file)
		check(t, err)
		modes = append(modes, info.Mode().String())
	}
	equal(t, modes, []string{"-rw-------", "-rw-------", "drwx------"})
}

func TestWaitForALockEndsWithItsContext(t *testing.T) {
	for _, store := range []Store{new(memoryStore), NewFileStore(t.TempDir())} {
		unlock, err := store.Lock(t.Context(), "a")
		check(t, err)
		ended, cancel := context.WithCancel(t.Context())
		cancel()
		_, err = store.Lock(ended, "a")
		isError(t, err, "canceled")
		unlock()
		unlock, err = store.Lock(t.Context(), "a")
		check(t, err)
		unlock()
	}
}

func TestRecordOfFormat1IsRead(t *testing.T) {
	f, store := local(t), new(memoryStore)
	f.refresh["SECRET-old"] = "read"
	check(t, store.Save(t.Context(), f.server+"/mcp", fmt.Appendf(nil, `{"version":1,"server":"%[1]s/mcp","resource":"%[1]s/mcp",
		"issuer":"%[2]s","tokenURL":"%[2]s/token","client":{"id":"a","method":"none","registered":true},"grant":"authorization_code",
		"accessToken":"SECRET-gone","refreshToken":"SECRET-old","renewAt":"2020-01-01T00:00:00Z","scopes":["read"]}`, f.server, f.issuer)))
	f.answers(f.transport(Options{Store: store}), "read", http.StatusOK)
	f.happened(refreshGrant)
}

// testdata/format1 is frozen: every release must read it. Its secrets are made up.
func TestFileOfFormat1IsReadWhole(t *testing.T) {
	f, dir := remote(t), t.TempDir()
	check(t, os.CopyFS(dir, os.DirFS("testdata/format1")))
	tr := f.transport(Options{Store: NewFileStore(dir)})
	stored, err := tr.opts.Store.Load(t.Context(), tr.key)
	check(t, err)
	r, err := tr.read(t.Context())
	check(t, err)
	again, err := json.Marshal(r)
	check(t, err)
	equal(t, string(again), string(stored))

	f.refresh["SECRET-refresh-2"] = "read"
	f.answers(tr, "read", http.StatusOK)
	f.happened(refreshGrant)
}

func TestUnreadableRecordIsKeptUntilSignOut(t *testing.T) {
	for data, want := range map[string]string{
		`{"version":2,"client":"SECRET"}`:                                           "format 2, which needs a newer release",
		`{"version":1,"renewAt":"SECRET"`:                                           "damaged",
		`{"version":1,"server":"https://other.example.com","accessToken":"SECRET"}`: "damaged",
	} {
		f, store := local(t), new(memoryStore)
		tr := f.transport(Options{Store: store, Authorize: f.approve})
		check(t, store.Save(t.Context(), tr.key, []byte(data)))
		f.route("/mcp", f.app.ServeHTTP)
		f.answers(tr, "", http.StatusOK) // a server that needs no token is not affected
		f.route("/mcp", nil)
		_ = f.fails(tr, want)
		kept, _ := store.Load(t.Context(), tr.key)
		equal(t, string(kept), data)
		check(t, tr.SignOut(t.Context()))
		f.answers(tr, "", http.StatusOK)
	}
}

func TestSignInIsUsedOnlyForItsServerAndClient(t *testing.T) {
	key := func(address string) string {
		tr, err := New(address, nil)
		check(t, err)
		return tr.key
	}
	equal(t, key("HTTPS://user:SECRET@MCP.example.com:443/a/#b"), "https://mcp.example.com/a")
	if a, b := key("https://example.com/?k=SECRET"), key("https://example.com/?k=other"); a == b || strings.Contains(a, "SECRET") {
		t.Errorf("got the keys %q and %q", a, b)
	}
	f, store := local(t), new(memoryStore)
	signedIn(f, store)
	f.answers(f.transport(Options{Store: store, ClientID: "other"}), "", http.StatusUnauthorized)
	f.answers(f.transport(Options{Store: store, Issuer: "https://other.example.com"}), "", http.StatusUnauthorized)
}
