package config

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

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
	// Unit is the Terragrunt unit's folder, if the plan was made in Terragrunt's copy of the source. Dir is then
	// the folder that was copied, or the copy itself if the source was downloaded.
	Unit string

	// workDir is where Terraform ran. It is Dir, except under Terragrunt.
	workDir string
	bounds  []string
	// patched files stand in for those on disk.
	patched map[string][]byte
	// overlay is set in the tree of a revised configuration.
	overlay Overlay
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
	tree := &Tree{Dir: absolute, workDir: absolute, Repository: repositoryOf(absolute)}
	tree.bounds = []string{cmp.Or(tree.Repository, absolute)}
	tree.leaveTerragruntCopy()
	return tree, nil
}

// WorkDir is where Terraform ran.
func (t *Tree) WorkDir() string { return t.workDir }

// repositoryOf returns the top of the checkout that holds a folder, or "".
func repositoryOf(dir string) string {
	for ; ; dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return dir
		}
		if dir == filepath.Dir(dir) {
			return ""
		}
	}
}

// Absolute returns the path that a name stands for, without following links.
func (t *Tree) Absolute(name string) string {
	name = filepath.FromSlash(name)
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	if t.Unit != "" {
		return t.terragruntOriginal(name)
	}
	return filepath.Join(t.Dir, name)
}

// InRepository returns the path from the repository's top to what a name stands for, with links followed.
func (t *Tree) InRepository(name string) (string, bool) {
	absolute, err := t.Resolve(name)
	if errors.Is(err, fs.ErrNotExist) {
		absolute, err = t.Absolute(name), nil
	}
	inner, outsideErr := filepath.Rel(t.Repository, absolute)
	return filepath.ToSlash(inner), err == nil && t.Repository != "" && outsideErr == nil && filepath.IsLocal(inner)
}

// Relative returns the name under which the tree knows a path.
func (t *Tree) Relative(name string) string {
	absolute := filepath.FromSlash(name)
	if !filepath.IsAbs(absolute) {
		absolute = filepath.Join(t.Dir, absolute)
	}
	relative, err := filepath.Rel(t.Dir, absolute)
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

// admitFolder widens the bounds to a folder that the user has named.
func (t *Tree) admitFolder(dir string) {
	if resolved, err := filepath.EvalSymlinks(t.Absolute(dir)); err == nil {
		t.bounds = append(t.bounds, t.Absolute(dir), resolved)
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

// Exists returns an error only if it cannot tell.
func (t *Tree) Exists(name string) (bool, error) {
	if t.overlay != nil {
		return t.overlay.Exists(t.Relative(name))
	}
	_, err := t.Resolve(name)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return true, err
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
	if t.overlay != nil {
		return t.overlay.ReadFile(t.Relative(name))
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
	resolved, err := t.resolveFolder(dir)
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

// resolveFolder leads to the folder that Terraform listed.
func (t *Tree) resolveFolder(dir string) (string, error) {
	if t.Unit != "" && !filepath.IsAbs(dir) {
		dir = filepath.Join(t.workDir, dir)
	}
	return t.Resolve(dir)
}

// Glob visits the files that fileset() finds, by their paths from dir, until visit returns an error.
func (t *Tree) Glob(dir, pattern string, visit func(name string) error) error {
	const maxAlternatives = 8
	if !fs.ValidPath(pattern) || strings.Count(pattern, "{") > maxAlternatives {
		return errors.New("its pattern is not supported")
	}
	if t.overlay != nil {
		return t.overlay.Glob(t.Relative(dir), pattern, visit)
	}
	resolved, err := t.resolveFolder(dir)
	if err != nil {
		return err
	}
	root, err := os.OpenRoot(resolved)
	if err != nil {
		return errors.New("it is not a readable folder")
	}
	defer root.Close()
	return doublestar.GlobWalk(root.FS(), pattern, func(name string, _ fs.DirEntry) error { return visit(name) },
		doublestar.WithFilesOnly(), doublestar.WithNoFollow())
}

// Patched returns a view of the tree in which some files, by their Relative names, have other content.
func (t *Tree) Patched(files map[string][]byte) *Tree {
	view := *t
	view.bounds, view.patched = slices.Clone(t.bounds), files
	return &view
}
