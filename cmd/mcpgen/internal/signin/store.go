package signin

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/zalando/go-keyring"

	"github.com/mcpgen/mcpgen/runtime/mcpoauth"
)

const (
	keyringService = "mcpgen"
	sealedVersion  = 1

	keyringNotice = 3 * time.Second
	keyringLimit  = 45 * time.Second // within the minute that connecting has
)

// A store keeps each record in a file that only its owner can read, encrypted
// with a secret in the system keyring if there is one.
//
// The records themselves do not go in the keyring: Windows and macOS take under
// 3 KB, which two JWTs pass, and looking there for every server would ask people
// who never signed in to unlock it.
type store struct {
	mcpoauth.Store // the files
	dir            string
	noKeyring      bool
	warn           func(error)
	// interrupted ends a wait for the keyring in Save, whose context never does.
	interrupted <-chan struct{}

	mu      sync.Mutex
	secrets map[string]secret // by entry, as each reading may prompt
	sealed  bool              // the record last saved is encrypted
	unread  string            // the key of a record that could not be decrypted
}

// A secret is the outcome of reading a keyring's entry.
type secret struct {
	text string
	err  error
}

// A sealedRecord is the content of an encrypted file.
type sealedRecord struct {
	Version int    `json:"version"`
	Entry   string `json:"keyringEntry"`
	Data    []byte `json:"sealed"`
}

func openStore(warn func(error)) (*store, error) {
	kind, dir := os.Getenv("MCPGEN_TOKEN_STORE"), os.Getenv("MCPGEN_TOKEN_DIR")
	if kind != "" && kind != "file" {
		return nil, fmt.Errorf(`MCPGEN_TOKEN_STORE must be "file" or unset, not %q`, kind)
	}
	if dir == "" {
		config, err := os.UserConfigDir()
		if err != nil {
			return nil, fmt.Errorf("%w: %w", errNoFolder, err)
		}
		dir = filepath.Join(config, "mcpgen", "tokens")
	}
	return &store{Store: mcpoauth.NewFileStore(dir), dir: dir, noKeyring: kind == "file", warn: warn, secrets: map[string]secret{}}, nil
}

var errNoFolder = errors.New("there is no folder for tokens; set MCPGEN_TOKEN_DIR")

// read returns a file's content, and its parts if it is encrypted.
func (s *store) read(ctx context.Context, key string) ([]byte, *sealedRecord, error) {
	data, err := s.Store.Load(ctx, key)
	var r sealedRecord
	switch {
	case err != nil:
		return nil, nil, err
	case json.Unmarshal(data, &r) != nil || r.Entry == "":
		return data, nil, nil
	case r.Version != sealedVersion:
		s.setUnread(key)
		return nil, nil, fmt.Errorf("the tokens in %s were stored by a newer mcpgen", s.dir)
	}
	return data, &r, nil
}

// Load takes a record that cannot be decrypted for none, so that the user can
// sign in again where the keyring is out of reach, as over ssh.
func (s *store) Load(ctx context.Context, key string) ([]byte, error) {
	data, r, err := s.read(ctx, key)
	if r == nil {
		return data, err
	}
	text, err := s.secret(ctx, r.Entry)
	if err == nil {
		if data, err = sealer(text).Open(nil, nil, r.Data, []byte(key)); err == nil {
			return data, nil
		}
		err = fmt.Errorf("their file in %s is damaged", s.dir)
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if s.setUnread(key) {
		s.warn(fmt.Errorf("the stored tokens cannot be read: %w", err))
	}
	return nil, nil
}

func (s *store) setUnread(key string) (news bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	news, s.unread = s.unread != key, key
	return news
}

// Save never fails for the keyring's sake: data may hold the only refresh token
// that still works. A record that is not encrypted stays so, and a refresh of it
// does not prompt.
func (s *store) Save(ctx context.Context, key string, data []byte) error {
	old, r, err := s.read(ctx, key)
	if err != nil {
		return err
	}
	var entry, text string
	if r != nil {
		entry = r.Entry
		text, _ = s.secret(ctx, entry) // without it, there will be a new one
	}
	if text == "" && !s.noKeyring && (old == nil || r != nil) {
		entry, text = s.newSecret(ctx)
	}
	if text != "" {
		if data, err = json.Marshal(sealedRecord{sealedVersion, entry, sealer(text).Seal(nil, nil, data, []byte(key))}); err != nil {
			return err
		}
	}
	s.mu.Lock()
	s.sealed = text != ""
	s.mu.Unlock()
	return s.Store.Save(context.WithoutCancel(ctx), key, data)
}

// Delete removes the file first. A secret that is left behind opens nothing.
func (s *store) Delete(ctx context.Context, key string) error {
	_, r, _ := s.read(ctx, key) // a file that cannot be read is deleted too
	err := s.Store.Delete(ctx, key)
	if err == nil && r != nil && !s.noKeyring {
		_, _ = s.await(ctx, func() (string, error) { return "", keyring.Delete(keyringService, r.Entry) })
	}
	return err
}

// place says where the record last saved is.
func (s *store) place() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.sealed {
		return "encrypted with a key in the system keyring, in " + s.dir
	}
	return "not encrypted, in a file that only you can read in " + s.dir
}

// secret reads a keyring's entry once.
func (s *store) secret(ctx context.Context, entry string) (string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	found, ok := s.secrets[entry]
	if ok {
		return found.text, found.err
	}
	if s.noKeyring {
		found.err = errors.New("MCPGEN_TOKEN_STORE is file")
	} else {
		found.text, found.err = s.await(ctx, func() (string, error) { return keyring.Get(keyringService, entry) })
	}
	if found.err != nil {
		if ctx.Err() != nil {
			return "", ctx.Err()
		}
		found.err = fmt.Errorf("their key is in the system keyring: %w", found.err)
	}
	s.secrets[entry] = found
	return found.text, found.err
}

// newSecret returns "" if there is no keyring to take it.
func (s *store) newSecret(ctx context.Context) (entry, text string) {
	name, value := rand.Text(), rand.Text()+rand.Text()
	if _, err := s.await(ctx, func() (string, error) { return "", keyring.Set(keyringService, name, value) }); err != nil {
		return "", ""
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.secrets[name] = secret{text: value}
	return name, value
}

// await bounds the wait for a keyring. A locked one shows a prompt, which over
// ssh is on a screen that nobody sees.
func (s *store) await(ctx context.Context, call func() (string, error)) (string, error) {
	done := make(chan secret, 1)
	go func() {
		text, err := call()
		done <- secret{text, err}
	}()
	slow, limit := time.After(keyringNotice), time.After(keyringLimit)
	for {
		select {
		case found := <-done:
			return found.text, found.err
		case <-slow:
			s.warn(errors.New("waiting for the system keyring, which may need unlocking; MCPGEN_TOKEN_STORE=file skips it"))
		case <-limit:
			return "", fmt.Errorf("it did not answer within %v", keyringLimit)
		case <-ctx.Done():
			return "", ctx.Err()
		case <-s.interrupted:
			return "", context.Canceled
		}
	}
}

func sealer(text string) cipher.AEAD {
	key := sha256.Sum256([]byte(text))
	block, _ := aes.NewCipher(key[:])              // fails only for a key of another size
	aead, _ := cipher.NewGCMWithRandomNonce(block) // fails only for another cipher
	return aead
}
