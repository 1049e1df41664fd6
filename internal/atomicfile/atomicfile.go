// Package atomicfile replaces files so that no reader sees half of one.
package atomicfile

import (
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
)

// Write creates or replaces the file at path. A file that exists keeps its
// permissions, and a symbolic link stays a link to the replaced file.
func Write(path string, data []byte) error { return write(path, data, false) }

// WritePrivate is [Write] for a secret: at no time can anyone but the file's owner
// read it, whatever the permissions were.
func WritePrivate(path string, data []byte) error { return write(path, data, true) }

func write(path string, data []byte, private bool) error {
	perm := os.FileMode(0o666)
	if private {
		perm = 0o600
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	// The leading dot hides it from the go command.
	temp := filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+"."+rand.Text())
	f, err := os.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return &os.PathError{Op: "write", Path: path, Err: errors.Unwrap(err)}
	}
	defer os.Remove(temp)

	_, err = f.Write(data)
	if old, statErr := os.Stat(path); statErr == nil && !private {
		err = errors.Join(err, f.Chmod(old.Mode().Perm()))
	}
	if err := errors.Join(err, f.Sync(), f.Close()); err != nil {
		return err
	}
	return os.Rename(temp, path)
}
