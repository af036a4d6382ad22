package forecast

import (
	"github.com/zclconf/go-cty/cty"

	"tfexplain/explain/internal/eval"
	"tfexplain/explain/internal/provider"
	"tfexplain/explain/internal/world"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
)

// nextPlanWorld holds what Terraform will know when it plans patched source.
type nextPlanWorld struct{ predictions }

func (w nextPlanWorld) Attribute(instance *planmodel.Instance, name string) eval.Value {
	planned := eval.Planned{}.Attribute(instance, name)
	switch {
	case instance.Planned() == nil || instance.Resource.IsData() && w.Future.Resource(instance) == nil:
		return planned
	case !instance.Resource.IsData():
		return w.managed.attribute(instance, name)
	case len(w.Pending.Reasons(instance)) > 0:
		return doubt(about(report.StillDeferred, instance))
	case instance.Deferred() && w.arguments.anyIs(instance, eval.Value.UnknownToTerraform):
		return world.HeldUp(w.arguments.all(instance))
	case !instance.Deferred() && !w.computesAnew(instance):
		return planned
	}
	return w.result(instance, name)
}

// computesAnew is true for a pure source that this plan has read, and whose arguments the patch changes.
func (w nextPlanWorld) computesAnew(read *planmodel.Instance) bool {
	source, isPure := provider.PureSourceOf(read.Resource.Type)
	return isPure && w.arguments.areKnown(read) && w.arguments.firstChanged(read, read.Planned(), source.Defaults) != ""
}

// patchOutranksPlan is true where a patch has given an argument another value than this plan shows, or has made it unknown.
func patchOutranksPlan(planned cty.Value, configured eval.Value) bool {
	if configured.Data.IsWhollyKnown() {
		return !planmodel.Agrees(configured.Data, planned)
	}
	return planned.IsWhollyKnown() && configured.UnknownToTerraform()
}
