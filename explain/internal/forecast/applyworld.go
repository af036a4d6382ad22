package forecast

import (
	"tfexplain/explain/internal/eval"
	"tfexplain/explain/internal/provider"
	"tfexplain/explain/internal/stored"
	"tfexplain/explain/internal/world"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
)

// predictions are the parts from which both worlds take their values.
type predictions struct {
	*Forecast
	managed managedValues
	pure    pureReads
	lookups lookups
}

func (predictions) Exists(instance *planmodel.Instance) bool { return !instance.Removed() }

// applyWorld holds what everything will hold when the plan is applied, but for its needless changes.
type applyWorld struct{ predictions }

func (w applyWorld) Attribute(instance *planmodel.Instance, name string) eval.Value {
	switch {
	case instance.Deferred() && instance.Planned() != nil && w.Future.Resource(instance) != nil:
		return w.result(instance, name)
	case instance.Planned() == nil || instance.Resource.IsData():
		// The apply does not make a read again, even if it changes what the read looked at.
		return eval.Planned{}.Attribute(instance, name)
	case provider.RepeatsInput.Fits(instance.Resource.Type, name) && instance.Planned().Unknown(name) && !w.managed.Outcome(instance).Vanishes:
		return w.Future.Attribute(instance, "input")
	}
	return w.managed.attribute(instance, name)
}

// result predicts what a data source returns when it is read.
func (p predictions) result(read *planmodel.Instance, name string) eval.Value {
	if argument, ok := p.echoedArgument(read, name); ok {
		return argument
	}
	if source, isPure := provider.PureSourceOf(read.Resource.Type); isPure {
		return p.pure.result(read, source, name)
	}
	return p.lookups.result(read, name)
}

// echoedArgument predicts an attribute that is one of the data source's own arguments.
func (p predictions) echoedArgument(read *planmodel.Instance, name string) (eval.Value, bool) {
	argument, isSet := p.arguments.of(read)[name]
	// A lookup that selects by some tags returns them all.
	if !isSet || argument.Data.IsNull() || provider.IsTags(name) {
		return eval.Value{}, false
	}
	// If it is a set, it comes back in another order.
	mayBeReordered := read.Planned().Unknown(name) && len(planmodel.Elements(argument.Data)) > 1
	previous := read.PreviousRead().Get(name)
	mayBeRespelled := !provider.IsPure(read.Resource.Type) && !previous.IsNull() && argument.Data.IsWhollyKnown() &&
		stored.Of(read, world.PathTo(name)).Compare(previous, argument.Data) == stored.Undecided
	if mayBeReordered || mayBeRespelled {
		return doubt(&report.Statement{Kind: report.ProviderMayRewrite, Subject: read.Address() + "." + name}), true
	}
	return argument, true
}
