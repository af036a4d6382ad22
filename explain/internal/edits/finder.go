// Package edits names the changed lines that cause a change in the plan.
//
// The deployed revision is a commit that evaluates to the deployed value. What differs between it and the planned
// source is cut into hunks. A variant is that commit with some hunks kept as they are planned and the others undone.
// The edits are the fewest hunks that must be undone for a variant to give the deployed value.
package edits

import (
	"cmp"
	"fmt"
	"slices"

	"tfexplain/explain/internal/eval"
	"tfexplain/explain/internal/memo"
	"tfexplain/explain/internal/world"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
	"tfexplain/planmodel/history"
)

// Status is what the history says of a value that the plan changes.
type Status uint8

// The statuses. Of those of a value's parts, the greatest holds for the whole.
const (
	// NeverChanged means that every revision since the resource was added gives the value that the planned source does.
	NeverChanged Status = iota + 1
	NotKnown
	// FromEnvironment means that nobody edited the value, and it uses a file that is not in Git, or an absolute path.
	FromEnvironment
	Edited
)

// Edit is a changed line. Upgrade is set if the line gives a module or a provider another version.
type Edit struct {
	report.Edit
	Upgrade *Upgrade
}

// Answer is what is known of the edits behind one value. The caller must not change its lists.
type Answer struct {
	Status Status
	// IsInferred is true when the history leaves open whether an edit or the environment makes the difference.
	IsInferred bool
	// Edits are all inferred unless the status is Edited.
	Edits []Edit
	// Hints say what would sharpen the answer.
	Hints []report.Statement
	// Branches are those, not merged into this checkout, that have changed the value to the deployed one.
	Branches []string
	// Untracked are the files behind FromEnvironment. There are none if an absolute path is to blame.
	Untracked []string
	// Folders are those whose files a value that NeverChanged is made from.
	Folders []string
	// IsAdopted is true when the block has just been written, with this value, for an object that was already in the state.
	IsAdopted bool
	// Deployed is the value as the deployed revision configures it, before any digest. Its Data is cty.NilVal if that is not known.
	Deployed eval.Value
	// Revision is the commit that is shown to give the deployed value, if one is.
	Revision *history.Commit
	// ofDeferredReads are the inferred edits that are shown to change the arguments of a deferred read on the way.
	ofDeferredReads []Edit
}

// and joins the answers for two parts of a value.
func (a Answer) and(other Answer) Answer {
	union := func(some, more []string) []string {
		return slices.Compact(slices.Sorted(slices.Values(slices.Concat(some, more))))
	}
	a.Status, a.Revision = max(a.Status, other.Status), cmp.Or(a.Revision, other.Revision)
	a.IsInferred, a.IsAdopted = a.IsInferred || other.IsInferred, a.IsAdopted || other.IsAdopted
	a.Edits, a.ofDeferredReads = slices.Concat(a.Edits, other.Edits), slices.Concat(a.ofDeferredReads, other.ofDeferredReads)
	a.Hints, a.Branches = slices.Concat(a.Hints, other.Hints), union(a.Branches, other.Branches)
	a.Untracked, a.Folders = union(a.Untracked, other.Untracked), union(a.Folders, other.Folders)
	return a
}

// Finder answers for one plan, and remembers what it has worked out.
type Finder struct {
	plan    *planmodel.Plan
	config  *config.Config
	planned *eval.Evaluator

	// repository is nil until it is needed, and where there is none to read.
	repository *history.Repository
	// given is the revision that the user says is deployed.
	given *history.Commit
	checkout
	spent budget

	answers   memo.ByInstance[memo.Named[Answer]]
	reaches   memo.Map[reachKey, *reach]
	variables memo.Value[*variableSources]
	revisions memo.Map[*history.Commit, *revision]
	branches  memo.Value[[]history.Branch]
	// providerUpgrades are by the provider's name.
	providerUpgrades memo.Map[string, []Edit]
}

// budget counts the work of one plan's searches. Past a limit, what is left to blame is inferred.
type budget struct{ variants, bytesParsed, bytesLoaded int }

func (b budget) isSpent() bool {
	return b.variants > 2000 || b.bytesParsed > 4<<20 || b.bytesLoaded > 12<<20
}

// New makes a Finder, which reads no revision until it is asked. If base is set, it names the one that is deployed.
func New(worlds *world.Worlds, base string) (f *Finder, err error) {
	f = &Finder{plan: worlds.Plan, config: worlds.Config, planned: worlds.Planned, checkout: newCheckout()}
	if base == "" {
		return f, nil
	}
	repository, err := f.config.History()
	if err != nil {
		return nil, fmt.Errorf("--base cannot be used: %w", err)
	}
	if f.given, err = repository.Resolve(base); err != nil {
		return nil, fmt.Errorf("--base %q names no commit in this clone; fetch it first", base)
	}
	return f, nil
}

// HasHistory is true when there is a repository that can be read.
func (f *Finder) HasHistory() bool {
	f.repository, _ = f.config.History()
	return f.repository != nil
}

// once works an answer out the first time that it is asked for.
func (f *Finder) once(instance *planmodel.Instance, subject string, find func() Answer) Answer {
	kept, isNew := f.answers.Of(instance).Entry(subject)
	if !isNew {
		return *kept
	}
	// A configuration that Terraform would reject can lead back to the same question.
	*kept = Answer{Status: NotKnown}
	answer := find()
	answer.Status = cmp.Or(answer.Status, NotKnown)
	// A guess is of no use beside what is shown.
	if shown := only(answer.Edits, func(edit Edit) bool { return !edit.Inferred }); len(shown) > 0 {
		answer.Edits, answer.IsInferred = shown, false
		answer.Hints = only(answer.Hints, func(hint report.Statement) bool { return hint.Kind == report.TooManyEdits })
	}
	*kept = answer
	return answer
}

// only returns the items that pass a test, in a new slice.
func only[T any](items []T, passes func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !passes(item) })
}

func asInferred(edits []Edit) []Edit {
	inferred := slices.Clone(edits)
	for n := range inferred {
		inferred[n].Inferred = true
	}
	return inferred
}
