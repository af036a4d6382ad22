package trace

import (
	"cmp"

	"tfexplain/explain/internal/eval"
	"tfexplain/explain/internal/world"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
)

// certainty is how well something is established. The zero value means that it was not found.
type certainty uint8

const (
	suggested certainty = iota + 1
	established
)

// found is what lies behind an origin. Origins are shared between resources, so the causes
// that count as the user's own are left for the resource that uses the value to claim.
type found struct {
	step         *Step
	impure, edit certainty
	// lookup is an attribute of a lookup, read at plan time, whose previous result is not in the evidence.
	lookup *eval.Origin
	// mayHide is true when a change other than an edit could come in where plan JSON does not show.
	mayHide bool
	// isUncertain is true when some link on the way is only inferred.
	isUncertain bool
}

func (f *found) add(other found, inferred bool) {
	if inferred {
		other.impure, other.edit = min(other.impure, suggested), min(other.edit, suggested)
	}
	f.impure, f.edit, f.mayHide = max(f.impure, other.impure), max(f.edit, other.edit), f.mayHide || other.mayHide
	f.isUncertain = f.isUncertain || other.isUncertain || inferred
	if f.lookup == nil || other.lookup != nil && !world.IsVolatile(f.lookup.Instance) {
		f.lookup = other.lookup
	}
	if other.step != nil {
		if f.step == nil {
			f.step = &Step{}
		}
		f.step.link(other.step, inferred)
	}
}

// weakened is the same cause, as one that is only inferred.
func (f found) weakened() (weak found) {
	weak.add(f, true)
	return weak
}

// named gives a gathering step the words for the local, variable or output that it passes through.
func (f found) named(origin *eval.Origin) found {
	if f.step == nil {
		return f
	}
	switch f.step.Range = origin.Range; origin.Kind {
	case eval.Local, eval.EachValue:
		f.step.Says = report.Statement{Kind: report.UsesLocal, Other: origin.Name}
	case eval.Variable:
		f.step.Says = report.Statement{Kind: report.UsesVariable, Other: origin.Name, Subject: origin.Scope.Address}
	case eval.Output:
		f.step.Says = report.Statement{Kind: report.UsesOutput, Other: origin.Name, Subject: origin.Scope.Address}
	default:
		if len(f.step.Causes) == 1 && !f.step.Causes[0].Inferred {
			f.step = f.step.Causes[0].Step
		}
	}
	return f
}

func isUnknown(origin *eval.Origin) bool { return origin != nil && origin.Unknown }

// unknown follows the ingredients that Terraform does not know.
func (t *Tracer) unknown(origin *eval.Origin) found {
	if !isUnknown(origin) {
		return found{}
	}
	return t.unknowns.Once(origin, func() (result found) {
		switch origin.Kind {
		case eval.Attribute:
			result.step = t.valueOf(origin.Instance, origin.Path)
		case eval.Impure:
			result = found{step: &Step{Says: report.Statement{Kind: report.CallsImpure, Other: origin.Name}, Range: origin.Range}, impure: established}
		default:
			candidates := filter(origin.From, isUnknown)
			// If one mention alone is unknown, it must be the one that is used.
			inferred := origin.Uncertain && origin.Kind != eval.Mentioned || origin.Kind == eval.Mentioned && len(candidates) > 1
			// In a made-up plan no unknown value has a refinement, such as "not null", that could decide a result.
			inferred = inferred && (!origin.MayBeRefined || t.Config.IsAsPlanned())
			for _, ingredient := range origin.From {
				result.add(t.unknown(ingredient), inferred)
			}
			result = result.named(origin)
		}
		return result
	})
}

// soleUnknown follows a value that the plan shows as unknown, and that has one way to an unknown attribute. Terraform
// may see through some functions of unknown values, but here it has not, since there is no other cause.
func (t *Tracer) soleUnknown(origin *eval.Origin) (result found, ok bool) {
	if origin.Kind == eval.Attribute {
		return t.unknown(origin), true
	}
	candidates := filter(origin.From, isUnknown)
	if len(candidates) != 1 {
		return found{}, false
	}
	below, ok := t.soleUnknown(candidates[0])
	result.add(below, false)
	return result.named(origin), ok
}

// explainUnknown adds the reasons why an argument of a resource or data source is unknown.
func (t *Tracer) explainUnknown(step *Step, owner *planmodel.Instance, path planmodel.Path) {
	resource := t.Planned.Resource(owner)
	if resource == nil {
		return
	}
	name := path[0].Name
	isSet := false
	var hidden *eval.Origin
	for _, leaf := range planmodel.UnknownPaths(path, owner.Planned().At(path)) {
		if value := t.Planned.ArgumentAt(owner, leaf); !value.Data.IsNull() {
			isSet, hidden = true, cmp.Or(hidden, value.Remarks().HiddenLocal)
		}
	}
	// A replacement shows an ignored key as unknown too, but that key did not bring it about.
	kept := t.Planned.ArgumentIfKept(owner, name).At(path[1:])
	if kept.Data.IsWhollyKnown() && !t.Planned.Argument(owner, name).At(path[1:]).Data.IsWhollyKnown() {
		return
	}
	cause := t.unknown(kept.Origin)
	// A function that tfexplain lacks hides no ingredient: its arguments are all that it has.
	if doubt := kept.Remarks().Doubt; cause.isUncertain && t.Config.IsAsPlanned() && (doubt == nil || doubt.Kind == report.FunctionMissing) {
		if sole, ok := t.soleUnknown(kept.Origin); ok {
			cause = sole
		}
	}
	var guess *Step
	switch {
	case hidden != nil:
		guess = t.hiddenLocal(owner, hidden, cause.step == nil)
	case cause.step != nil:
	case !isSet:
		if !resource.Module.HasSource && !resource.Body.Has(name) && owner.Updated() && world.MayBeBlocks(owner, name) {
			step.link(t.hiddenBlock(owner), false)
		}
	case resource.Module.HasSource:
		cause.add(t.unknown(t.ByMention.Argument(owner, name).Origin), true)
		if cause.step == nil {
			guess = saying(report.NoEvidence).root(owner, report.Untraced, false)
		}
	default:
		// A dynamic block may stand beside the blocks that the JSON shows.
		isBlocks := resource.Body.Attributes[name] == nil
		if isBlocks {
			guess = t.hiddenBlock(owner)
		}
		if guess == nil {
			guess = saying(report.OnlyImpureIsLeft)
			guess.root(owner, report.ImpureFunction, isBlocks || len(resource.Body.ReferencesOf(name)) > 0)
		}
	}
	step.link(cause.step, guess != nil)
	step.link(guess, false)
	if cause.impure > 0 {
		step.root(owner, report.ImpureFunction, cause.impure == suggested)
	}
}
