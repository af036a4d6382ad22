package history

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"iter"
	"os/exec"
	"slices"
	"strconv"
	"strings"
)

// MaxCommits bounds a Log. Commits that touch none of its paths do not count.
const MaxCommits = 200

// Why a Log may end before the first commit.
var (
	ErrShallow = errors.New("the clone is shallow")
	ErrTooLong = errors.New("the history is too long to search")
)

// Selection says which commits matter.
type Selection struct {
	// Folders count for the files directly in them that match one of the Patterns, and Trees for all that lies below them.
	Folders, Patterns, Trees []string
}

// Log is the commits that touch a Selection, newest first, under the names that its folders had at the time.
// Git looks for them while they are read.
type Log struct {
	repository *Repository
	// selection gains the former names of the folders that were asked for.
	asked, selection Selection
	process          *exec.Cmd
	cancel           context.CancelFunc
	lines            *bufio.Scanner
	commits          []*Commit
	err              error
}

// Log returns a search from the commit that is checked out. Each is a Git process, so those
// for equal selections are shared, and past a few, one of the whole repository serves all the rest.
func (r *Repository) Log(selection Selection) *Log {
	const maxLogs = 8
	selection.Folders = slices.Compact(slices.Sorted(slices.Values(selection.Folders)))
	if r.logs[fmt.Sprint(selection)] == nil && len(r.logs) >= maxLogs {
		selection = Selection{Trees: []string{"."}}
	}
	key := fmt.Sprint(selection)
	if r.logs[key] == nil {
		log := &Log{repository: r, asked: selection, selection: selection}
		if r.logs[key] = log; r.Head.FirstParent() == nil {
			// Most CI jobs clone one commit, which needs no search.
			log.add(r.Head)
		} else {
			log.addNamesIn(r.Head)
			log.start()
		}
	}
	return r.logs[key]
}

// addNamesIn selects the folders under the names that a commit has them by. It is false if none of those is new.
func (l *Log) addNamesIn(commit *Commit) (hasGrown bool) {
	add := func(selected *[]string, asked []string) {
		for _, folder := range asked {
			if former := commit.FormerPath(folder); !slices.Contains(*selected, former) {
				*selected, hasGrown = append(slices.Clip(*selected), former), true
			}
		}
	}
	add(&l.selection.Folders, l.asked.Folders)
	add(&l.selection.Trees, l.asked.Trees)
	return hasGrown
}

var globEscaper = strings.NewReplacer(`\`, `\\`, `*`, `\*`, `?`, `\?`, `[`, `\[`)

func (l *Log) start() {
	request := []string{l.repository.Head.ID, "--"}
	// No path leads Git into a submodule, so each of its moves counts.
	for _, path := range slices.Concat(l.selection.Trees, l.repository.submodules) {
		request = append(request, ":(literal)"+path)
	}
	for _, folder := range l.selection.Folders {
		for _, pattern := range l.selection.Patterns {
			request = append(request, ":(glob)"+globEscaper.Replace(folder)+"/"+pattern)
		}
	}
	request = slices.DeleteFunc(request, func(line string) bool { return strings.ContainsAny(line, "\r\n") })
	ctx, cancel := context.WithTimeout(context.Background(), maxWalkTime)
	l.cancel, l.process = cancel, git(ctx, l.repository.dir, "rev-list", "--stdin", "--max-count="+strconv.Itoa(MaxCommits))
	l.process.Stdin = strings.NewReader(strings.Join(request, "\n") + "\n")
	output, err := l.process.StdoutPipe()
	if l.err = errors.Join(err, l.process.Start()); l.err == nil {
		l.lines = bufio.NewScanner(output)
	}
}

func (l *Log) stop() {
	if l.cancel != nil {
		l.cancel()
	}
	if l.lines != nil {
		// It was stopped on purpose.
		_ = l.process.Wait()
		l.lines = nil
	}
}

// readNext adds a commit, and returns false if there are no more.
func (l *Log) readNext() bool {
	for l.lines != nil && l.lines.Scan() {
		commit, err := l.repository.Resolve(l.lines.Text())
		if err != nil {
			l.err = err
		} else if !slices.Contains(l.commits, commit) {
			l.add(commit)
			return true
		}
	}
	if l.lines != nil && l.process.Wait() != nil {
		l.err = ErrMissing
		if !l.process.ProcessState.Exited() {
			l.err = ErrTooLong
		}
	}
	l.lines = nil
	return false
}

// add starts the search again if a commit has renamed a folder.
func (l *Log) add(commit *Commit) {
	l.commits = append(l.commits, commit)
	switch parents, err := commit.Parents(); {
	case err != nil:
		l.err = ErrShallow
	case len(l.commits) >= MaxCommits:
		l.err = ErrTooLong
		l.stop()
	case len(parents) > 0 && l.addNamesIn(parents[0]):
		l.stop()
		l.start()
	}
}

// Commits may be called any number of times.
func (l *Log) Commits() iter.Seq[*Commit] {
	return func(yield func(*Commit) bool) {
		for n := 0; (n < len(l.commits) || l.readNext()) && yield(l.commits[n]); n++ {
		}
	}
}

// Err says why the commits ended early, once all have been read: ErrShallow, ErrTooLong, or in a partial clone ErrMissing.
func (l *Log) Err() error { return l.err }

// Introducer returns the commit that brought something in: it has it, and none of its parents do.
// It is nil if the log does not reach that far.
func (l *Log) Introducer(has func(*Commit) bool) *Commit {
	for commit := range l.Commits() {
		if commit.Introduces(has) {
			return commit
		}
	}
	return nil
}

// Introduces is true when the commit has something that none of its parents do. A first commit only imports what it has.
func (c *Commit) Introduces(has func(*Commit) bool) bool {
	parents, _ := c.Parents()
	return len(parents) > 0 && has(c) && !slices.ContainsFunc(parents, has)
}
