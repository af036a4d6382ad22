package terraform

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// The limits on what is copied.
const (
	maxCopiedBytes = 2 << 30
	maxCopiedFiles = 200_000
)

var errTooLarge = fmt.Errorf("it holds more than the limit of %d GiB or %d files", maxCopiedBytes>>30, maxCopiedFiles)

// folder is a private copy of some of the disk. Each path keeps its place below the top, so that relative ones lead where they did.
// No link in it leads out, so what a data source writes stays inside.
type folder struct {
	top string
	// dir is the user's folder in which Terraform ran, and dataDir the one that `init` has filled.
	dir, dataDir string
	// entries are what is to be copied, and links the targets of the symbolic links, by their real paths.
	entries map[string]fs.FileInfo
	links   map[string]string
	size    int64
	// leftOut are the tools' folders that were passed over.
	leftOut []string
}

// from returns the path of a name that is absolute, or relative to a folder.
func from(dir, name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(dir, name)
}

// at returns a name's place in the copy.
func (f *folder) at(name string) string {
	name = from(f.dir, name)
	volume := filepath.VolumeName(name)
	return filepath.Join(f.top, strings.TrimSuffix(volume, ":"), name[len(volume):])
}

// resolve returns the real path of an absolute one, and notes the links on the way.
func (f *folder) resolve(name string) string {
	if name == filepath.Dir(name) {
		return name
	}
	name = filepath.Join(f.resolve(filepath.Dir(name)), filepath.Base(name))
	if target, err := filepath.EvalSymlinks(name); err == nil && target != name {
		f.links[name] = target
		return target
	}
	return name
}

// list adds a file or a folder to the entries, with what its links lead to.
func (f *folder) list(ctx context.Context, root string) error {
	return filepath.WalkDir(f.resolve(from(f.dir, root)), func(name string, entry fs.DirEntry, err error) error {
		var info fs.FileInfo
		if err == nil {
			info, err = entry.Info()
		}
		// What cannot be read is of no use to a data source either.
		if err != nil {
			return nil
		}
		// The folders of the tools are large, and Git's may hold a token. Terragrunt plans inside its own.
		isTools := slices.Contains([]string{".git", ".terraform", ".terragrunt-cache"}, entry.Name()) || name == f.dataDir
		isOnTheWay := strings.HasPrefix(f.dir+string(filepath.Separator), name+string(filepath.Separator))
		if isTools && !isOnTheWay {
			f.leftOut = append(f.leftOut, name)
		}
		if isTools && !isOnTheWay || name == filepath.Dir(f.top) || f.entries[name] != nil {
			if entry.IsDir() {
				return fs.SkipDir
			}
			return nil
		}
		if f.entries[name], f.size = info, f.size+info.Size(); f.size > maxCopiedBytes || len(f.entries) > maxCopiedFiles {
			return errTooLarge
		}
		if info.Mode()&fs.ModeSymlink != 0 {
			return f.list(ctx, name)
		}
		return ctx.Err()
	})
}

// fill copies the entries. Files keep their modes and times, which an archive or a program may use.
func (f *folder) fill(ctx context.Context) error {
	for name, info := range f.entries {
		place := f.at(name)
		err := cmp.Or(ctx.Err(), os.MkdirAll(filepath.Dir(place), 0o755))
		switch {
		case err != nil:
		case info.IsDir():
			err = os.MkdirAll(place, 0o755)
		case info.Mode().IsRegular():
			err = copyFile(name, place, info)
		}
		if err != nil {
			return err
		}
	}
	for name, target := range f.links {
		if err := cmp.Or(os.MkdirAll(filepath.Dir(f.at(name)), 0o755), os.Symlink(f.at(target), f.at(name))); err != nil {
			return err
		}
	}
	return nil
}

func copyFile(name, place string, info fs.FileInfo) error {
	original, err := os.Open(name)
	if err != nil {
		return nil
	}
	defer original.Close()
	to, err := os.Create(place)
	if err != nil {
		return err
	}
	_, err = io.Copy(to, original)
	return errors.Join(err, to.Close(), os.Chmod(place, info.Mode().Perm()), os.Chtimes(place, info.ModTime(), info.ModTime()))
}

// write puts a file in the place of any that is there, since that may be read-only or a link that others share.
func write(place string, content []byte) error {
	_ = os.Remove(place)
	return cmp.Or(os.MkdirAll(filepath.Dir(place), 0o755), os.WriteFile(place, content, 0o644))
}

// removeAll also removes what a program has made read-only, as Go's module cache is.
func removeAll(dir string) error {
	_ = filepath.WalkDir(dir, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(name, 0o700)
		}
		return nil
	})
	return os.RemoveAll(dir)
}
