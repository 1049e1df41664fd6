package chat

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/mcpgen/mcpgen/internal/atomicfile"
)

// maxHistoryFile has room for the largest conversation, with JSON's escapes.
const maxHistoryFile = 512 << 20

// restore reads the history file. It creates one that is missing, so that a path
// that cannot be written is found before any question, and only the user can read it.
func (s *Session) restore() error {
	file, err := os.OpenFile(s.History, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return fmt.Errorf("--history: %w", err)
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() || info.Size() > maxHistoryFile {
		return fmt.Errorf("--history %s: it must be a regular file of at most %d MiB", s.History, maxHistoryFile>>20)
	}
	if s.saved, err = io.ReadAll(file); err == nil && len(s.saved) > 0 {
		err = s.agent.Restore(s.saved)
	}
	if err != nil {
		return fmt.Errorf("--history %s: %w", s.History, err)
	}
	return nil
}

// save replaces the history file, unless something else has written to it.
func (s *Session) save() error {
	write := atomicfile.Write // which keeps the permissions
	switch now, err := os.ReadFile(s.History); {
	case errors.Is(err, fs.ErrNotExist):
		write = atomicfile.WritePrivate
	case err != nil:
		return fmt.Errorf("the conversation was not saved: %w", err)
	case !bytes.Equal(now, s.saved):
		return fmt.Errorf("the conversation was not saved: another program has changed %s", s.History)
	}
	data, err := s.agent.Save()
	if err == nil {
		err = write(s.History, data)
	}
	if err != nil {
		return fmt.Errorf("the conversation was not saved: %w", err)
	}
	s.saved = data
	return nil
}
