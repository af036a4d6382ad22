// Package edits names the changed lines that cause a change in the plan.
//
// The deployed revision is one that evaluates to the deployed value. The difference between it and the planned
// source is cut into hunks, and a variant is the planned source with some of those undone. The edits are the
// fewest hunks that must be undone for a variant to give the deployed value.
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

// Limits on the search. Past one, what is left to blame is marked as inferred. docs/edits.md lists them.
const (
	maxBytesParsed = 6 << 20
	maxVariants    = 2000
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

// Answer is what is known of the edits behind one value.
type Answer struct {
	Status Status
	// Edits are all inferred unless the status is Edited. The caller must not change them.
	Edits []report.Edit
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
	ofDeferredReads []report.Edit
	// hint says what would sharpen the answer.
	hint *report.Statement
}

func (a Answer) and(other Answer) Answer {
	a.Status, a.hint = max(a.Status, other.Status), cmp.Or(a.hint, other.hint)
	a.Revision = cmp.Or(a.Revision, other.Revision)
	a.IsAdopted, a.Folders = a.IsAdopted || other.IsAdopted, append(slices.Clip(a.Folders), other.Folders...)
	a.Edits, a.Untracked = append(slices.Clip(a.Edits), other.Edits...), append(slices.Clip(a.Untracked), other.Untracked...)
	a.ofDeferredReads = append(slices.Clip(a.ofDeferredReads), other.ofDeferredReads...)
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
	log   widenedLog

	answers          memo.ByInstance[memo.Named[Answer]]
	hints            map[string][]report.Statement
	reaches          memo.Map[reachKey, *reach]
	inputs           memo.Map[*eval.Origin, *inputs]
	edits            memo.Map[*hunk, report.Edit]
	revisions        map[*history.Commit]*revision
	modules          map[string]*localModule
	sources          *variableSources
	providerSettings memo.Map[moduleName, *config.Expr]
	checkout

	variantsMade, bytesParsed int
}

// New makes a Finder, which reads no revision until it is asked. If base is set, it names the one that is deployed.
func New(worlds *world.Worlds, base string) (f *Finder, err error) {
	f = &Finder{
		plan: worlds.Plan, config: worlds.Config, planned: worlds.Planned, checkout: newCheckout(),
		hints:     map[string][]report.Statement{},
		revisions: map[*history.Commit]*revision{}, modules: map[string]*localModule{},
	}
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

// Hints say what would sharpen the answers that were given about a block's instances.
func (f *Finder) Hints(block string) []report.Statement { return f.hints[block] }

// answer works an answer out once.
func (f *Finder) answer(instance *planmodel.Instance, subject string, find func() Answer) Answer {
	kept, isNew := f.answers.Of(instance).Entry(subject)
	if !isNew {
		return *kept
	}
	// A configuration that Terraform would reject can lead back to the same question.
	*kept = Answer{Status: NotKnown}
	answer := find()
	answer.Status = cmp.Or(answer.Status, NotKnown)
	if answer.Status != Edited && answer.hint != nil {
		if hints := f.hints[instance.Block()]; !slices.ContainsFunc(hints, func(hint report.Statement) bool { return hint.Kind == answer.hint.Kind }) {
			f.hints[instance.Block()] = append(hints, *answer.hint)
		}
	}
	// A guess is of no use beside what is shown.
	if answer.Status == Edited {
		answer.Edits = slices.DeleteFunc(slices.Clone(answer.Edits), func(edit report.Edit) bool { return edit.Inferred })
	}
	slices.Sort(answer.Untracked)
	answer.Untracked = slices.Compact(answer.Untracked)
	answer.Folders = slices.Compact(slices.Sorted(slices.Values(answer.Folders)))
	*kept = answer
	return answer
}
