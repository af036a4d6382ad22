package offers

import (
	"slices"

	"tfexplain/explain/internal/deferral"
	"tfexplain/explain/internal/trace"
	"tfexplain/planmodel/config"
)

// tie is what makes a data source wait.
type tie uint8

const (
	ownDependsOn tie = iota
	ownReference
	ownCondition
	callDependsOn
)

// wait is one tie of one data block, in all the calls of its module.
type wait struct {
	read *config.Resource
	tie  tie
	// call has the depends_on, for callDependsOn.
	call      *config.Call
	isDormant bool
}

// waitKey tells waits apart by their place in the source, or by address where there is none.
type waitKey struct {
	read, call string
	tie        tie
	isDormant  bool
}

func (w *wait) key() waitKey {
	key := waitKey{read: placeOfResource(w.read), tie: w.tie, isDormant: w.isDormant}
	if w.call != nil {
		key.call = placeOfCall(w.call)
	}
	return key
}

// placeOf is the same for all calls of a module that has source.
func placeOf(module *config.Module) string {
	if module.HasSource {
		return module.Dir + "/"
	}
	return module.Path
}

func placeOfResource(resource *config.Resource) string {
	return placeOf(resource.Module) + " " + resource.Name.String()
}

func placeOfCall(call *config.Call) string { return placeOf(call.Parent) + " " + call.Name }

// waitsOf returns the waits that defer a read in this plan, and those of its own block that would in another.
func (o *Offerer) waitsOf(step *trace.Step) (waits []*wait) {
	read := o.Config.ResourceOf(step.Read)
	if read == nil {
		return nil
	}
	var own []tie
	for _, reason := range step.Reasons {
		switch {
		case reason.Call != nil:
			if !slices.ContainsFunc(waits, func(w *wait) bool { return w.call == reason.Call }) {
				waits = append(waits, &wait{read: read, tie: callDependsOn, call: reason.Call})
			}
		case reason.Route == deferral.ByDependsOn || reason.Route == deferral.Always:
			own = append(own, ownDependsOn)
		default:
			own = append(own, ownReference)
		}
	}
	if len(step.Reasons) == 0 && isGuessed(step) {
		own = append(own, ownReference)
	}
	if len(own) == 0 {
		return waits
	}
	if o.Rule.HasConditions(read) {
		return append(waits, &wait{read: read, tie: ownCondition})
	}
	for t, exists := range []bool{ownDependsOn: len(read.DependsOn) > 0, ownReference: len(o.directTies(read)) > 0} {
		if isActive := slices.Contains(own, tie(t)); isActive || exists {
			waits = append(waits, &wait{read: read, tie: tie(t), isDormant: !isActive})
		}
	}
	return waits
}

// isGuessed is true when the trace infers a reference that plan JSON leaves out.
func isGuessed(step *trace.Step) bool {
	return slices.ContainsFunc(step.Causes, func(cause trace.Link) bool { return len(cause.Causes) > 0 && cause.Causes[0].Inferred })
}

// directTies returns the references that make a data source wait.
func (o *Offerer) directTies(read *config.Resource) []config.Reference {
	return slices.DeleteFunc(read.References(), func(ref config.Reference) bool {
		isResource := ref.Resource.IsManaged() && read.Module.Resources[ref.Resource] != nil
		return !isResource && !o.Rule.PassesOnDependsOn(read.Module, ref)
	})
}
