package history

import (
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// The variables in which CI services describe a run: GitHub and Gitea, GitLab, Azure Pipelines, Bitbucket, Atlantis and others.
var (
	runCommitVariables = []string{
		"GITHUB_SHA", "CI_COMMIT_SHA", "BUILD_SOURCEVERSION", "BITBUCKET_COMMIT", "HEAD_COMMIT", "CIRCLE_SHA1", "BUILDKITE_COMMIT", "GIT_COMMIT",
	}
	runRefVariables     = []string{"GITHUB_REF", "BUILD_SOURCEBRANCH"}
	baseCommitVariables = []string{"CI_MERGE_REQUEST_TARGET_BRANCH_SHA", "CI_MERGE_REQUEST_DIFF_BASE_SHA", "BITBUCKET_PR_DESTINATION_COMMIT"}
	baseBranchVariables = []string{
		"GITHUB_BASE_REF", "CI_MERGE_REQUEST_TARGET_BRANCH_NAME", "SYSTEM_PULLREQUEST_TARGETBRANCH", "BITBUCKET_PR_DESTINATION_BRANCH",
		"BASE_BRANCH_NAME", "BUILDKITE_PULL_REQUEST_BASE_BRANCH", "CHANGE_TARGET",
	}
)

var defaultBranches = []string{"refs/remotes/origin/HEAD", "refs/remotes/origin/main", "refs/remotes/origin/master", "refs/heads/main", "refs/heads/master"}

func settings(getenv func(string) string, variables []string) (values []string) {
	for _, variable := range variables {
		if value := getenv(variable); value != "" {
			values = append(values, value)
		}
	}
	return values
}

// InCI is true when the variables name the commit that a CI job runs for.
func InCI(getenv func(string) string) bool { return len(settings(getenv, runCommitVariables)) > 0 }

// IsRunCommit is true in a CI job that has checked out the commit that it runs for. Bitbucket merges the target
// into that commit in each job, which gives the same files as long as the variables name both sides.
func (r *Repository) IsRunCommit() bool {
	parents := r.Head.parents
	return r.isNamed(r.Head.ID, runCommitVariables) ||
		len(parents) == 2 && r.isNamed(parents[0], runCommitVariables) && r.isNamed(parents[1], baseCommitVariables)
}

func (r *Repository) isNamed(id string, variables []string) bool {
	const shortest = 12 // what Bitbucket gives in a pull request
	return slices.ContainsFunc(settings(r.getenv, variables), func(name string) bool { return len(name) >= shortest && strings.HasPrefix(id, name) })
}

// MergedRequest returns the ID of the request's own commit if its trial merge is checked out, and else "".
func (r *Repository) MergedRequest() string {
	if !r.isTrialMerge() {
		return ""
	}
	return r.Head.parents[1]
}

// LinesOf maps the number of each line in a version of a file to its number in this commit, if it is there.
func (c *Commit) LinesOf(path string, version []byte) map[int]int {
	committed, err := c.ReadFile(path)
	if err != nil {
		return nil
	}
	split := func(text []byte) []string { return strings.Split(strings.ReplaceAll(string(text), "\r\n", "\n"), "\n") }
	lines, numbers, from, to := split(version), map[int]int{}, 0, 0
	for _, gap := range append(lcs.DiffLines(lines, split(committed)), lcs.Diff{Start: len(lines)}) {
		for ; from < gap.Start; from, to = from+1, to+1 {
			numbers[from+1] = to + 1
		}
		from, to = gap.End, gap.ReplEnd
	}
	return numbers
}

// Base returns the commit at which this request, or else this branch, leaves its target.
// It is nil on the default branch, and where the clone lacks it.
func (r *Repository) Base() *Commit { return r.base() }

func (r *Repository) findBase() *Commit {
	if r.isTrialMerge() {
		base, _ := r.Resolve(r.Head.parents[0])
		return base
	}
	for _, name := range r.targets() {
		if target, err := r.Resolve(name); err == nil {
			return r.forkFrom(target)
		}
	}
	return nil
}

// isTrialMerge is true when the service has merged the request into its target for this run.
func (r *Repository) isTrialMerge() bool {
	isMergeRef := func(ref string) bool { return strings.HasPrefix(ref, "refs/pull/") && strings.HasSuffix(ref, "/merge") }
	return len(r.Head.parents) == 2 && r.IsRunCommit() && slices.ContainsFunc(settings(r.getenv, runRefVariables), isMergeRef)
}

// targets lists the names under which the clone may know what the request is to be merged into.
func (r *Repository) targets() []string {
	names := settings(r.getenv, baseCommitVariables)
	for _, branch := range settings(r.getenv, baseBranchVariables) {
		branch = strings.TrimPrefix(branch, "refs/heads/")
		names = append(names, "refs/remotes/origin/"+branch, "refs/heads/"+branch)
	}
	if len(names) == 0 {
		return defaultBranches
	}
	return names
}

func (r *Repository) forkFrom(target *Commit) *Commit {
	switch {
	case target == r.Head:
		return nil
	case slices.Contains(r.Head.parents, target.ID):
		return target
	}
	if base := r.mergeBase(target); base != r.Head {
		return base
	}
	return nil
}

// ChangedInRequest says whether a file, which has this content now, is new or differs from the request's base.
// Outside a request, only what is not committed counts. It returns ErrMissing if the clone lacks the base.
func (r *Repository) ChangedInRequest(path string, content []byte) (bool, error) {
	base := r.Base()
	if base == nil && len(settings(r.getenv, slices.Concat(baseCommitVariables, baseBranchVariables))) > 0 {
		return false, ErrMissing
	}
	if base == nil {
		base = r.Head
	}
	if _, err := base.ReadFile(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return false, err
	}
	return !base.Holds(path, content), nil
}
