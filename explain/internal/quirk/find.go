package quirk

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tfexplain/explain/internal/provider"
	"tfexplain/explain/internal/stored"
	"tfexplain/planmodel"
)

// Change is a part of a resource that is not planned as it is deployed.
type Change struct {
	Plan     *planmodel.Plan
	Instance *planmodel.Instance
	Path     planmodel.Path
	// IsConfigured is false when the source is known not to set the attribute.
	IsConfigured bool
	// Editing says what the history shows. It is asked only once a reason fits, since that may take time.
	Editing func() Editing
}

// Editing is what is known of whether somebody changed a value in the configuration.
type Editing int

// The answers.
const (
	CannotTell Editing = iota
	// Unedited is for a value that each revision gives as it is planned.
	Unedited
	Edited
	// Adopted is for a block that is new, though its object is not, as after `terraform import`.
	Adopted
)

// difference is a Change, or a part of one of its blocks, with the two values.
type difference struct {
	Change
	deployed, planned cty.Value
	// earlier holds the instance's other attributes as they were before the change.
	earlier *planmodel.Values
}

// Find returns the reason for a change that nobody made, or nil if none is known.
func Find(change Change) *Match {
	instance := change.Instance
	d := difference{change, instance.Deployed().At(change.Path), instance.Planned().At(change.Path), instance.Deployed()}
	if len(d.form().Changes(d.deployed, d.planned)) == 0 {
		return nil
	}
	for _, rule := range []func(difference) *Match{byRow, blockByBlock, inAnotherForm, byImport, byRefresh, byNewDefault} {
		// No reason outranks an edit that the history shows.
		if match := rule(d); match != nil && (d.editing() != Edited || match.Reason == provider.UndoesNeighbour) {
			match.Path = change.Path
			return match
		}
	}
	return nil
}

// Vanished returns the reason why the refresh no longer finds a resource, or nil if somebody may have deleted it.
func Vanished(instance *planmodel.Instance) *Match {
	d := difference{Change: Change{Instance: instance}, earlier: instance.Drift.Before}
	for _, row := range provider.QuirksOf(instance.Resource.Type) {
		if len(row.Paths) == 0 && d.othersFit(row) {
			return matchOf(row)
		}
	}
	return nil
}

// WasAppliedSo is true when the state had the planned value until the refresh, so that nobody has edited it since.
func WasAppliedSo(instance *planmodel.Instance, path planmodel.Path) bool {
	if instance.Drift == nil || instance.Drift.Before == nil {
		return false
	}
	form, applied, planned := stored.Of(instance, path), instance.Drift.Before.At(path), instance.Planned().At(path)
	return planned.IsKnown() && (form.CompareKnown(applied, planned) != stored.Different || form.Holds(applied, planned))
}

func (d difference) form() stored.Form { return stored.Of(d.Instance, d.Path) }

func (d difference) editing() Editing {
	if WasAppliedSo(d.Instance, d.Path) {
		return Unedited
	}
	return d.Editing()
}

// RunOut returns the reason why a provider blames a flag of its own, which need not change, or nil.
func RunOut(instance *planmodel.Instance, path planmodel.Path) *Match {
	d := difference{Change: Change{Instance: instance, Path: path}, earlier: instance.Deployed()}
	for _, row := range provider.QuirksOf(instance.Resource.Type) {
		if len(row.Settings) > 0 && covers(row, stored.Route(path)) && d.othersFit(row) && d.isRelated(row) {
			return matchOf(row)
		}
	}
	return nil
}

// blockByBlock explains a set of blocks of which each differs from a deployed one only as some row says.
func blockByBlock(d difference) (match *Match) {
	deployed, planned := planmodel.Elements(d.deployed), planmodel.Elements(d.planned)
	if len(deployed) < 2 || !planmodel.IsMapping(deployed[0]) {
		return nil
	}
	outer, editing := d.Path, d.editing
	blockPath := append(slices.Clip(outer), planmodel.Key{Kind: planmodel.IndexKey})
	isExplained := func(deployed, planned cty.Value) bool {
		found := match
		for _, path := range stored.Of(d.Instance, blockPath).Changes(deployed, planned) {
			part, inBlock := d, path[len(blockPath):]
			part.Path, part.deployed, part.planned = path, planmodel.At(deployed, inBlock), planmodel.At(planned, inBlock)
			// An index into a set leads nowhere in the state before the refresh.
			found = part.firstRow(editing)
			if found == nil {
				return false
			}
		}
		match = found
		return true
	}
	if !stored.PairUp(deployed, planned, isExplained) {
		return nil
	}
	return match
}

// inAnotherForm explains a value for which the provider plans a replacement, though it is known to be the deployed one.
func inAnotherForm(d difference) *Match {
	if !d.form().IsBlamed() || !d.form().Holds(d.deployed, d.planned) {
		return nil
	}
	return &Match{Reason: provider.OtherSpelling}
}

// byImport explains each known difference of a resource that this plan imports: it has no earlier apply to differ from.
func byImport(d difference) *Match {
	switch {
	case !d.Instance.Change.Importing:
		return nil
	case planmodel.IsZero(d.deployed):
		return &Match{Reason: provider.NotImported}
	}
	return &Match{Reason: provider.ImportDiffers}
}

// byRefresh explains what the refresh changed in a way that a person would not have.
func byRefresh(d difference) *Match {
	switch {
	case !WasAppliedSo(d.Instance, d.Path):
		return nil
	case stored.Reordered(d.deployed, d.planned):
		// In some lists the order is a setting, which somebody may have changed.
		return &Match{Reason: provider.OtherOrder, Inferred: true}
	case isSameButForCase(d.deployed, d.planned) && d.form().IsBlamed():
		return &Match{Reason: provider.LetterCase}
	case planmodel.IsEmpty(d.deployed) && d.form().IsBlamed():
		// What only a replacement can change, nobody is likely to have removed by hand.
		return &Match{Reason: provider.NotReadBack, Inferred: true}
	}
	return nil
}

// byNewDefault explains an argument that neither the state nor the source has, and the plan does.
func byNewDefault(d difference) *Match {
	_, isScalar := planmodel.Text(d.planned)
	if d.IsConfigured || !isScalar || !d.deployed.IsNull() || len(d.Path) > 1 || !d.form().IsBlamed() {
		return nil
	}
	return &Match{Reason: provider.NewDefault, Inferred: true}
}

func isSameButForCase(deployed, planned cty.Value) bool {
	return deployed.Type() == cty.String && planned.Type() == cty.String && strings.EqualFold(planmodel.TextOf(deployed), planmodel.TextOf(planned))
}
