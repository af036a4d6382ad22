package forecast

import (
	"cmp"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"tfexplain/explain/internal/eval"
	"tfexplain/explain/internal/stored"
	"tfexplain/explain/internal/world"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

// remember compares once. The subject is a path, or "" for the replacement.
func (c *comparer) remember(instance *planmodel.Instance, subject string, compare func() Comparison) Comparison {
	comparison, isNew := c.comparisons.Of(instance).Entry(subject)
	if isNew {
		*comparison = needsItself
		*comparison = compare()
	}
	return *comparison
}

var needsItself = undecided(&report.Statement{Kind: report.Cycle})

// compare compares the deployed value at a path with the one that it will have.
func (c *comparer) compare(instance *planmodel.Instance, path planmodel.Path) Comparison {
	return c.remember(instance, path.String(), func() Comparison {
		if comparison, ok := c.movedScript(instance, path); ok {
			return comparison
		}
		return c.compareValues(instance, path, instance.Deployed().At(path), instance.Planned().At(path))
	})
}

func (c *comparer) compareValues(instance *planmodel.Instance, path planmodel.Path, before, after cty.Value) Comparison {
	form := stored.Of(instance, path)
	switch {
	case c.IsIgnored(instance, path):
		return untouched
	case !after.IsKnown():
		return c.predicted(instance, path, before)
	case after.IsWhollyKnown():
		return c.known(instance, path, before, after)
	case planmodel.IsMapping(after):
		all := untouched
		if relation := form.CompareNames(before, after); relation == stored.Different {
			all = c.unlessPartlyIgnored(instance, path, differs(path, &report.Statement{Kind: report.KnownPartDiffers}))
		} else if relation == stored.Undecided {
			all = undecided(aboutPart(report.UnsetAnotherWay, path))
		}
		for _, name := range planmodel.MemberNames(before, after) {
			all = all.and(c.part(instance, path, config.Named(name), before, after))
		}
		return all
	case after.LengthInt() == 1 && len(planmodel.Elements(before)) == 1:
		return c.part(instance, path, indexKey(0), before, after)
	case form.CompareKnown(before, after) == stored.Different:
		return differs(path, &report.Statement{Kind: report.KnownPartDiffers})
	}
	return c.sequence(instance, path, before, after)
}

// part compares one member or element of a value that is partly unknown.
func (c *comparer) part(instance *planmodel.Instance, path planmodel.Path, key planmodel.Key, before, after cty.Value) Comparison {
	step := planmodel.Path{key}
	path, before, after = slices.Concat(path, step), planmodel.At(before, step), planmodel.At(after, step)
	comparison := c.compareValues(instance, path, before, after)
	if after.IsWhollyKnown() && !comparison.IsUntouched && c.MayBeIgnored(instance, path) {
		return undecided(&report.Statement{Kind: report.MayDifferWhereIgnoredUnseen, Attribute: label(path), Wants: report.Source})
	}
	return comparison
}

// known compares a value that the plan shows in full.
func (c *comparer) known(instance *planmodel.Instance, path planmodel.Path, before, after cty.Value) Comparison {
	changes, hasUndecidedPart := stored.Of(instance, path).AllChanges(before, after)
	all := untouched
	if hasUndecidedPart {
		all = undecided(aboutPart(report.UnsetAnotherWay, path))
	}
	for _, changed := range changes {
		if !c.IsIgnored(instance, changed) {
			all = all.and(c.visible(instance, changed))
		}
	}
	return all
}

// sequence compares a list or set of which some elements are unknown.
func (c *comparer) sequence(instance *planmodel.Instance, path planmodel.Path, before, after cty.Value) Comparison {
	configured := c.Future.ArgumentAt(instance, path)
	deployed := planmodel.Elements(before)
	switch {
	case len(deployed) != after.LengthInt():
	case pairsUp(after, configured.Data):
		all := untouched
		for index := range deployed {
			all = all.and(c.part(instance, path, indexKey(index), before, after))
		}
		// If they differ side by side, in a set that may be a matter of order.
		if all.IsSame() {
			return all
		}
	case holdsBlocks(stored.Of(instance, path), deployed, planmodel.Elements(after), planmodel.Elements(configured.Data)):
		// The plan has them in another order than the source, so they are a set.
		return same(label(path), configured.Remarks())
	}
	return c.predicted(instance, path, before)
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

// visible compares a value that the plan shows on both sides.
func (c *comparer) visible(instance *planmodel.Instance, path planmodel.Path) Comparison {
	before, after := instance.Deployed().At(path), instance.Planned().At(path)
	if c.afterPatch && c.IsConfigured(instance, path[0].Name) {
		// A patch may have changed it.
		if comparison := c.predicted(instance, path, before); !comparison.IsUntouched {
			return comparison
		}
	}
	if before.Type() == cty.String && after.Type() == cty.String {
		return c.visibleText(instance, path, planmodel.TextOf(before), planmodel.TextOf(after))
	}
	return different(aboutPart(report.KnownToDiffer, path))
}

// predicted compares a value by evaluating its expression again.
func (c *comparer) predicted(instance *planmodel.Instance, path planmodel.Path, before cty.Value) Comparison {
	return c.unlessPartlyIgnored(instance, path, c.evaluated(instance, path, before))
}

// unlessPartlyIgnored returns the comparison of a whole value, unless it differs and ignore_changes names a part of it.
func (c *comparer) unlessPartlyIgnored(instance *planmodel.Instance, path planmodel.Path, comparison Comparison) Comparison {
	if resource := c.Future.Resource(instance); resource != nil && (comparison.Relation == Different || comparison.Relation == OnlyInForm) {
		for _, ignored := range resource.IgnoreChanges {
			if len(ignored) > len(path) && world.IsWithin(ignored, path) {
				return undecided(aboutPart(report.MayDifferWhereIgnored, path))
			}
		}
	}
	return comparison
}

func (c *comparer) evaluated(instance *planmodel.Instance, path planmodel.Path, before cty.Value) Comparison {
	coming := c.Future.ArgumentAt(instance, path)
	remarks := coming.Remarks()
	resource := c.Future.Resource(instance)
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
	case !c.afterPatch && !instance.Planned().At(path).IsKnown() && c.Planned.ArgumentAt(instance, path).Data.IsWhollyKnown():
		if coming.Data.IsNull() {
			return untouched
		}
		return undecided(aboutPart(report.KnownOnlyInSource, path))
	}
	if before.Type() == cty.String && !before.IsNull() && coming.Data.Type() == cty.String && !coming.Data.IsNull() {
		return c.predictedText(instance, path, before.AsString(), coming.Data.AsString(), remarks)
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

func same(attribute string, remarks eval.Remarks) Comparison {
	grounds := &report.Statement{Kind: report.ComesOutSame, Attribute: attribute, Because: remarks.Proof, Names: remarks.Assumed.Addresses()}
	if remarks.Inherited != "" {
		grounds.Kind, grounds.Other = report.ChangesOnlyWith, remarks.Inherited
	}
	comparison := Comparison{
		Relation: Same, Grounds: grounds,
		Remarks: eval.Remarks{Assumed: remarks.Assumed, Inherited: remarks.Inherited, Proof: remarks.Proof},
	}
	if remarks.Assumed != nil {
		comparison.Relation = LikelySame
	}
	return comparison
}

func differs(path planmodel.Path, how *report.Statement) Comparison {
	return different(&report.Statement{Kind: report.WillDiffer, Attribute: label(path), Because: how})
}
