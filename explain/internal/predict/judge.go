package predict

import (
	"cmp"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"tfexplain/explain/internal/eval"
	"tfexplain/explain/internal/quirk"
	"tfexplain/explain/internal/stored"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

// remember judges once. The subject is a path, or "" for the replacement.
func (j *Judge) remember(instance *planmodel.Instance, subject string, judge func() Judgement) Judgement {
	judgement, isNew := j.judgements.Of(instance).Entry(subject)
	if isNew {
		*judgement = needsItself
		*judgement = judge()
	}
	return *judgement
}

var needsItself = undecided(&report.Statement{Kind: report.Cycle})

// compare compares the deployed value at a path with the one that it will have.
func (j *Judge) compare(instance *planmodel.Instance, path planmodel.Path) Judgement {
	return j.remember(instance, path.String(), func() Judgement {
		if judgement, ok := j.movedScript(instance, path); ok {
			return judgement
		}
		if stored.Of(instance, path).IsBlamed() {
			if match := j.Quirk(instance, path); match != nil && match.Root() == report.Expired {
				return provedReal(new(match.Statement(instance.Address())))
			}
		}
		return j.judge(instance, path, instance.Deployed().At(path), instance.Planned().At(path))
	})
}

func (j *Judge) judge(instance *planmodel.Instance, path planmodel.Path, before, after cty.Value) Judgement {
	form := stored.Of(instance, path)
	switch {
	case j.IsIgnored(instance, path):
		return untouched
	case !after.IsKnown():
		return j.predicted(instance, path, before)
	case after.IsWhollyKnown():
		return j.known(instance, path, before, after)
	case planmodel.IsMapping(after):
		all := untouched
		if relation := form.CompareNames(before, after); relation == stored.Different {
			all = j.unlessPartlyIgnored(instance, path, differs(path, &report.Statement{Kind: report.KnownPartDiffers}))
		} else if relation == stored.Undecided {
			all = undecided(aboutPart(report.UnsetAnotherWay, path))
		}
		for _, name := range planmodel.MemberNames(before, after) {
			all = all.and(j.part(instance, path, config.Named(name), before, after))
		}
		return all
	case after.LengthInt() == 1 && len(planmodel.Elements(before)) == 1:
		return j.part(instance, path, planmodel.Key{Kind: planmodel.IndexKey}, before, after)
	case form.CompareKnown(before, after) == stored.Different:
		return j.unlessQuirk(instance, path, differs(path, &report.Statement{Kind: report.KnownPartDiffers}))
	}
	return j.sequence(instance, path, before, after)
}

// part judges one member or element of a value that is partly unknown.
func (j *Judge) part(instance *planmodel.Instance, path planmodel.Path, key planmodel.Key, before, after cty.Value) Judgement {
	step := planmodel.Path{key}
	path, before, after = slices.Concat(path, step), planmodel.At(before, step), planmodel.At(after, step)
	judgement := j.judge(instance, path, before, after)
	if after.IsWhollyKnown() && !judgement.IsUntouched && j.MayBeIgnored(instance, path) {
		return undecided(&report.Statement{Kind: report.MayDifferWhereIgnoredUnseen, Attribute: label(path), Wants: report.Source})
	}
	return judgement
}

// IsIgnored is true for a part of an attribute that ignore_changes names. The plan of a replacement
// shows such a part as it is configured, though it had no share in the decision.
func (j *Judge) IsIgnored(instance *planmodel.Instance, path planmodel.Path) bool {
	resource := j.Future.Resource(instance)
	return resource != nil && instance.Replaced() && slices.ContainsFunc(resource.IgnoreChanges, func(ignored planmodel.Path) bool {
		return len(ignored) > 1 && isWithin(path, ignored)
	})
}

// MayBeIgnored is true where only the source could tell IsIgnored: the plan blames something that holds
// the part, and another part of that is unknown, which would be reason enough.
func (j *Judge) MayBeIgnored(instance *planmodel.Instance, path planmodel.Path) bool {
	resource := j.Future.Resource(instance)
	return resource != nil && !resource.Module.HasSource && instance.Replaced() &&
		slices.ContainsFunc(instance.Change.ReplacePaths, func(forcing planmodel.Path) bool {
			return len(forcing) < len(path) && isWithin(path, forcing) && !instance.Planned().At(forcing).IsWhollyKnown()
		})
}

func isWithin(path, outer planmodel.Path) bool {
	return len(outer) <= len(path) && slices.Equal(path[:len(outer)], outer)
}

// known judges a value that the plan shows in full.
func (j *Judge) known(instance *planmodel.Instance, path planmodel.Path, before, after cty.Value) Judgement {
	changes, hasUndecidedPart := stored.Of(instance, path).AllChanges(before, after)
	all := untouched
	if hasUndecidedPart {
		all = undecided(aboutPart(report.UnsetAnotherWay, path))
	}
	for _, changed := range changes {
		if !j.IsIgnored(instance, changed) {
			all = all.and(j.visible(instance, changed))
		}
	}
	return all
}

// sequence judges a list or set of which some elements are unknown.
func (j *Judge) sequence(instance *planmodel.Instance, path planmodel.Path, before, after cty.Value) Judgement {
	configured := j.Future.ArgumentAt(instance, path)
	deployed := planmodel.Elements(before)
	switch {
	case len(deployed) != after.LengthInt():
		return j.predicted(instance, path, before)
	case !pairsUp(after, configured.Data):
		// The plan has them in another order than the source, so they are a set.
		if holdsBlocks(stored.Of(instance, path), deployed, planmodel.Elements(after), planmodel.Elements(configured.Data)) {
			return same(label(path), configured.Remarks())
		}
		return j.predicted(instance, path, before)
	}
	all := untouched
	for index := range deployed {
		all = all.and(j.part(instance, path, planmodel.Key{Kind: planmodel.IndexKey, Index: index}, before, after))
	}
	if all.Verdict.IsNeedless() {
		return all
	}
	// Side by side they differ, which in a set may be a matter of order.
	return j.predicted(instance, path, before)
}

// holdsBlocks is true when a set of blocks is as deployed, both in what the plan knows and in all that the source sets.
func holdsBlocks(form stored.Form, deployed, planned, configured []cty.Value) bool {
	block := form.Element(0)
	isAsPlanned := func(deployed, planned cty.Value) bool { return block.CompareKnown(deployed, planned) == stored.Same }
	isAsConfigured := func(deployed, configured cty.Value) bool {
		return !slices.ContainsFunc(planmodel.MemberNames(configured), func(name string) bool {
			argument := planmodel.Member(configured, name)
			return !argument.IsNull() && !block.Member(name).Holds(planmodel.Member(deployed, name), argument)
		})
	}
	return len(configured) > 0 && planmodel.IsMapping(configured[0]) &&
		stored.PairUp(deployed, planned, isAsPlanned) && stored.PairUp(deployed, configured, isAsConfigured)
}

// visible judges a value that the plan shows on both sides.
func (j *Judge) visible(instance *planmodel.Instance, path planmodel.Path) Judgement {
	before, after := instance.Deployed().At(path), instance.Planned().At(path)
	if j.afterPatch && j.IsConfigured(instance, path[0].Name) {
		// A patch may have changed it.
		if judgement := j.predicted(instance, path, before); !judgement.IsUntouched {
			return judgement
		}
	}
	if before.Type() == cty.String && after.Type() == cty.String {
		return j.unlessQuirk(instance, path, j.visibleText(instance, path, planmodel.TextOf(before), planmodel.TextOf(after)))
	}
	return j.unlessQuirk(instance, path, provedReal(aboutPart(report.KnownToDiffer, path)))
}

// Quirk returns the reason for a change that nobody made, if the plan shows one.
func (j *Judge) Quirk(instance *planmodel.Instance, path planmodel.Path) *quirk.Match {
	resource := j.Planned.Resource(instance)
	isConfigured := resource == nil || resource.Body.Has(path[0].Name)
	return quirk.Find(quirk.Change{Plan: j.plan, Instance: instance, Path: path, IsConfigured: isConfigured, History: j.History})
}

// unlessQuirk returns the judgement of a difference, unless that is of the provider's making and so proves nothing.
func (j *Judge) unlessQuirk(instance *planmodel.Instance, path planmodel.Path, judgement Judgement) Judgement {
	if match := j.Quirk(instance, path); match != nil && !match.IsReal() {
		return undecided(new(match.Statement(instance.Address())))
	}
	return judgement
}

// predicted judges a value by evaluating its expression again.
func (j *Judge) predicted(instance *planmodel.Instance, path planmodel.Path, before cty.Value) Judgement {
	return j.unlessPartlyIgnored(instance, path, j.evaluated(instance, path, before))
}

// unlessPartlyIgnored returns the judgement of a whole value, unless it differs and ignore_changes names a part of it.
func (j *Judge) unlessPartlyIgnored(instance *planmodel.Instance, path planmodel.Path, judgement Judgement) Judgement {
	if resource := j.Future.Resource(instance); resource != nil && (judgement.Verdict == report.Real || judgement.Verdict == report.Cosmetic) {
		for _, ignored := range resource.IgnoreChanges {
			if len(ignored) > len(path) && isWithin(ignored, path) {
				return undecided(aboutPart(report.MayDifferWhereIgnored, path))
			}
		}
	}
	return judgement
}

func (j *Judge) evaluated(instance *planmodel.Instance, path planmodel.Path, before cty.Value) Judgement {
	coming := j.Future.ArgumentAt(instance, path)
	remarks := coming.Remarks()
	resource := j.Future.Resource(instance)
	switch {
	case resource != nil && !resource.Module.HasSource && coming.IsUnset():
		return undecided(&report.Statement{Kind: report.SettingNotInJSON, Attribute: label(path), Wants: report.Source})
	case coming.IsUnset():
		return untouched
	case !coming.Data.IsWhollyKnown():
		if lacksFragment(instance, path, before, coming) {
			return differs(path, &report.Statement{Kind: report.HoldsNewText})
		}
		return undecided(cmp.Or(remarks.Doubt, aboutPart(report.OnlyApplyGivesValue, path)))
	case !j.afterPatch && !instance.Planned().At(path).IsKnown() && j.Planned.ArgumentAt(instance, path).Data.IsWhollyKnown():
		if coming.Data.IsNull() {
			return untouched
		}
		return undecided(aboutPart(report.KnownOnlyInSource, path))
	}
	if before.Type() == cty.String && !before.IsNull() && coming.Data.Type() == cty.String && !coming.Data.IsNull() {
		return j.predictedText(instance, path, before.AsString(), coming.Data.AsString(), remarks)
	}
	switch relation := stored.Of(instance, path).Compare(before, coming.Data); {
	case relation == stored.Same:
		return same(label(path), remarks)
	case remarks.Inexact != nil:
		return undecided(remarks.Inexact)
	case remarks.OwnGzip:
		return undecided(aboutPart(report.HoldsGzip, path))
	case relation == stored.Different:
		return differs(path, nil)
	}
	return undecided(aboutPart(report.MayBeStoredOtherwise, path))
}

func same(attribute string, remarks eval.Remarks) Judgement {
	grounds := &report.Statement{Kind: report.ComesOutSame, Attribute: attribute, Because: remarks.Proof, Names: remarks.Assumed.Addresses()}
	if remarks.Inherited != "" {
		grounds.Kind, grounds.Other = report.ChangesOnlyWith, remarks.Inherited
	}
	judgement := Judgement{
		Verdict: report.Needless, Grounds: grounds,
		Remarks: eval.Remarks{Assumed: remarks.Assumed, Inherited: remarks.Inherited, Proof: remarks.Proof},
	}
	if remarks.Assumed != nil {
		judgement.Verdict = report.LikelyNeedless
	}
	return judgement
}

func differs(path planmodel.Path, how *report.Statement) Judgement {
	return provedReal(&report.Statement{Kind: report.WillDiffer, Attribute: label(path), Because: how})
}
