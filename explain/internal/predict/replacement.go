package predict

import (
	"slices"

	"tfexplain/explain/internal/bootscript"
	"tfexplain/explain/internal/provider"
	"tfexplain/explain/internal/stored"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
)

// Forcing returns the paths that force a replacement. For a plan that does
// not say, they are the configured attributes that change or become unknown.
func (j *Judge) Forcing(instance *planmodel.Instance) (paths []planmodel.Path) {
	if len(instance.Change.ReplacePaths) > 0 || instance.Tainted() || instance.Requested() || instance.Triggered() {
		return instance.Change.ReplacePaths
	}
	resource := j.Planned.Resource(instance)
	for _, name := range changedNames(instance) {
		if resource == nil || !resource.Body.Has(name) || resource.Ignores(name) {
			continue
		}
		path, planned := pathTo(name), instance.Planned().Get(name)
		isSet := func(unknown planmodel.Path) bool { return !j.Planned.ArgumentAt(instance, unknown).IsUnset() }
		if len(stored.PlannedChanges(instance, path)) > 0 || slices.ContainsFunc(planmodel.UnknownPaths(path, planned), isSet) {
			paths = append(paths, path)
		}
	}
	return paths
}

// Replacement judges whether a resource has to be replaced.
func (j *Judge) Replacement(instance *planmodel.Instance) Judgement {
	judgement := j.replacement(instance).allowingForNewerFile()
	if instance.Triggered() && judgement.Verdict.IsNeedless() {
		// A plan keeps one reason, and a trigger overwrites -replace. The saved plan has no trace of it either.
		judgement.Grounds = &report.Statement{Kind: report.UnlessRequested, Because: judgement.Grounds}
	}
	return judgement
}

func (j *Judge) replacement(instance *planmodel.Instance) Judgement {
	return j.remember(instance, "", func() Judgement {
		switch {
		case instance.Tainted():
			return provedReal(&report.Statement{Kind: report.IsTainted})
		case instance.Requested():
			return provedReal(&report.Statement{Kind: report.IsRequested})
		}
		all := untouched
		if instance.Triggered() {
			all = j.triggers(instance)
		}
		if paths := j.Forcing(instance); len(instance.Change.ReplacePaths) > 0 {
			all = all.and(j.all(instance, paths))
		} else if !instance.Triggered() {
			all = j.suspects(instance, paths)
		}
		return all
	})
}

// suspects judges a replacement for which the plan names no attribute, so that one that differs may be innocent.
func (j *Judge) suspects(instance *planmodel.Instance, paths []planmodel.Path) Judgement {
	unsaid := undecided(&report.Statement{Kind: report.ForcingNotNamed})
	all, allReal := untouched, len(paths) > 0
	for _, path := range paths {
		judgement := j.all(instance, []planmodel.Path{path})
		if script, ok := bootscript.At(instance.Resource.Type, path); ok && !script.InPlace && judgement.Verdict == report.Real {
			return judgement
		}
		all, allReal = all.and(judgement), allReal && judgement.Verdict == report.Real
	}
	if all.Verdict == report.Real && !allReal || len(paths) == 0 {
		return unsaid
	}
	for _, name := range changedNames(instance) {
		isSuspect := slices.ContainsFunc(paths, func(path planmodel.Path) bool { return path[0].Name == name })
		if all.Verdict.IsAvoidable() && !isSuspect && !provider.IsTags(name) && !j.judgeAttribute(instance, name).Verdict.IsNeedless() {
			return unsaid
		}
	}
	return all
}
