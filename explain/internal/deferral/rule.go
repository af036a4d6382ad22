package deferral

import (
	"slices"

	"tfexplain/explain/internal/memo"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

// Route is how a dependency reaches a data source.
type Route uint8

// The routes.
const (
	// ByReference is a direct reference to a resource.
	ByReference Route = iota
	// ByDependsOn is the data source's own depends_on.
	ByDependsOn
	// ByModule is the depends_on of an enclosing module call.
	ByModule
	// ByWholeModule is the depends_on of a module call that the data source refers to as a whole.
	ByWholeModule
	// ByCondition is any dependency of a data source that has a precondition or postcondition.
	ByCondition
	// Always is any depends_on under Terraform 0.12.
	Always
)

// Reason is one ground for not reading a data source until apply, apart from unknown arguments.
type Reason struct {
	Route Route
	// Ref names the dependency. It is empty for ByCondition.
	Ref config.Reference
	// Call is the module call that has the depends_on, for ByModule.
	Call *config.Call
	// Whole is the call that has the depends_on, where a reference to it as a whole passes that on.
	Whole *config.Call
	// Changes is nil for Always.
	Changes *Upstream
}

// Rule decides which reads wait for pending changes, as the plan's version of Terraform does.
type Rule struct {
	Graph *Graph

	plan    *planmodel.Plan
	config  *config.Config
	changes *pendingChanges
	waits   memo.Map[*config.Resource, *blockWaits]
}

// wait is a dependency of a data source's block. It defers a read if a change is pending there.
type wait struct {
	// reason lacks only its Changes.
	reason Reason
	target Node
	// isTransitive is true when all that the target waits for counts too.
	isTransitive bool
	// staysInInstance is true when changes in other instances of the read's own module do not count.
	staysInInstance bool
}

// blockWaits are the waits of one block, and the reasons that they come to.
type blockWaits struct {
	all []wait
	// differByInstance is false when every instance of the module has the same reasons, which are then kept under nil.
	differByInstance bool
	reasons          memo.Map[*planmodel.Module, []Reason]
}

// NewRule makes the rule for a configuration.
func NewRule(plan *planmodel.Plan, cfg *config.Config) *Rule {
	return (&Rule{Graph: &Graph{config: cfg}, plan: plan, config: cfg}).Counting((*planmodel.Instance).Pending)
}

// Counting returns the same rule for a later plan, which has only some of this one's changes.
func (r *Rule) Counting(pending func(*planmodel.Instance) bool) *Rule {
	changes := &pendingChanges{plan: r.plan, graph: r.Graph, pending: pending, above: map[viewpoint]*Upstream{}}
	return &Rule{Graph: r.Graph, plan: r.plan, config: r.config, changes: changes}
}

// Reasons returns every ground on which a read waits. Instances share the list, so the caller must not change it.
func (r *Rule) Reasons(read *planmodel.Instance) []Reason {
	resource := r.config.ResourceOf(read)
	if resource == nil {
		return nil
	}
	if !r.plan.Version.AtLeast(0, 13, 0) {
		return r.reasonsBefore013(resource, read)
	}
	waits := r.waitsOf(resource)
	var within *planmodel.Module
	if isRepeated := read.Module.Address != read.Module.Path; isRepeated && waits.differByInstance {
		within = read.Module
	}
	return waits.reasons.Once(within, func() []Reason { return r.reasonsFrom(waits.all, within) })
}

// HasConditions is true when a precondition or postcondition widens what the data source waits for.
func (r *Rule) HasConditions(resource *config.Resource) bool {
	return r.plan.Version.AtLeast(1, 2, 0) && (resource.HasConditions || !resource.Module.HasSource && r.plan.DataWithConditions[resource.Address()])
}

func (r *Rule) waitsOf(resource *config.Resource) *blockWaits {
	return r.waits.Once(resource, func() *blockWaits {
		all := slices.Concat(r.ownWaits(resource), r.waitsOfCallers(resource.Module))
		if r.HasConditions(resource) {
			all = append(all, wait{reason: Reason{Route: ByCondition}, target: NodeOf(resource), isTransitive: true, staysInInstance: true})
		}
		staysInInstance := slices.ContainsFunc(all, func(w wait) bool { return w.staysInInstance })
		return &blockWaits{all: all, differByInstance: staysInInstance && r.plan.Version.AtLeast(0, 15, 1)}
	})
}

// ownWaits come from what a data source's block names.
func (r *Rule) ownWaits(resource *config.Resource) (waits []wait) {
	add := func(route Route, ref config.Reference) {
		for _, target := range Targets(resource.Module, ref) {
			isTransitive := target.kind != resourceNode || !r.plan.Version.AtLeast(1, 1, 0)
			waits = append(waits, wait{reason: Reason{Route: route, Ref: ref}, target: target, isTransitive: isTransitive, staysInInstance: true})
		}
	}
	for _, ref := range resource.DependsOn {
		add(ByDependsOn, ref)
	}
	refs, named := resource.References(), map[planmodel.ResourceName]bool{}
	for _, ref := range refs {
		if ref.Kind == config.ToResource && ref.Resource.IsManaged() && !named[ref.Resource] && r.plan.Version.AtLeast(0, 14, 0) {
			named[ref.Resource] = true
			add(ByReference, ref)
		}
	}
	for _, whole := range r.wholeCalls(resource.Module, refs) {
		for _, w := range waitsOfCall(whole, Reason{Route: ByWholeModule, Whole: whole}) {
			w.staysInInstance = true
			waits = append(waits, w)
		}
	}
	return waits
}

// waitsOfCallers come from the module calls around a data source, innermost first.
func (r *Rule) waitsOfCallers(module *config.Module) (waits []wait) {
	for call := module.Caller; call != nil; call = call.Parent.Caller {
		waits = append(waits, waitsOfCall(call, Reason{Route: ByModule, Call: call})...)
		for _, whole := range r.wholeCalls(call.Parent, call.References()) {
			waits = append(waits, waitsOfCall(whole, Reason{Route: ByModule, Call: whole, Whole: whole})...)
		}
	}
	return waits
}

// waitsOfCall has one wait for each entry of a call's depends_on.
func waitsOfCall(call *config.Call, reason Reason) (waits []wait) {
	for _, ref := range call.DependsOn {
		reason.Ref = ref
		for _, target := range Targets(call.Parent, ref) {
			waits = append(waits, wait{reason: reason, target: target, isTransitive: true})
		}
	}
	return waits
}

// reasonsFrom keeps the waits at which a change is pending, as seen from one module instance, or from any if that is nil.
func (r *Rule) reasonsFrom(waits []wait, module *planmodel.Module) (reasons []Reason) {
	for _, w := range waits {
		within, reason := module, w.reason
		if !w.staysInInstance {
			within = nil
		}
		if w.isTransitive {
			reason.Changes = r.changes.atOrAbove(w.target, within)
		} else {
			reason.Changes = r.changes.at(w.target, within)
		}
		if reason.Changes != nil && (reason.Route != ByCondition || !covers(reasons, reason.Changes)) {
			reasons = append(reasons, reason)
		}
	}
	return reasons
}

// covers is true when the reasons already account for each change. Of two lists of one
// block's changes, the shorter is a part of the longer, so their lengths decide.
func covers(reasons []Reason, changes *Upstream) bool {
	listed := map[string]int{}
	for _, reason := range reasons {
		for _, list := range reason.Changes.lists() {
			listed[list[0].Block()] = max(listed[list[0].Block()], len(list))
		}
	}
	return !slices.ContainsFunc(changes.lists(), func(list []*planmodel.Instance) bool { return listed[list[0].Block()] < len(list) })
}

func (r *Rule) reasonsBefore013(resource *config.Resource, read *planmodel.Instance) (reasons []Reason) {
	if len(resource.DependsOn) > 0 {
		return []Reason{{Route: Always, Ref: resource.DependsOn[0]}}
	}
	named := map[*planmodel.Instance]bool{}
	for _, ref := range resource.References() {
		if ref.Kind != config.ToResource || !ref.Resource.IsManaged() {
			continue
		}
		instance := read.Module.Instance(ref.Resource, planmodel.Key{})
		if instance == nil && len(ref.Rest) > 0 {
			instance = read.Module.Instance(ref.Resource, ref.Rest[0])
		}
		if instance != nil && !named[instance] && r.changes.counts(instance) {
			named[instance] = true
			reasons = append(reasons, Reason{Route: ByReference, Ref: ref, Changes: &Upstream{Instances: []*planmodel.Instance{instance}}})
		}
	}
	return reasons
}
