package forecast

import (
	"slices"

	"tfexplain/explain/internal/bootscript"
	"tfexplain/explain/internal/provider"
	"tfexplain/explain/internal/world"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
)

// Replacement compares all that may call for a replacement: the forcing values, and the triggers.
func (c *comparer) Replacement(instance *planmodel.Instance) Comparison {
	return c.remember(instance, "", func() Comparison {
		switch {
		case instance.Tainted():
			return different(&report.Statement{Kind: report.IsTainted})
		case instance.Requested():
			return different(&report.Statement{Kind: report.IsRequested})
		}
		all := untouched
		if instance.Triggered() {
			all = c.triggers(instance)
		}
		if paths := c.Forcing(instance); len(instance.Change.ReplacePaths) > 0 {
			all = all.and(c.All(instance, paths))
		} else if !instance.Triggered() {
			all = c.suspects(instance, paths)
		}
		return all
	})
}

// suspects compares a replacement for which the plan names no attribute, so that one that differs may be innocent.
func (c *comparer) suspects(instance *planmodel.Instance, paths []planmodel.Path) Comparison {
	unsaid := undecided(&report.Statement{Kind: report.ForcingNotNamed})
	all, allReal := untouched, len(paths) > 0
	for _, path := range paths {
		comparison := c.All(instance, []planmodel.Path{path})
		if script, ok := bootscript.At(instance.Resource.Type, path); ok && !script.InPlace && comparison.Relation == Different {
			return comparison
		}
		all, allReal = all.and(comparison), allReal && comparison.Relation == Different
	}
	if all.Relation == Different && !allReal || len(paths) == 0 {
		return unsaid
	}
	for _, name := range world.ChangedNames(instance) {
		isSuspect := slices.ContainsFunc(paths, func(path planmodel.Path) bool { return path[0].Name == name })
		if all.Relation <= OnlyInForm && !isSuspect && !provider.IsTags(name) && !c.compareAttribute(instance, name).IsSame() {
			return unsaid
		}
	}
	return all
}
