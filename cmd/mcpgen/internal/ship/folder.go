package ship

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/internal/atomicfile"
)

const (
	recordName    = ".mcpgen-package.json"
	recordVersion = 1
)

// A record tells our outputs from the user's files, and from those that the
// user has edited since. SHA256SUMS cannot, as other tools write one too.
type record struct {
	Version int `json:"version"`
	// Files has each output's checksums: one, or two while it is being replaced.
	Files map[string][]string `json:"files"`
}

// A Folder is where the outputs go.
type Folder struct {
	dir  string
	ours map[string][]string
}

// OpenFolder reads what an earlier run wrote in dir, which need not exist.
func OpenFolder(dir string) (*Folder, error) {
	f := &Folder{dir: dir, ours: map[string][]string{}}
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return nil, fmt.Errorf("%s is not a folder", dir)
	}
	data, err := os.ReadFile(f.path(recordName))
	if errors.Is(err, fs.ErrNotExist) {
		return f, nil
	} else if err != nil {
		return nil, err
	}
	var r record
	err = json.Unmarshal(data, &r)
	if r.Version > recordVersion {
		return nil, fmt.Errorf("%s is from a newer mcpgen; upgrade, or give -o another folder", f.path(recordName))
	} else if err != nil || r.Version < 1 {
		return nil, fmt.Errorf("%s is damaged, so your files cannot be told from earlier outputs; give -o an empty folder", f.path(recordName))
	}
	maps.Copy(f.ours, r.Files)
	return f, nil
}

func (f *Folder) path(name string) string { return filepath.Join(f.dir, filepath.FromSlash(name)) }

// holdsOurs reports whether a file is as an earlier run left it.
func (f *Folder) holdsOurs(name string) bool {
	info, err := os.Lstat(f.path(name))
	if err != nil || !info.Mode().IsRegular() || f.ours[name] == nil || !filepath.IsLocal(name) {
		return false
	}
	data, err := os.ReadFile(f.path(name))
	return err == nil && slices.Contains(f.ours[name], checksum(data))
}

// Check returns an error if a file of the user's is in the way of a step.
func (f *Folder) Check(steps []Step) error {
	var inTheWay []string
	for _, s := range steps {
		if _, err := os.Lstat(f.path(s.Path)); err == nil && !f.holdsOurs(s.Path) {
			inTheWay = append(inTheWay, f.path(s.Path))
		} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	if inTheWay != nil {
		return fmt.Errorf("will not overwrite what mcpgen did not write, or has been edited since: %s\n\tmove that away, or give -o another folder", strings.Join(inTheWay, ", "))
	}
	return nil
}

// Write puts the files in the folder, once [Folder.Check] has passed. It removes
// the other outputs of earlier runs, which could be published by mistake, and
// returns their paths.
func (f *Folder) Write(files []File) (removed []string, err error) {
	// Until the end the record has old and new, so a run that is cut off can be repeated.
	now, both := map[string][]string{}, maps.Clone(f.ours)
	for _, file := range files {
		now[file.Path] = []string{checksum(file.Data)}
		both[file.Path] = slices.Concat(both[file.Path], now[file.Path])
	}
	if err := f.writeRecord(both); err != nil {
		return nil, err
	}
	for _, file := range files {
		if err := f.write(file); err != nil {
			return nil, err
		}
	}
	for _, name := range slices.Sorted(maps.Keys(f.ours)) {
		if now[name] != nil || !f.holdsOurs(name) {
			continue
		}
		if err := f.remove(name); err != nil {
			return removed, err
		}
		removed = append(removed, f.path(name))
	}
	return removed, f.writeRecord(now)
}

// remove also removes the folders that it leaves empty. It follows no link out
// of the folder, as the record is only a file there.
func (f *Folder) remove(name string) error {
	root, err := os.OpenRoot(f.dir)
	if err != nil {
		return err
	}
	defer root.Close()
	if err := root.Remove(name); err != nil {
		return err
	}
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		if info, err := root.Lstat(dir); err != nil || !info.IsDir() || root.Remove(dir) != nil {
			break
		}
	}
	return nil
}

func (f *Folder) writeRecord(files map[string][]string) error {
	data, err := jsonOf(record{recordVersion, files})
	if err != nil {
		return err
	}
	return f.write(File{Path: recordName, Data: data})
}

func (f *Folder) write(file File) error {
	name := f.path(file.Path)
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	if err := atomicfile.Write(name, file.Data); err != nil || !file.Executable {
		return err
	}
	return os.Chmod(name, file.mode())
}
