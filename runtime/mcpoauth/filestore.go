package mcpoauth

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/rogpeppe/go-internal/lockedfile"
	"github.com/rogpeppe/go-internal/robustio"

	"github.com/mcpgen/mcpgen/internal/atomicfile"
)

// NewFileStore returns a store that keeps each sign-in in a file of dir, which it
// creates when first needed. Only their owner can read the files; on Windows they
// have the permissions of dir. Its locks are the operating system's, so those of
// a process that dies are released. A store with no locks can borrow its Lock.
func NewFileStore(dir string) Store { return fileStore{dir} }

type fileStore struct{ dir string }

func (s fileStore) path(key, extension string) string {
	digest := sha256.Sum256([]byte(key))
	return filepath.Join(s.dir, hex.EncodeToString(digest[:16])+extension)
}

func (s fileStore) Load(_ context.Context, key string) ([]byte, error) {
	data, err := robustio.ReadFile(s.path(key, ".json"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}

func (s fileStore) Save(_ context.Context, key string, data []byte) error {
	if err := os.MkdirAll(s.dir, 0o700); err != nil {
		return err
	}
	// Windows will not replace a file while a Load, which takes no lock, has it open.
	for tries := 1; ; tries++ {
		err := atomicfile.WritePrivate(s.path(key, ".json"), data)
		if runtime.GOOS != "windows" || !errors.Is(err, fs.ErrPermission) || tries == 40 {
			return err
		}
		time.Sleep(50 * time.Millisecond)
	}
}

// Delete leaves the lock's file, which another process may be waiting on.
func (s fileStore) Delete(_ context.Context, key string) error {
	if err := os.Remove(s.path(key, ".json")); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func (s fileStore) Lock(ctx context.Context, key string) (func(), error) {
	if err := os.MkdirAll(s.dir, 0o700); err != nil {
		return nil, err
	}
	// The file is made here, since the wait below may outlive this call.
	path := s.path(key, ".lock")
	if made, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o600); err == nil {
		_ = made.Close()
	} else if !errors.Is(err, fs.ErrExist) {
		return nil, err
	}
	locked, failed := make(chan *lockedfile.File), make(chan error, 1)
	// The system's wait cannot be interrupted, so a lock that comes too late is released.
	go func() {
		f, err := lockedfile.OpenFile(path, os.O_RDWR, 0)
		if err != nil {
			failed <- err
			return
		}
		select {
		case locked <- f:
		case <-ctx.Done():
			_ = f.Close()
		}
	}()
	select {
	case f := <-locked:
		return func() { _ = f.Close() }, nil
	case err := <-failed:
		return nil, err
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}
