package edits

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"tfexplain/explain/internal/eval"
	"tfexplain/explain/internal/provider"
	"tfexplain/explain/internal/stored"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

// Of says what was edited for the known parts of a resource's attribute to differ from what is deployed.
func (f *Finder) Of(instance *planmodel.Instance, path planmodel.Path) Answer {
	return f.once(instance, path.String(), func() Answer {
		return f.ofParts(instance, path, changedParts(instance, path, instance.Deployed()))
	})
}

// Concealed is Of for the parts that are unknown until apply, in which the plan shows no edit.
func (f *Finder) Concealed(instance *planmodel.Instance, path planmodel.Path) Answer {
	return f.once(instance, "unknown "+path.String(), func() Answer {
		if !f.HasHistory() {
			return Answer{}
		}
		answer := f.ofParts(instance, path, planmodel.UnknownPaths(path, instance.Planned().At(path)))
		// The value may differ without any edit, so none is guessed at.
		if answer.Status != Edited {
			return Answer{Edits: answer.ofDeferredReads}
		}
		return answer
	})
}

// changedParts leaves it to the provider to say what differs: where it plans a change, there is one.
func changedParts(instance *planmodel.Instance, path planmodel.Path, earlier *planmodel.Values) (parts []planmodel.Path) {
	before, after := earlier.At(path), instance.Planned().At(path)
	below := func(key planmodel.Key) {
		parts = append(parts, changedParts(instance, append(slices.Clip(path), key), earlier)...)
	}
	switch {
	case !after.IsKnown() || stored.Of(instance, path).CompareKnown(before, after) == stored.Same && planmodel.IsEmpty(after) || planmodel.Identical(before, after):
	case (planmodel.IsMapping(before) || before.IsNull()) && (planmodel.IsMapping(after) || after.IsNull()):
		for _, name := range planmodel.MemberNames(before, after) {
			below(config.Named(name))
		}
		// A member that is null may be all that is new.
		if len(parts) == 0 && stored.Of(instance, path).CompareKnown(before, after) == stored.Different {
			return []planmodel.Path{path}
		}
	case len(planmodel.Elements(before)) == 1 && len(planmodel.Elements(after)) == 1:
		below(planmodel.Key{Kind: planmodel.IndexKey})
	case after.IsWhollyKnown() || stored.Of(instance, path).CompareKnown(before, after) == stored.Different:
		return []planmodel.Path{path}
	}
	return parts
}

func (f *Finder) ofParts(instance *planmodel.Instance, path planmodel.Path, parts []planmodel.Path) (all Answer) {
	resource := f.planned.Resource(instance)
	if resource == nil || !resource.Module.HasSource {
		return Answer{}
	}
	for _, part := range parts {
		if resource.IgnoresAt(part) && !resource.Ignores(part[0].Name) {
			continue
		}
		part = whereItIsSet(instance, part)
		deployed := []cty.Value{instance.Deployed().At(part)}
		if instance.Drift != nil && instance.Drift.Before != nil {
			deployed = append(deployed, instance.Drift.Before.At(part))
		}
		answer := f.ofArgument(instance, part, deployed)
		all = all.and(answer)
		if len(part) == len(path) {
			all.Deployed = answer.Deployed
		}
	}
	return all
}

// ofArgument looks for a revision that gives a part of an argument one of the deployed values. With none of those, it can only guess.
func (f *Finder) ofArgument(instance *planmodel.Instance, part planmodel.Path, deployed []cty.Value) Answer {
	reached := f.reachOf(f.planned.Resource(instance), part[0].Name)
	if !f.HasHistory() {
		return Answer{Status: NotKnown, Edits: f.guesses(instance, part, reached), Hints: f.whyNoHistory()}
	}
	s := f.newSearch(instance, reached, func(v *variant) eval.Value { return configured(v.evaluator(), instance, part) })
	form := stored.Of(instance, part)
	s.fit = func(value cty.Value) (best fit) {
		for _, old := range deployed {
			best = max(best, fitOf(form, old, value, s.now.Data))
		}
		return best
	}
	s.isGuess, s.isOfValue = len(deployed) == 0, true
	answer := s.run()
	if answer.Status == NotKnown && len(answer.Edits) == 0 && (s.isIncomplete() || slices.ContainsFunc(sortedNames(reached.files), s.isUntracked)) && instance.Resource.IsManaged() {
		answer.Edits = f.guesses(instance, part, reached)
	}
	onDisk := configured(f.planned, instance, part)
	isAsDeployed, isAsPlanned := s.fit(s.now.Data) == exact, planmodel.Identical(s.now.Data, onDisk.Data)
	for _, read := range s.inputs.reads {
		// A read's edits are lost on the way if the value is as deployed with them, or as planned with the read's old result.
		if isComputed(read) && isAsDeployed || !isComputed(read) && hasNewResult(read) && isAsPlanned {
			continue
		}
		if hasNewResult(read) || answer.Status == NotKnown && read.Instance.PreviousRead() == nil || answer.Status != Edited && read.Instance.Deferred() {
			if behind := f.ofRead(read.Instance); len(behind.Edits) > 0 && (answer.Status != Edited || !isComputed(read)) {
				answer = answer.and(throughRead(read.Instance, behind))
			}
		}
	}
	if isOutdated(instance, part, onDisk) {
		return Answer{Status: NotKnown, Edits: asInferred(answer.Edits)}
	}
	return answer
}

// throughRead is what the edits of a read's arguments say of a value that is made from its result. Where the
// read is deferred, nothing shows that they get that far: a length or a lookup may come out as it was.
func throughRead(read *planmodel.Instance, behind Answer) Answer {
	if !read.Deferred() {
		return Answer{Status: behind.Status, Edits: behind.Edits, Revision: behind.Revision, Hints: behind.Hints, Branches: behind.Branches}
	}
	answer := Answer{Status: NotKnown, Edits: asInferred(behind.Edits), ofDeferredReads: behind.ofDeferredReads}
	if behind.Status == Edited {
		answer.ofDeferredReads = answer.Edits
	}
	return answer
}

// isOutdated is true when the source on disk does not give what the plan shows, so that it is not what was planned.
func isOutdated(instance *planmodel.Instance, part planmodel.Path, onDisk eval.Value) bool {
	planned, remarks := instance.Planned().At(part), onDisk.Remarks()
	return remarks.Inexact == nil && !remarks.OwnGzip && !planned.IsNull() && !planmodel.Identical(planned, onDisk.Data) &&
		stored.Of(instance, part).Compare(planned, onDisk.Data) == stored.Different
}

func hasNewResult(read *eval.Origin) bool {
	previous := read.Instance.PreviousRead()
	return len(read.Path) > 0 && previous.Has(read.Path[0].Name) && !read.Instance.Deferred() && !planmodel.Identical(previous.At(read.Path), read.Instance.Planned().At(read.Path))
}

// ofRead says what was edited for a data source to have other arguments than last time, which only the saved plan shows.
func (f *Finder) ofRead(read *planmodel.Instance) Answer {
	return f.once(read, "arguments", func() (all Answer) {
		resource, previous := f.planned.Resource(read), read.PreviousRead()
		if resource == nil || !resource.Module.HasSource {
			return all
		}
		if previous == nil {
			for _, name := range resource.Body.Names() {
				all = all.and(f.ofArgument(read, planmodel.Path{config.Named(name)}, nil))
			}
			return all
		}
		for _, name := range previous.Names() {
			// The other attributes are results.
			if path := (planmodel.Path{config.Named(name)}); resource.Body.Has(name) || planmodel.IsEmpty(read.Planned().Get(name)) {
				for _, part := range changedParts(read, path, previous) {
					all = all.and(f.ofArgument(read, part, []cty.Value{previous.At(part)}))
				}
			}
		}
		return all
	})
}

// isUnseenLookup is true for the result of a data source that may have answered otherwise last time.
func isUnseenLookup(read *eval.Origin) bool {
	return !isComputed(read) && read.Instance.PreviousRead() == nil && !provider.IsAmbient(read.Instance.Resource.Type)
}
