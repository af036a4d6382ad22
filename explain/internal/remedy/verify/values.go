package verify

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"tfexplain/explain/internal/bootscript"
	"tfexplain/explain/internal/deferral"
	"tfexplain/explain/internal/forecast"
	"tfexplain/explain/internal/patch"
	"tfexplain/explain/internal/world"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

// checkValues makes sure that the patch gives a resource no value other than the one it would get anyway.
func (p *patched) checkValues(resource *config.Resource) error {
	names := resource.Body.Names()
	if len(p.everywhere)+len(p.inBlock[resource.Block]) == 0 {
		names = slices.DeleteFunc(slices.Clone(names), func(name string) bool {
			return !slices.ContainsFunc(deferral.Targets(resource.Module, resource.Body.ReferencesOf(name)...), p.isTouched)
		})
	}
	for _, instance := range p.Source.Plan.InstancesOf(resource.Address()) {
		if instance.Removed() {
			continue
		}
		for _, name := range names {
			if kind := p.faultOfValue(instance, name); kind != "" {
				return patch.Refuse(report.Statement{Kind: kind, Subject: instance.Address(), Attribute: name})
			}
		}
	}
	return nil
}

// faultOfValue returns "" for an argument that the patch does no harm.
func (p *patched) faultOfValue(instance *planmodel.Instance, name string) report.Kind {
	was, now := p.Ahead.Planned.Argument(instance, name), p.next.Future.Argument(instance, name)
	switch {
	case now.Remarks().Stale && was.UnknownToTerraform() && !now.Data.IsWhollyKnown():
		return report.WouldBeStale
	case now.UnknownToTerraform() && was.Data.IsWhollyKnown() && !now.Remarks().Stale:
		return report.WouldBecomeUnknown
	case !now.Data.IsWhollyKnown() || sameContent(was.Data, now.Data):
		return ""
	}
	will := p.Ahead.Future.Argument(instance, name).Data
	if !will.IsWhollyKnown() || sameContent(will, now.Data) {
		return ""
	}
	if looksAlike(will, now.Data) && p.mayBeRestored(instance, world.PathTo(name), will, now.Data) {
		return ""
	}
	return report.WouldChangeValue
}

// mayBeRestored is true when other whitespace or line endings do a value no harm. A data source's users are checked in turn.
func (p *patched) mayBeRestored(instance *planmodel.Instance, path planmodel.Path, will, now cty.Value) bool {
	switch {
	case instance.Resource.IsData():
		return true
	case instance.Deployed() == nil:
		return will.Type() == cty.String && bootscript.BehaveAlike(planmodel.TextOf(will), planmodel.TextOf(now), "")
	}
	return p.Ahead.All(instance, []planmodel.Path{path}).Relation == forecast.OnlyInForm && p.next.All(instance, []planmodel.Path{path}).IsSame()
}

func sameContent(a, b cty.Value) bool {
	return alike(a, b, func(difference bootscript.Difference) bool { return difference.OnlyGzip })
}

func looksAlike(a, b cty.Value) bool {
	return alike(a, b, func(difference bootscript.Difference) bool { return len(difference.Cosmetic) > 0 })
}

// alike is true when two known values differ in nothing but strings whose difference is allowed.
func alike(a, b cty.Value, allowed func(bootscript.Difference) bool) bool {
	switch {
	case !a.IsWhollyKnown() || !b.IsWhollyKnown():
		return false
	case planmodel.Identical(a, b):
		return true
	case planmodel.IsMapping(a) && planmodel.IsMapping(b):
		return !slices.ContainsFunc(planmodel.MemberNames(a, b), func(name string) bool {
			return !alike(planmodel.Member(a, name), planmodel.Member(b, name), allowed)
		})
	case planmodel.IsSequence(a) && planmodel.IsSequence(b):
		return slices.EqualFunc(planmodel.Elements(a), planmodel.Elements(b), func(a, b cty.Value) bool { return alike(a, b, allowed) })
	case a.Type() != cty.String || b.Type() != cty.String:
		return false
	}
	difference, err := bootscript.Compare(planmodel.TextOf(a), planmodel.TextOf(b))
	return err == nil && allowed(difference)
}
