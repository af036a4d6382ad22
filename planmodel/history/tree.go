package history

import (
	"bytes"
	"encoding/hex"
	"errors"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Git's modes for what is not a regular file.
const (
	folderMode    = "40000"
	linkMode      = "120000"
	submoduleMode = "160000"
)

// Entry is a file or folder in a commit.
type Entry struct {
	// ID is the same for two entries with the same content.
	ID string

	mode       string
	repository *Repository
	// path leads from the top of the entry's own repository, which may be a submodule.
	path string
}

// IsFolder is true for a submodule too.
func (e Entry) IsFolder() bool { return e.mode == folderMode || e.mode == submoduleMode }

// IsFile is false for a folder and for a symbolic link.
func (e Entry) IsFile() bool { return !e.IsFolder() && e.mode != linkMode }

// Find returns fs.ErrNotExist if the commit has nothing at a path, and ErrMissing if the clone cannot tell.
func (c *Commit) Find(name string) (Entry, error) {
	return Entry{ID: c.tree, mode: folderMode, repository: c.repository}.Find(name)
}

// Find is that of a Commit, from a folder on.
func (e Entry) Find(name string) (Entry, error) {
	entry := e
	for step := range strings.SplitSeq(name, "/") {
		if step == "." {
			continue
		}
		entries, err := entry.List()
		if err != nil {
			return Entry{}, err
		}
		var exists bool
		entry, exists = entries[step]
		if !exists {
			return Entry{}, fs.ErrNotExist
		}
	}
	return entry, nil
}

// ReadFile returns the content of a regular file, as it was committed.
func (c *Commit) ReadFile(name string) ([]byte, error) {
	entry, err := c.Find(name)
	if err != nil {
		return nil, err
	}
	return entry.Read()
}

// Read returns a regular file's content. The caller must not change it.
func (e Entry) Read() ([]byte, error) {
	if !e.IsFile() {
		return nil, errors.New("it is not a regular file")
	}
	if content, ok := e.repository.blobs[e.ID]; ok {
		return content, nil
	}
	blob, err := e.repository.objects.read(e.ID)
	if err == nil {
		e.repository.blobs[e.ID] = blob.content
	}
	return blob.content, err
}

// List returns what a folder holds, by name. The caller must not change it.
func (e Entry) List() (map[string]Entry, error) {
	switch e.mode {
	case submoduleMode:
		return e.listSubmodule()
	case folderMode:
	default:
		return nil, fs.ErrNotExist
	}
	key := e.ID + e.path
	if entries, ok := e.repository.trees[key]; ok {
		return entries, nil
	}
	tree, err := e.repository.objects.read(e.ID)
	if err != nil {
		return nil, err
	}
	// Each entry is "MODE NAME", a zero byte, and a binary ID as long as the tree's own.
	entries, idBytes := map[string]Entry{}, hex.DecodedLen(len(e.ID))
	for rest := tree.content; len(rest) > 0; rest = rest[idBytes:] {
		var label []byte
		label, rest, _ = bytes.Cut(rest, []byte{0})
		if len(rest) < idBytes {
			return nil, ErrMissing
		}
		if mode, name, _ := strings.Cut(string(label), " "); isPlainName(name) {
			entries[name] = Entry{ID: hex.EncodeToString(rest[:idBytes]), mode: mode, repository: e.repository, path: path.Join(e.path, name)}
		}
	}
	e.repository.trees[key] = entries
	return entries, nil
}

// Glob lists the files below a folder that match a pattern. It looks at no more than limit names.
func (e Entry) Glob(pattern string, limit int) (matches []string) {
	start, rest := doublestar.SplitPattern(pattern)
	var walk func(folder Entry, name string, depth int)
	walk = func(folder Entry, name string, depth int) {
		entries, _ := folder.List()
		for _, base := range slices.Sorted(maps.Keys(entries)) {
			match, entry := path.Join(name, base), entries[base]
			switch limit--; {
			case limit < 0:
			case entry.IsFolder() && (depth < strings.Count(rest, "/") || strings.Contains(rest, "**")):
				walk(entry, match, depth+1)
			case entry.IsFile() && doublestar.MatchUnvalidated(pattern, match):
				matches = append(matches, match)
			}
		}
	}
	folder, _ := e.Find(start)
	walk(folder, start, 0)
	return matches
}

// isPlainName is false for the names that Git refuses to check out, and that a crafted tree can hold all the same.
func isPlainName(name string) bool {
	return filepath.IsLocal(name) && name == filepath.Base(name) && name != "." && !strings.EqualFold(name, ".git")
}

func (e Entry) listSubmodule() (map[string]Entry, error) {
	outer := e.repository
	if !slices.Contains(outer.submodules, e.path) {
		outer.submodules = append(outer.submodules, e.path)
	}
	submodule := outer.OpenOther(filepath.Join(outer.dir, filepath.FromSlash(e.path)))
	if submodule == nil {
		return nil, ErrMissing
	}
	commit, err := submodule.Resolve(e.ID)
	if err != nil {
		return nil, err
	}
	return Entry{ID: commit.tree, mode: folderMode, repository: submodule}.List()
}

// HasLink is true when a commit has a symbolic link with this target.
func (c *Commit) HasLink(path, target string) bool {
	entry, err := c.Find(path)
	if err != nil || entry.mode != linkMode {
		return false
	}
	blob, err := c.repository.objects.read(entry.ID)
	return err == nil && string(blob.content) == target
}
