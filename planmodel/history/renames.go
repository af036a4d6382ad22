package history

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// changes is how the files that are committed or staged now differ from those of an earlier commit.
type changes struct {
	// edited holds the files that are new, gone or changed in place.
	edited []string
	// former maps the path of each renamed file to the one that it had, and later does the reverse.
	former, later map[string]string
}

// maxComparisons bounds the Git processes that look for renames. A commit past it is taken to have the names of the last.
const maxComparisons = 20

func (c *Commit) changesSince() *changes {
	r := c.repository
	if c.changes != nil {
		return c.changes
	}
	if len(r.compared) == maxComparisons {
		return r.compared[maxComparisons-1]
	}
	c.changes = &changes{former: map[string]string{}, later: map[string]string{}}
	r.compared = append(r.compared, c.changes)
	// A short file is far from its old self after one edit, so a little likeness will do.
	fields := strings.Split(r.output("diff-index", "--cached", "--name-status", "-z", "-M30%", "-l300", c.ID, "--"), "\x00")
	for ; len(fields) > 2; fields = fields[2:] {
		if status := fields[0]; strings.HasPrefix(status, "R") {
			c.changes.former[fields[2]], c.changes.later[fields[1]] = fields[1], fields[2]
			fields = fields[1:]
		} else {
			c.changes.edited = append(c.changes.edited, fields[1])
		}
	}
	return c.changes
}

// EditedSince lists the files that have been added, changed or deleted since the commit. An edit counts once it is staged.
func (c *Commit) EditedSince() []string { return c.changesSince().edited }

// FormerPath returns the path under which the commit has a file or folder of the checkout. Without a rename it is the same.
func (c *Commit) FormerPath(name string) string {
	isInCommit := func(name string) bool {
		_, err := c.Find(name)
		return !errors.Is(err, fs.ErrNotExist)
	}
	if isInCommit(name) || isInCommit(path.Dir(name)) && !c.repository.IsTracked(name) && !c.repository.isFolder(name) {
		return name
	}
	return follow(c.changesSince().former, name, isInCommit)
}

// LaterPath returns the path that a file or folder of the commit has in the checkout.
func (c *Commit) LaterPath(name string) string {
	if _, err := c.Find(name); err != nil {
		return name
	}
	return follow(c.changesSince().later, name, c.repository.isFolder)
}

func (r *Repository) isFolder(name string) bool {
	info, err := os.Lstat(filepath.Join(r.dir, filepath.FromSlash(name)))
	return err == nil && info.IsDir()
}

// follow takes a path through renames of files. What is not itself among them goes with the nearest folder that has moved.
func follow(renames map[string]string, name string, hasStayed func(folder string) bool) string {
	if renamed, ok := renames[name]; ok {
		return renamed
	}
	for folder := name; folder != "." && !hasStayed(folder); folder = path.Dir(folder) {
		if moved, ok := movedFolder(renames, folder); ok {
			return path.Join(moved, name[len(folder):])
		}
	}
	return name
}

// movedFolder returns where most of a folder's files have gone. Git pairs equal files of two
// environments by chance, so between two folders with as many, the one with the same name wins.
func movedFolder(renames map[string]string, folder string) (string, bool) {
	votes := map[string]int{}
	for from, to := range renames {
		inner, isInside := strings.CutPrefix(from, folder+"/")
		if moved, keepsName := strings.CutSuffix("/"+to, "/"+inner); isInside && keepsName {
			votes[path.Join(".", moved)] += 2
		}
	}
	if len(votes) == 0 {
		return "", false
	}
	for moved := range votes {
		if path.Base(moved) == path.Base(folder) {
			votes[moved]++
		}
	}
	return slices.MaxFunc(slices.Sorted(maps.Keys(votes)), func(a, b string) int { return votes[a] - votes[b] }), true
}
