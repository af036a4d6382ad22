package config

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tfexplain/planmodel"
)

// ErrOutside refuses a path that leaves the tree.
var ErrOutside = errors.New("it is outside the repository, or without one, outside the source folder and its modules")

// Tree is the only way to the disk. A pull request's source is not trusted, so no path or symbolic link
// leads out of the repository, or without one, out of the source folder and its local modules.
type Tree struct {
	// Dir is the root module's folder. Names are relative to it.
	Dir string
	// Repository is the top of the Git checkout that holds Dir, or "".
	Repository string

	bounds []string
	// patched files stand in for those on disk.
	patched map[string][]byte
}

// OpenTree finds the bounds for a root module's folder.
func OpenTree(dir string) (*Tree, error) {
	absolute, err := filepath.Abs(dir)
	if err == nil {
		absolute, err = filepath.EvalSymlinks(absolute)
	}
	if err != nil {
		return nil, err
	}
	if info, err := os.Stat(absolute); err != nil || !info.IsDir() {
		return nil, fmt.Errorf("%s is not a folder", dir)
	}
	tree := &Tree{Dir: absolute, bounds: []string{absolute}}
	for at := absolute; tree.Repository == ""; at = filepath.Dir(at) {
		if _, err := os.Lstat(filepath.Join(at, ".git")); err == nil {
			tree.Repository, tree.bounds = at, []string{at}
		} else if at == filepath.Dir(at) {
			break
		}
	}
	return tree, nil
}

// Absolute returns the path that a name stands for, without following links.
func (t *Tree) Absolute(name string) string {
	if name = filepath.FromSlash(name); filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(t.Dir, name)
}

// Relative returns the name under which the tree knows a path.
func (t *Tree) Relative(name string) string {
	relative, err := filepath.Rel(t.Dir, t.Absolute(name))
	if err != nil {
		return name
	}
	return filepath.ToSlash(relative)
}

// admitModule widens the bounds to a local module that lies beside the source folder.
func (t *Tree) admitModule(dir string) {
	absolute := t.Absolute(dir)
	if _, _, inside := t.boundOf(absolute); inside || t.Repository != "" {
		return
	}
	entries, _ := os.ReadDir(absolute)
	isModule := slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		stem, _ := splitSourceName(entry.Name())
		return stem != ""
	})
	if resolved, err := filepath.EvalSymlinks(absolute); isModule && err == nil && resolved == absolute {
		t.bounds = append(t.bounds, absolute)
	}
}

func (t *Tree) boundOf(absolute string) (bound, inner string, ok bool) {
	for _, bound := range t.bounds {
		if inner, err := filepath.Rel(bound, absolute); err == nil && filepath.IsLocal(inner) {
			// A CI checkout keeps its token in .git.
			return bound, inner, !slices.Contains(strings.Split(strings.ToLower(inner), string(filepath.Separator)), ".git")
		}
	}
	return "", "", false
}

// Resolve follows links, and returns the real path of something that lies within the bounds.
func (t *Tree) Resolve(name string) (string, error) {
	if _, _, ok := t.boundOf(t.Absolute(name)); !ok || strings.HasPrefix(name, "~") {
		return "", ErrOutside
	}
	resolved, err := filepath.EvalSymlinks(t.Absolute(name))
	if err != nil {
		return "", fs.ErrNotExist
	}
	if _, _, ok := t.boundOf(resolved); !ok {
		return "", ErrOutside
	}
	return resolved, nil
}

// IsLink is true for a symbolic link, even one that leads nowhere.
func (t *Tree) IsLink(name string) bool {
	info, err := os.Lstat(t.Absolute(name))
	return err == nil && info.Mode()&fs.ModeSymlink != 0
}

// ReadFile returns a regular file's content. Its errors name no path.
func (t *Tree) ReadFile(name string) ([]byte, error) {
	if content, ok := t.patched[t.Relative(name)]; ok {
		return content, nil
	}
	resolved, err := t.Resolve(name)
	if err != nil {
		return nil, err
	}
	switch info, err := os.Stat(resolved); {
	case err != nil || !info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file")
	case info.Size() > planmodel.MaxSourceFileBytes:
		return nil, fmt.Errorf("it is larger than the limit of %d MiB", planmodel.MaxSourceFileBytes>>20)
	}
	bound, inner, _ := t.boundOf(resolved)
	file, err := os.OpenInRoot(bound, inner)
	if err != nil {
		return nil, fs.ErrPermission
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, planmodel.MaxSourceFileBytes))
}

// List returns the names of what is in a folder, apart from folders.
func (t *Tree) List(dir string) ([]string, error) {
	resolved, err := t.Resolve(dir)
	if err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(resolved)
	if err != nil {
		return nil, errors.New("it is not a readable folder")
	}
	var names []string
	for _, entry := range entries {
		if !entry.IsDir() {
			names = append(names, entry.Name())
		}
	}
	return names, nil
}

// Patched returns a view of the tree in which some files, by their Relative names, have other content.
func (t *Tree) Patched(files map[string][]byte) *Tree {
	view := *t
	view.bounds, view.patched = slices.Clone(t.bounds), files
	return &view
}
