package history_test

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tfexplain/planmodel/history"
)

// checkout is a repository that a test builds.
type checkout struct {
	t   *testing.T
	dir string
}

func emptyFolder(t *testing.T) checkout {
	t.Helper()
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return checkout{t, dir}
}

func newCheckout(t *testing.T, initFlags ...string) checkout {
	t.Helper()
	c := emptyFolder(t)
	c.git(append([]string{"init", "-b", "main"}, initFlags...)...)
	return c
}

func (c checkout) git(args ...string) string {
	c.t.Helper()
	settings := []string{"-C", c.dir, "-c", "user.name=Test", "-c", "user.email=test@example.invalid", "-c", "protocol.file.allow=always"}
	output, err := exec.Command("git", append(settings, args...)...).CombinedOutput()
	if err != nil {
		c.t.Fatalf("git %s: %v: %s", args, err, output)
	}
	return strings.TrimSpace(string(output))
}

func (c checkout) write(name, content string) {
	c.t.Helper()
	name = filepath.Join(c.dir, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, []byte(content), 0o755)); err != nil {
		c.t.Fatal(err)
	}
}

func (c checkout) commit(name, content string) string {
	c.t.Helper()
	c.write(name, content)
	c.git("add", ".")
	c.git("commit", "-m", "Change "+name)
	return c.git("rev-parse", "HEAD")
}

func (c checkout) clone(flags ...string) checkout {
	c.t.Helper()
	clone := emptyFolder(c.t)
	clone.git(slices.Concat([]string{"clone"}, flags, []string{"file://" + filepath.ToSlash(c.dir), "."})...)
	return clone
}

func (c checkout) open(variables map[string]string) *history.Repository {
	c.t.Helper()
	repository, err := history.Open(c.dir, func(name string) string { return variables[name] })
	if err != nil {
		c.t.Fatal(err)
	}
	c.t.Cleanup(repository.Close)
	return repository
}

// snapshot describes every file, those in .git too.
func (c checkout) snapshot() map[string]string {
	files := map[string]string{}
	err := filepath.WalkDir(c.dir, func(name string, entry fs.DirEntry, err error) error {
		if info, _ := entry.Info(); err == nil && !entry.IsDir() {
			files[name] = info.ModTime().String()
		}
		return err
	})
	if err != nil {
		c.t.Fatal(err)
	}
	return files
}

func logOf(repository *history.Repository, selection history.Selection) (ids []string, err error) {
	log := repository.Log(selection)
	for commit := range log.Commits() {
		ids = append(ids, commit.ID)
	}
	return ids, log.Err()
}

func wantFile(t *testing.T, repository *history.Repository, revision, name, want string) {
	t.Helper()
	commit, err := repository.Resolve(revision)
	if err != nil {
		t.Fatal(err)
	}
	if content, err := commit.ReadFile(name); string(content) != want {
		t.Errorf("%s at %s is %q (%v), want %q", name, revision, content, err, want)
	}
}

var everything = history.Selection{Trees: []string{"."}}

func TestLogHoldsOnlyCommitsThatMatter(t *testing.T) {
	for _, format := range []string{"sha1", "sha256"} {
		c := newCheckout(t, "--object-format="+format)
		first := c.commit("main.tf", "1")
		c.commit("README.md", "")
		c.commit("other/main.tf", "")
		odd := c.commit("[eu] *prod/main.tf", "")
		script := c.commit("files/boot.sh", "")
		repository := c.open(nil)
		got, err := logOf(repository, history.Selection{Trees: []string{"files"}, Folders: []string{".", "[eu] *prod"}, Patterns: []string{"*.tf"}})
		if want := []string{script, odd, first}; !slices.Equal(got, want) || err != nil {
			t.Errorf("%s: the log is %v (%v), want %v", format, got, err, want)
		}
		wantFile(t, repository, first, "main.tf", "1")
	}
}

func TestReadingRunsNothingAndWritesNothing(t *testing.T) {
	c := newCheckout(t)
	c.commit(".gitattributes", "* filter=mark diff=mark\n")
	c.commit("main.tf", "1")
	c.git("checkout", "-b", "request")
	c.commit("main.tf", "2")
	c.commit("main.tf", "3")
	mark := filepath.Join(c.dir, ".git", "mark")
	c.write(".git/mark", "#!/bin/sh\ntouch '"+c.dir+"/ran'\n")
	for _, setting := range []string{"core.fsmonitor", "filter.mark.clean", "filter.mark.smudge", "diff.mark.textconv", "core.pager"} {
		c.git("config", setting, mark)
	}
	t.Setenv("GIT_TRACE", filepath.Join(c.dir, "trace"))
	t.Setenv("GIT_DIR", t.TempDir())
	before := c.snapshot()

	repository := c.open(nil)
	wantFile(t, repository, repository.Base().ID, "main.tf", "1")
	if ids, _ := logOf(repository, everything); len(ids) != 4 || repository.IsTracked("stray") {
		t.Errorf("the log is %v, or a file that does not exist is tracked", ids)
	}
	for _, name := range []string{"--output=" + c.dir + "/written", "HEAD\nHEAD", "", "@{upstream}", "HEAD:main.tf", "$(touch ran)", "a b 12"} {
		if commit, err := repository.Resolve(name); err == nil {
			t.Errorf("%q is taken for the commit %s", name, commit.ID)
		}
	}
	wantFile(t, repository, "HEAD~1", "main.tf", "2")
	if edited := repository.Base().EditedSince(); !slices.Equal(edited, []string{"main.tf"}) || len(repository.UnmergedBranches()) > 0 {
		t.Errorf("the edited files are %v, or a merged branch is listed", edited)
	}
	if after := c.snapshot(); !maps.Equal(before, after) {
		t.Errorf("the files were %v, and are %v", before, after)
	}
}

func TestIncompleteClonesAreNotFilledIn(t *testing.T) {
	origin := newCheckout(t)
	origin.git("config", "uploadpack.allowFilter", "true")
	first := origin.commit("main.tf", "1")
	origin.commit("main.tf", "2")
	for flag, want := range map[string]error{"--depth=1": history.ErrShallow, "--filter=tree:0": history.ErrMissing, "--filter=blob:none": nil} {
		clone := origin.clone(flag)
		before, repository := clone.snapshot(), clone.open(nil)
		commit, err := repository.Resolve(first)
		if err == nil {
			_, err = commit.ReadFile("main.tf")
		}
		if !errors.Is(err, history.ErrMissing) {
			t.Errorf("%s: reading the first commit gives %v", flag, err)
		}
		wantFile(t, repository, "HEAD", "main.tf", "2")
		if commit != nil {
			commit.EditedSince()
		}
		if _, err := logOf(repository, history.Selection{Folders: []string{"."}, Patterns: []string{"*"}}); !errors.Is(err, want) || !maps.Equal(before, clone.snapshot()) {
			t.Errorf("%s: the log ends with %v, or something was fetched", flag, err)
		}
	}
}

func TestWorktreesAndSubmodules(t *testing.T) {
	shared := newCheckout(t)
	shared.commit("net/main.tf", "1")
	c := newCheckout(t)
	c.git("submodule", "add", shared.dir, "modules")
	first := c.commit("main.tf", "root")
	checkout{t, filepath.Join(c.dir, "modules")}.commit("net/main.tf", "2")
	c.git("commit", "-am", "Move the submodule")
	repository := c.open(nil)
	wantFile(t, repository, first, "modules/net/main.tf", "1")
	wantFile(t, repository, "HEAD", "modules/net/main.tf", "2")
	if ids, _ := logOf(repository, history.Selection{Folders: []string{"modules/net"}, Patterns: []string{"*"}}); len(ids) != 2 {
		t.Errorf("the log is %v, want both moves of the submodule", ids)
	}

	worktree := emptyFolder(t)
	c.git("worktree", "add", worktree.dir, first)
	repository = worktree.open(nil)
	wantFile(t, repository, "HEAD", "main.tf", "root")
	if _, err := repository.Head.ReadFile("modules/net/main.tf"); !errors.Is(err, history.ErrMissing) {
		t.Errorf("a submodule that is not checked out gives %v", err)
	}
}

func TestBaseOfARequest(t *testing.T) {
	c := newCheckout(t)
	fork := c.commit("main.tf", "1")
	c.git("branch", "release")
	tip := c.commit("later.tf", "")
	if base := c.open(nil).Base(); base != nil {
		t.Errorf("the default branch has the base %s", base.ID)
	}
	c.git("checkout", "-b", "request", fork)
	earlier := c.commit("main.tf", "2")
	c.git("branch", "stacked")
	c.commit("accept.hcl", "new")
	want := func(id string, variables map[string]string) {
		t.Helper()
		if base := c.open(variables).Base(); base == nil || base.ID != id {
			t.Errorf("with %v the base is %v, want %s", variables, base, id)
		}
	}
	want(fork, nil)
	want(earlier, map[string]string{"SYSTEM_PULLREQUEST_TARGETBRANCH": "refs/heads/stacked"})
	want(earlier, map[string]string{"CI_MERGE_REQUEST_DIFF_BASE_SHA": earlier})

	c.git("checkout", "--detach", "main")
	c.git("merge", "--no-edit", "request")
	variables := map[string]string{"GITHUB_REF": "refs/pull/7/merge", "GITHUB_SHA": c.git("rev-parse", "HEAD"), "GITHUB_BASE_REF": "gone"}
	want(tip, variables)
	for name, wantChanged := range map[string]bool{"accept.hcl": true, "main.tf": true, "later.tf": false} {
		content, _ := os.ReadFile(filepath.Join(c.dir, name))
		if changed, err := c.open(variables).ChangedInRequest(name, content); changed != wantChanged || err != nil {
			t.Errorf("%s is changed: %v (%v)", name, changed, err)
		}
	}
	if _, err := c.open(map[string]string{"GITHUB_BASE_REF": "gone"}).ChangedInRequest("later.tf", nil); !errors.Is(err, history.ErrMissing) {
		t.Errorf("a base that the clone lacks gives %v", err)
	}
}

func TestRepositoriesThatCannotBeRead(t *testing.T) {
	c := newCheckout(t)
	if _, err := history.Open(c.dir, os.Getenv); err == nil || !strings.Contains(err.Error(), "no commit") {
		t.Errorf("an empty repository gives %v", err)
	}
	c.commit("inner/main.tf", "")
	c.write("inner/.git/stray", "")
	if _, err := history.Open(filepath.Join(c.dir, "inner"), os.Getenv); err == nil || !strings.Contains(err.Error(), "not a git repository") {
		t.Errorf("a stray .git gives %v", err)
	}
	unknown := newCheckout(t)
	unknown.commit("main.tf", "")
	unknown.git("config", "core.repositoryformatversion", "1")
	unknown.git("config", "extensions.madeup", "true")
	if _, err := history.Open(unknown.dir, os.Getenv); err == nil || !strings.Contains(err.Error(), "madeup") {
		t.Errorf("a repository with an unknown extension gives %v", err)
	}
	if os.Geteuid() == 0 && os.Chown(c.dir, 1, 1) == nil {
		if _, err := history.Open(c.dir, os.Getenv); !errors.Is(err, history.ErrNotOwned) {
			t.Errorf("another user's repository gives %v", err)
		}
	}
	t.Setenv("PATH", t.TempDir())
	if _, err := history.Open(c.dir, os.Getenv); !errors.Is(err, history.ErrNoGit) {
		t.Errorf("a machine without Git gives %v", err)
	}
}

func TestRenamesAreFollowed(t *testing.T) {
	c := newCheckout(t)
	var want []string
	for _, environment := range []string{"dev", "prod"} {
		c.write("envs/"+environment+"/vars", environment)
		c.write("envs/"+environment+"/main.tf", "the same in each")
	}
	c.write("boot.sh", "one\ntwo\nthree\n")
	first := c.commit("envs/prod/gone", "to be deleted")
	want = append(want, first, c.commit("envs/prod/vars", "prod\n"))
	c.git("mv", "envs", "live")
	c.git("rm", "-f", "live/prod/gone")
	want = append(want, c.commit("README.md", ""))
	c.git("mv", "boot.sh", "live/dev/start.sh")

	repository := c.open(nil)
	commit, _ := repository.Resolve(first)
	for now, then := range map[string]string{
		"live/prod": "envs/prod", "live/dev": "envs/dev", "live/prod/gone": "envs/prod/gone", "live/dev/start.sh": "boot.sh",
	} {
		if former, later := commit.FormerPath(now), commit.LaterPath(then); former != then || later != now {
			t.Errorf("%s was %s and %s became %s", now, former, then, later)
		}
	}
	if former := commit.FormerPath("README.md"); former != "README.md" {
		t.Errorf("a new file was %s", former)
	}
	slices.Reverse(want)
	if got, err := logOf(repository, history.Selection{Folders: []string{"live/prod"}, Patterns: []string{"*"}}); !slices.Equal(got, want) || err != nil {
		t.Errorf("the log is %v (%v), want %v", got, err, want)
	}
}

func TestOnlyUnmergedBranchesAreListed(t *testing.T) {
	c := newCheckout(t)
	c.commit("main.tf", "1")
	c.git("branch", "merged")
	c.git("checkout", "-b", "hot/fix")
	tip := c.commit("main.tf", "2")
	c.git("checkout", "main")
	for name, repository := range map[string]*history.Repository{"hot/fix": c.open(nil), "origin/hot/fix": c.clone().open(nil)} {
		if got := repository.UnmergedBranches(); len(got) != 1 || got[0].Name != name || got[0].Tip.ID != tip {
			t.Errorf("the branches are %v, want only %s", got, name)
		}
	}
}
