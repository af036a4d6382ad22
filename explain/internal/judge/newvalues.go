package judge

import (
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tfexplain/explain/internal/bootscript"
	"tfexplain/explain/internal/eval"
	"tfexplain/explain/internal/forecast"
	"tfexplain/explain/internal/provider"
	"tfexplain/explain/internal/stored"
	"tfexplain/explain/internal/world"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
)

// What takes a new id, name or version from a real change is real. Nobody knows the new one yet, so this file
// evaluates with a mark in its place. A value that still holds the mark holds the new one whole, and differs.

// mark is a number, so that it passes for a version as well as for a part of a name.
const mark = "918273645"

// takesNewValue is false unless one of a change's values or triggers is sure to get something new from a real change.
func (j *Judge) takesNewValue(change *Change) (Judgement, bool) {
	instance := change.Instance
	follows := func(attribute string, source *planmodel.Instance, name string) (Judgement, bool) {
		grounds := &report.Statement{Kind: report.TakesNewValue, Attribute: attribute, Subject: source.Address(), Other: name}
		return Judgement{Verdict: report.Real, Grounds: grounds, Follows: source.Address()}, true
	}
	if instance.Triggered() {
		for _, trigger := range j.ahead.Planned.Triggers(instance) {
			if len(trigger.Path) == 0 && j.isReal(trigger.Instance) {
				return Judgement{Verdict: report.Real, Grounds: &report.Statement{Kind: report.TriggerChanges, Subject: trigger.Instance.Address()}}, true
			}
			if len(trigger.Path) == 1 && j.marked(trigger.Instance, trigger.Path[0].Name) != cty.NilVal {
				return follows("replace_triggered_by", trigger.Instance, trigger.Path[0].Name)
			}
		}
	}
	resource := j.ahead.Planned.Resource(instance)
	// Where the plan does not say which attribute forces the replacement, one that differs may be innocent.
	if resource == nil || !resource.Module.HasSource || change.Action == report.Replace && len(instance.Change.ReplacePaths) == 0 {
		return Judgement{}, false
	}
	for _, path := range change.Paths {
		if instance.Planned().At(path).IsWhollyKnown() {
			continue
		}
		value := j.renewed.ArgumentIfKept(instance, path[0].Name)
		for _, key := range path[1:] {
			value = value.Part(key)
		}
		if source := j.newSourceOf(value); source != nil && holds(value, mark) && j.givesUp(instance.Deployed().At(path), source) {
			return follows(bootscript.Label(path), source.Instance, source.Path[0].Name)
		}
	}
	return Judgement{}, false
}

func (j *Judge) newSourceOf(value eval.Value) (source *eval.Origin) {
	value.Origin.Walk(map[*eval.Origin]bool{}, func(origin *eval.Origin) bool {
		if source == nil && len(origin.Path) > 0 && j.marked(origin.Instance, origin.Path[0].Name) != cty.NilVal {
			source = origin
		}
		return source == nil
	})
	return source
}

// givesUp is true when a deployed value holds the old part too, or is a digest. The mark alone may have got past a pattern that cuts the part off.
func (j *Judge) givesUp(deployed cty.Value, source *eval.Origin) bool {
	value := eval.Value{Data: deployed}
	return !holds(value, mark) && (bootscript.IsDigest(planmodel.TextOf(deployed)) ||
		slices.ContainsFunc(j.newParts(source.Instance, source.Path[0].Name), func(part string) bool { return part != "" && holds(value, part) }))
}

func holds(value eval.Value, part string) bool {
	texts := slices.Clone(value.Fragments)
	for _, part := range cty.DeepValues(value.Data) {
		// A text that cannot be decoded has no layers.
		layers, _ := bootscript.Layers(planmodel.TextOf(part))
		texts = append(texts, layers...)
	}
	return slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(text, part) })
}

// withNewValues is the world of the apply, with the mark in each attribute that is sure to be new.
func (j *Judge) withNewValues(e *eval.Evaluator, instance *planmodel.Instance, name string) (eval.Value, bool) {
	forecast := j.ahead.Future.Attribute(instance, name)
	if forecast.Data.IsWhollyKnown() {
		return eval.Known(forecast.Data, eval.Remarks{}), true
	}
	switch marked := j.marked(instance, name); {
	case marked != cty.NilVal:
		return eval.Known(marked, eval.Remarks{}), true
	case instance.Resource.IsData():
		return world.Recompute(e, instance, name)
	case !instance.Planned().Unknown(name):
		return forecast, true
	case provider.RepeatsInput.Fits(instance.Resource.Type, name):
		return e.ArgumentIfKept(instance, "input"), true
	case j.ahead.IsConfigured(instance, name) && !world.MayBeBlocks(instance, name):
		return e.ArgumentIfKept(instance, name), true
	}
	return forecast, true
}

// isReal is true for a replacement that is judged so, and for an update that surely changes more than tags.
func (j *Judge) isReal(instance *planmodel.Instance) bool {
	if change := j.replacements[instance]; change != nil {
		return j.Of(change).Verdict == report.Real
	}
	return instance.Updated() && slices.ContainsFunc(world.ChangedNames(instance), func(name string) bool {
		if provider.IsTags(name) || !j.ahead.IsConfigured(instance, name) {
			return false
		}
		_, takesNew := j.takesNewValue(&Change{Instance: instance, Action: report.Update, Paths: []planmodel.Path{world.PathTo(name)}})
		return takesNew || j.ahead.Value(instance, world.PathTo(name)).Relation == forecast.Different
	})
}

// marked returns an attribute's deployed value with the mark after the part that is sure to be new, or cty.NilVal.
func (j *Judge) marked(instance *planmodel.Instance, name string) cty.Value {
	if !instance.Planned().Unknown(name) || j.ahead.IsConfigured(instance, name) {
		return cty.NilVal
	}
	text := planmodel.TextOf(instance.Deployed().Get(name))
	for _, part := range j.newParts(instance, name) {
		if at := strings.LastIndex(text, part); part != "" && at >= 0 && j.isReal(instance) {
			return cty.StringVal(text[:at+len(part)] + mark + text[at+len(part):])
		}
	}
	return cty.NilVal
}

// newParts returns the texts that a real change of an instance is known to give up, where an attribute holds them.
func (j *Judge) newParts(instance *planmodel.Instance, name string) (parts []string) {
	resourceType, deployed := instance.Resource.Type, instance.Deployed()
	isGiven := func(part string) bool {
		return slices.ContainsFunc(deployed.Names(), func(argument string) bool {
			return j.ahead.IsConfigured(instance, argument) && strings.Contains(planmodel.Canonical(deployed.Get(argument)), part)
		})
	}
	for _, row := range provider.GeneratedBy(resourceType) {
		for _, attribute := range row.Attributes {
			part := row.Part.Extract(planmodel.TextOf(deployed.Get(attribute)))
			if row.ByUpdate == instance.Updated() && (attribute == name || row.IsRepeated) && (!row.IsRepeated || !isGiven(part)) {
				parts = append(parts, part)
			}
		}
	}
	if naming, ok := provider.NamingOf(resourceType); ok && provider.Identifies.Fits(resourceType, name) {
		old, coming := stored.AtRoute(deployed.Get, naming.Attribute), stored.AtRoute(instance.Planned().Get, naming.Attribute)
		text := planmodel.TextOf(old)
		endsWithIt := regexp.MustCompile(`(^|[/:])` + regexp.QuoteMeta(text) + `$`).MatchString(planmodel.TextOf(deployed.Get(name)))
		if endsWithIt && coming.IsKnown() && !strings.EqualFold(text, planmodel.TextOf(coming)) {
			parts = append(parts, text)
		}
	}
	return parts
}
