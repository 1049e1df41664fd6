//go:build linux || darwin

package dev

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// lockName is the file in a temporary folder that its owner keeps locked. The system
// releases the lock however that process ends.
const lockName = "lock"

// claim marks a new temporary folder as in use until release. If that fails, the folder
// has no lock, and so is never taken for a left-over.
func claim(dir string) (release func()) {
	// It gets its name last, so that nobody finds it unlocked.
	f, err := os.CreateTemp(dir, "")
	if err != nil {
		return func() {}
	}
	if tryLock(f) {
		_ = os.Rename(f.Name(), filepath.Join(dir, lockName))
	}
	return func() { _ = f.Close() }
}

// removeLeftovers removes the temporary folders in parent whose owners were killed.
func removeLeftovers(parent string) {
	entries, _ := os.ReadDir(parent) // they can wait for another day
	for _, entry := range entries {
		if !entry.IsDir() || !strings.HasPrefix(entry.Name(), tempPrefix) {
			continue
		}
		dir := filepath.Join(parent, entry.Name())
		if f, err := os.OpenFile(filepath.Join(dir, lockName), os.O_RDWR, 0); err == nil {
			if tryLock(f) {
				_ = os.RemoveAll(dir)
			}
			_ = f.Close()
		}
	}
}

func tryLock(f *os.File) bool {
	return syscall.Flock(int(f.Fd()), syscall.LOCK_EX|syscall.LOCK_NB) == nil
}
