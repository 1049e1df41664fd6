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
	path = followLinks(path)
	old, statErr := os.Stat(path)
	perm := os.FileMode(0o666)
	if private {
		perm = 0o600
	} else if statErr == nil {
		perm = old.Mode().Perm() // so that the copy is never more open than the file
	}
	// The leading dot hides it from the go command.
	temp := filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+"."+rand.Text())
	f, err := os.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return &os.PathError{Op: "write", Path: path, Err: errors.Unwrap(err)}
	}
	defer os.Remove(temp)

	_, err = f.Write(data)
	if statErr == nil && !private {
		err = errors.Join(err, f.Chmod(perm)) // in spite of the umask
	}
	if err := errors.Join(err, f.Sync(), f.Close()); err != nil {
		return err
	}
	return os.Rename(temp, path)
}

// followLinks returns the file that path leads to, which need not exist yet.
func followLinks(path string) string {
	const maxLinks = 40
	for range maxLinks {
		if target, err := filepath.EvalSymlinks(path); err == nil {
			return target
		}
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		if dir, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil && !filepath.IsAbs(target) {
			target = filepath.Join(dir, target)
		}
		path = target
	}
	return path
}
