// Package history reads a Git repository, which is not trusted. It runs only Git's plumbing commands, so that
// no hook, filter or fetch runs and nothing is written. Paths start at the repository's top, and have forward slashes.
package history

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"sync"
)

// Repository is one checkout. It is not safe for concurrent use.
type Repository struct {
	// Head is the commit that is checked out.
	Head *Commit

	dir     string
	getenv  func(string) string
	objects *objectReader
	commits map[string]*Commit
	trees   map[string]map[string]Entry
	blobs   map[string][]byte
	// submodules are the paths of those that have been looked into.
	submodules []string
	// others holds their checkouts, and any more that were opened, by folder. One that cannot be read is nil.
	others   map[string]*Repository
	logs     map[string]*Log
	compared []*changes
	base     func() *Commit
}

// Open starts to read the checkout whose top folder is dir. Getenv gives the variables of a CI job.
func Open(dir string, getenv func(string) string) (*Repository, error) {
	r := &Repository{
		dir: dir, getenv: getenv, objects: &objectReader{dir: dir}, others: map[string]*Repository{}, logs: map[string]*Log{},
		commits: map[string]*Commit{}, trees: map[string]map[string]Entry{}, blobs: map[string][]byte{},
	}
	head, err := r.Resolve("HEAD")
	if err != nil {
		r.Close()
		return nil, whyRefused(err, r.objects.stderr.String())
	}
	r.Head, r.base = head, sync.OnceValue(r.findBase)
	return r, nil
}

// whyRefused turns what Git has printed into the reason why a repository cannot be opened.
func whyRefused(err error, printed string) error {
	const maxLength = 300
	switch said := strings.Join(strings.Fields(strings.ReplaceAll(printed, "fatal:", "")), " "); {
	case !errors.Is(err, ErrMissing):
		return err
	case strings.Contains(said, "dubious ownership"), strings.Contains(said, "unsafe repository"):
		return ErrNotOwned
	case said == "":
		return errors.New("it has no commit")
	default:
		return fmt.Errorf("git says: %.*s", maxLength, said)
	}
}

// OpenOther opens another checkout, which is closed with this one. It is nil for a folder that is none, and for one that
// a link leads to, which could be any repository on the machine.
func (r *Repository) OpenOther(dir string) *Repository {
	if _, isKnown := r.others[dir]; !isKnown {
		r.others[dir] = nil
		if resolved, err := filepath.EvalSymlinks(dir); err == nil && resolved == dir {
			r.others[dir], _ = Open(dir, r.getenv)
		}
	}
	return r.others[dir]
}

// Close ends the Git processes.
func (r *Repository) Close() {
	r.objects.stop()
	for _, log := range r.logs {
		log.stop()
	}
	clear(r.logs)
	for _, other := range r.others {
		if other != nil {
			other.Close()
		}
	}
}

// Commit is one revision of the repository.
type Commit struct {
	ID string

	repository *Repository
	tree       string
	parents    []string
	// changes is nil until it is needed.
	changes *changes
}

// Resolve returns the commit that a branch, tag, ID or expression such as HEAD~2 names.
func (r *Repository) Resolve(name string) (*Commit, error) {
	if commit := r.commits[name]; commit != nil {
		return commit, nil
	}
	found, err := r.objects.read(name + "^{commit}")
	if err != nil {
		return nil, err
	}
	if r.commits[found.id] == nil {
		commit := &Commit{ID: found.id, repository: r}
		headers, _, _ := bytes.Cut(found.content, []byte("\n\n"))
		for line := range strings.Lines(string(headers)) {
			switch key, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " "); key {
			case "tree":
				commit.tree = value
			case "parent":
				commit.parents = append(commit.parents, value)
			}
		}
		if commit.tree == "" {
			return nil, fmt.Errorf("%w as a commit", ErrMissing)
		}
		r.commits[found.id] = commit
	}
	return r.commits[found.id], nil
}

// Parents returns ErrMissing where a shallow clone ends.
func (c *Commit) Parents() ([]*Commit, error) {
	parents := make([]*Commit, len(c.parents))
	for n, id := range c.parents {
		parent, err := c.repository.Resolve(id)
		if err != nil {
			return nil, err
		}
		parents[n] = parent
	}
	return parents, nil
}

// FirstParent is nil for the first commit, and where a shallow clone ends.
func (c *Commit) FirstParent() *Commit {
	if parents, _ := c.Parents(); len(parents) > 0 {
		return parents[0]
	}
	return nil
}

// IsTracked is true for a file that is committed or staged.
func (r *Repository) IsTracked(path string) bool {
	if _, err := r.Head.Find(path); err == nil {
		return true
	}
	staged, _ := r.objects.read(":0:" + path)
	return staged.id != ""
}

// Holds is true when a commit has a file with this content, but for the line endings that a checkout converts.
func (c *Commit) Holds(path string, content []byte) bool {
	committed, err := c.ReadFile(path)
	return err == nil && (bytes.Equal(committed, content) || bytes.Equal(bytes.ReplaceAll(committed, []byte("\n"), []byte("\r\n")), content))
}
