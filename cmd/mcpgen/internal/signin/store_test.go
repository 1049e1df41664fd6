package signin

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/zalando/go-keyring"

	"github.com/mcpgen/mcpgen/cmd/mcpgen/internal/terminal"
	"github.com/mcpgen/mcpgen/runtime/mcpoauth"
)

const serverURL = "https://mcp.example.com/mcp"

// tokens is over what the keyrings of Windows and macOS take.
var tokens = []byte(`{"version":1,"accessToken":"` + strings.Repeat("s3cret", 2000) + `"}`)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// A machine has a folder for tokens and a keyring in memory.
type machine struct {
	t        *testing.T
	dir      string
	warnings []string
}

func newMachine(t *testing.T) *machine {
	keyring.MockInit()
	m := &machine{t: t, dir: filepath.Join(t.TempDir(), "tokens")}
	t.Setenv("MCPGEN_TOKEN_DIR", m.dir)
	t.Setenv("MCPGEN_TOKEN_STORE", "")
	return m
}

// open returns the store of a new command.
func (m *machine) open() *store {
	return must(openStore(func(err error) { m.warnings = append(m.warnings, err.Error()) }))
}

func (m *machine) save(data []byte) (place string) {
	m.t.Helper()
	s := m.open()
	if err := s.Save(m.t.Context(), serverURL, data); err != nil {
		m.t.Fatal(err)
	}
	return s.place()
}

func (m *machine) loads(want []byte) {
	m.t.Helper()
	if got, err := m.open().Load(m.t.Context(), serverURL); err != nil || !bytes.Equal(got, want) {
		m.t.Fatalf("loaded %.40q, %v; want %.40q", got, err, want)
	}
}

func (m *machine) files() []string { return must(filepath.Glob(filepath.Join(m.dir, "*.json"))) }

func entries() []string { return must(keyring.ListUsers(keyringService)) }

func TestTokensOfAnySizeAreEncryptedWithOneSmallSecretInTheKeyring(t *testing.T) {
	m := newMachine(t)
	m.save([]byte("{}"))
	if place := m.save(tokens); !strings.Contains(place, "system keyring") {
		t.Errorf("the tokens are said to be %s", place)
	}
	m.loads(tokens)
	if bytes.Contains(must(os.ReadFile(m.files()[0])), []byte("s3cret")) {
		t.Error("the file shows the token")
	}
	if all := entries(); len(all) != 1 || len(must(keyring.Get(keyringService, all[0]))) > 100 {
		t.Errorf("the keyring holds %q", all)
	}
	if err := m.open().Delete(t.Context(), serverURL); err != nil || len(entries())+len(m.files()) > 0 {
		t.Errorf("deleting gave %v, and left %q and %q", err, entries(), m.files())
	}
}

func TestWithoutAKeyringOnlyTheOwnerCanReadTheFile(t *testing.T) {
	for name, lose := range map[string]func(*testing.T){
		"absent":  func(*testing.T) { keyring.MockInitWithError(errors.New("no D-Bus")) },
		"skipped": func(t *testing.T) { t.Setenv("MCPGEN_TOKEN_STORE", "file") },
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t)
			lose(t)
			m.loads(nil)
			if place := m.save(tokens); !strings.Contains(place, "not encrypted") {
				t.Errorf("the tokens are said to be %s", place)
			}
			m.loads(tokens)
			for _, path := range []string{m.dir, m.files()[0]} {
				if mode := must(os.Stat(path)).Mode(); mode&0o077 != 0 && runtime.GOOS != "windows" {
					t.Errorf("%s has the mode %v", path, mode)
				}
			}
			if names, _ := keyring.ListUsers(keyringService); len(names)+len(m.warnings) > 0 {
				t.Errorf("got the entries %q and the warnings %q", names, m.warnings)
			}
		})
	}
}

func TestRefreshIsSavedIfTheKeyringGoesMeanwhile(t *testing.T) {
	m := newMachine(t)
	m.save([]byte("{}"))
	s := m.open()
	must(s.Load(t.Context(), serverURL))
	entry := entries()[0]
	text := must(keyring.Get(keyringService, entry))
	keyring.MockInitWithError(errors.New("locked"))
	if err := s.Save(t.Context(), serverURL, tokens); err != nil {
		t.Fatal(err)
	}
	keyring.MockInit()
	if err := keyring.Set(keyringService, entry, text); err != nil {
		t.Fatal(err)
	}
	m.loads(tokens)
}

func TestTokensThatCannotBeDecryptedGiveWayToSigningInOrOut(t *testing.T) {
	m := newMachine(t)
	m.save(tokens)
	keyring.MockInitWithError(errors.New("no D-Bus"))
	m.loads(nil)
	if len(m.warnings) != 1 || !strings.Contains(m.warnings[0], "system keyring: no D-Bus") {
		t.Errorf("got the warnings %q", m.warnings)
	}
	m.save(tokens)
	m.loads(tokens)

	for want, spoil := range map[string]func(file []byte) []byte{
		"system keyring": func(file []byte) []byte { keyring.MockInit(); return file },
		"damaged": func(file []byte) []byte {
			return bytes.Replace(file, []byte(`"sealed":"`), []byte(`"sealed":"AAAA`), 1)
		},
		"newer mcpgen": func(file []byte) []byte { return bytes.Replace(file, []byte(`"version":1`), []byte(`"version":2`), 1) },
	} {
		m = newMachine(t)
		m.save(tokens)
		if err := os.WriteFile(m.files()[0], spoil(must(os.ReadFile(m.files()[0]))), 0o600); err != nil {
			t.Fatal(err)
		}
		s := &Server{URL: serverURL, Terminal: terminal.New(strings.NewReader(""), new(bytes.Buffer))}
		if err := s.SignOut(t.Context()); !errors.Is(err, mcpoauth.ErrNotRevoked) || !strings.Contains(err.Error(), want) || len(m.files()) > 0 {
			t.Errorf("signing out gave %v, and left %q; want %q", err, m.files(), want)
		}
	}
}

func TestKeyringThatNeverAnswersIsGivenUpOn(t *testing.T) {
	m := newMachine(t)
	synctest.Test(t, func(t *testing.T) {
		s, start := m.open(), time.Now()
		locked := func() (string, error) { <-t.Context().Done(); return "", nil }
		_, err := s.await(context.Background(), locked)
		if err == nil || time.Since(start) != keyringLimit || len(m.warnings) != 1 {
			t.Errorf("after %v: %v, and the warnings %q", time.Since(start), err, m.warnings)
		}
		ctrlC := make(chan struct{})
		close(ctrlC)
		s.interrupted = ctrlC
		if _, err := s.await(context.Background(), locked); !errors.Is(err, context.Canceled) {
			t.Errorf("after Ctrl-C: %v", err)
		}
	})
}

func TestUnknownKindOfStoreIsNamed(t *testing.T) {
	t.Setenv("MCPGEN_TOKEN_STORE", "files")
	if _, err := openStore(nil); err == nil || !strings.Contains(err.Error(), `"files"`) {
		t.Errorf("got %v", err)
	}
}

// Both folders are frozen: every release must read them. They hold one sign-in.
func TestFilesOfFormat1AreRead(t *testing.T) {
	const plain, encrypted = "../../../../runtime/mcpoauth/testdata/format1", "testdata/format1"
	record := must(os.ReadFile(must(filepath.Glob(plain + "/*.json"))[0]))
	for _, dir := range []string{plain, encrypted} {
		m := newMachine(t)
		err := errors.Join(os.CopyFS(m.dir, os.DirFS(dir)), keyring.Set("mcpgen", "ENTRY", "a made-up secret"))
		if err != nil {
			t.Fatal(err)
		}
		m.loads(record)
	}
}
