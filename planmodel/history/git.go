package history

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"tfexplain/planmodel"
)

// The ways in which reading can fail.
var (
	ErrNoGit = errors.New("git is not installed")
	// ErrNotOwned is Git's own refusal, which is a guard and is left in place.
	ErrNotOwned = errors.New("git refuses a repository that another user owns, unless its safe.directory setting names it")
	// ErrMissing is for an object that a shallow or partial clone lacks, or a name that stands for none.
	ErrMissing  = errors.New("the clone does not hold it")
	errTooLarge = fmt.Errorf("it is larger than the limit of %d MiB", planmodel.MaxSourceFileBytes>>20)
)

// maxWalkTime bounds a command that walks the commits.
const maxWalkTime = 10 * time.Second

// git prepares a plumbing command. Those run no hook, filter or textconv, and the rest is turned off here.
func git(ctx context.Context, dir string, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, "git", append([]string{"--no-replace-objects", "--no-optional-locks", "-c", "core.fsmonitor=false"}, args...)...)
	// A hook's GIT_DIR would lead to another repository, and GIT_TRACE would write a file.
	inherited := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return strings.HasPrefix(variable, "GIT_") && !strings.HasPrefix(variable, "GIT_CONFIG")
	})
	command.Dir, command.Env = dir, append(inherited,
		// A partial clone fetches what it lacks. Versions that ignore the first setting obey the second.
		"GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=",
		"GIT_CEILING_DIRECTORIES="+filepath.Dir(dir), "GIT_FLUSH=1", "LC_ALL=C")
	return command
}

// output returns what a command prints, or "" if it fails.
func (r *Repository) output(args ...string) string {
	ctx, cancel := context.WithTimeout(context.Background(), maxWalkTime)
	defer cancel()
	printed, err := git(ctx, r.dir, args...).Output()
	if err != nil {
		return ""
	}
	return string(printed)
}

// object is a commit, tree or blob.
type object struct {
	id      string
	content []byte
}

// objectReader asks one `git cat-file --batch` process for objects.
type objectReader struct {
	dir     string
	process *exec.Cmd
	asks    io.WriteCloser
	answers *bufio.Reader
	stderr  bytes.Buffer
	starts  int
}

// maxStarts bounds the processes. Some versions of Git exit when a partial clone lacks an object.
const maxStarts = 8

func (r *objectReader) start() error {
	r.starts++
	if r.starts > maxStarts {
		return ErrMissing
	}
	process := git(context.Background(), r.dir, "cat-file", "--batch")
	r.stderr.Reset()
	process.Stderr = &r.stderr
	asks, askErr := process.StdinPipe()
	answers, answerErr := process.StdoutPipe()
	if err := errors.Join(askErr, answerErr, process.Start()); errors.Is(err, exec.ErrNotFound) {
		return ErrNoGit
	} else if err != nil {
		return err
	}
	r.process, r.asks, r.answers = process, asks, bufio.NewReader(answers)
	return nil
}

func (r *objectReader) stop() {
	if r.process != nil {
		// It has nothing to finish, and its exit status says nothing new.
		_ = r.process.Process.Kill()
		_ = r.process.Wait()
		r.process = nil
	}
}

// read takes any name that Git understands. Names go in as data, so none can pass for an option.
func (r *objectReader) read(name string) (object, error) {
	if strings.ContainsAny(name, "\n\r\x00") {
		return object{}, ErrMissing
	}
	if r.process == nil {
		if err := r.start(); err != nil {
			return object{}, err
		}
	}
	// If the process has ended, the read below tells.
	_, _ = io.WriteString(r.asks, name+"\n")
	header, err := r.answers.ReadString('\n')
	if err != nil {
		r.stop()
		return object{}, ErrMissing
	}
	fields := strings.Fields(header)
	size, err := strconv.Atoi(fields[len(fields)-1])
	switch {
	case err != nil:
		return object{}, ErrMissing
	case size > planmodel.MaxSourceFileBytes:
		r.stop()
		return object{id: fields[0]}, errTooLarge
	}
	content := make([]byte, size+len("\n"))
	if _, err := io.ReadFull(r.answers, content); err != nil {
		r.stop()
		return object{}, ErrMissing
	}
	return object{id: fields[0], content: content[:size]}, nil
}
