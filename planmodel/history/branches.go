package history

import (
	"slices"
	"strings"
	"sync"
)

// Branch is the tip of a branch, with its short name.
type Branch struct {
	Name string
	Tip  *Commit
	// Fork returns the commit at which the branch leaves this checkout, or nil if the clone lacks it.
	Fork func() *Commit
}

// UnmergedBranches returns the newest branches, local or fetched, that hold a commit which this checkout lacks.
func (r *Repository) UnmergedBranches() (branches []Branch) {
	const maxBranches = "30"
	listed := r.output("for-each-ref", "--no-merged="+r.Head.ID, "--sort=-committerdate", "--count="+maxBranches,
		"--format=%(objectname) %(refname:lstrip=2)", "refs/heads", "refs/remotes")
	for line := range strings.Lines(listed) {
		id, name, _ := strings.Cut(strings.TrimSpace(line), " ")
		tip, err := r.Resolve(id)
		isListed := slices.ContainsFunc(branches, func(other Branch) bool { return other.Tip == tip })
		if err == nil && !isListed && !strings.HasSuffix(name, "/HEAD") {
			branches = append(branches, Branch{name, tip, sync.OnceValue(func() *Commit { return r.mergeBase(tip) })})
		}
	}
	return branches
}

func (r *Repository) mergeBase(other *Commit) *Commit {
	base, _ := r.Resolve(strings.TrimSpace(r.output("merge-base", r.Head.ID, other.ID)))
	return base
}
