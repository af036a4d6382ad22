// Package values is the one place where values enter a report, and decides which of them stay hidden.
package values

import (
	"regexp"
	"strings"

	udiff "github.com/aymanbagabas/go-udiff"
	"github.com/zclconf/go-cty/cty"

	"tfexplain/explain/internal/bootscript"
	"tfexplain/explain/internal/edits"
	"tfexplain/explain/internal/eval"
	"tfexplain/explain/internal/forecast"
	"tfexplain/explain/internal/stored"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
)

// maxShownBytes bounds a value that is printed or diffed.
const maxShownBytes = 1 << 20

// Shower prepares values for printing.
type Shower struct {
	*forecast.Forecast
	history *edits.Finder
	secrets *secrets
}

// NewShower makes a Shower for one plan.
func NewShower(ahead *forecast.Forecast, history *edits.Finder) *Shower {
	return &Shower{ahead, history, &secrets{Worlds: ahead.Worlds, origins: map[*eval.Origin]bool{}, inputs: map[*planmodel.Instance]bool{}}}
}

// Changes shows what becomes of some parts of an instance.
func (s *Shower) Changes(instance *planmodel.Instance, paths []planmodel.Path) (changes []report.ValueChange) {
	for _, path := range paths {
		change := report.ValueChange{Attribute: bootscript.Label(path), Hidden: s.secrets.reasonToHide(instance, path[0].Name)}
		if change.Hidden == nil {
			change = s.valueChange(instance, path)
		}
		changes = append(changes, change)
	}
	return changes
}

func (s *Shower) valueChange(instance *planmodel.Instance, path planmodel.Path) report.ValueChange {
	change := report.ValueChange{Attribute: bootscript.Label(path)}
	before, after := s.bothSides(instance, path)
	form := layout{byStructure: true}
	old, coming, isShowable := layOut(form, before, after)
	if isShowable && old == coming && !planmodel.Identical(before, after) {
		// The documents may differ in their layout alone.
		form = layout{}
		old, coming, isShowable = layOut(form, before, after)
	}
	switch {
	case !isShowable:
		change.Hidden = &report.Statement{Kind: report.IsTooLargeToShow}
		return change
	case s.secrets.occurIn(instance, before) || s.secrets.occurIn(instance, after):
		change.Hidden = holdsSensitive
		return change
	}
	isDiffable := old != coming && after.IsKnown() && !bootscript.IsDigest(old) && strings.Contains(old+coming, "\n")
	if !before.IsNull() {
		old = s.withhold(instance, path, old, coming, form)
	}
	if isDiffable {
		change.Diff = diff(old, coming)
	} else {
		change.Before, change.After = old, coming
	}
	return change
}

// bothSides returns the deployed and the coming value, predicted where the plan does not know it, and from behind a digest where that can be done.
func (s *Shower) bothSides(instance *planmodel.Instance, path planmodel.Path) (before, after cty.Value) {
	before, after = instance.Deployed().At(path), instance.Planned().At(path)
	comparison := forecast.Comparison{Relation: forecast.Undecided}
	if instance.Updated() || instance.Replaced() {
		comparison = s.Value(instance, path)
	}
	predicted := s.Future.ArgumentAt(instance, path).Data
	switch {
	case after.IsWhollyKnown() || !predicted.IsWhollyKnown() || predicted.IsNull():
	case comparison.IsSame():
		after = before
	default:
		after = predicted
	}
	if texts := comparison.Texts; texts != nil && len(texts.Path) == len(path) {
		after = cty.StringVal(*texts.Coming)
		if texts.Deployed != nil {
			before = cty.StringVal(*texts.Deployed)
		}
	}
	if form := stored.Of(instance, path); form.Digest(planmodel.TextOf(before)) != nil {
		if script := s.asDeployed(instance, path).Data; script != cty.NilVal && form.Holds(before, script) {
			before = script
		}
	}
	return before, after
}

func layOut(form layout, before, after cty.Value) (old, coming string, isShowable bool) {
	old, oldErr := form.of(before)
	coming, comingErr := form.of(after)
	return old, coming, oldErr == nil && comingErr == nil && max(len(old), len(coming)) <= maxShownBytes
}

var trailingBlanks = regexp.MustCompile(`(?m)\S[ \t]+\r?$`)

func diff(old, coming string) string {
	if bootscript.Squeeze(bootscript.ToLF(old)) != bootscript.Squeeze(bootscript.ToLF(coming)) {
		// Line endings would bury the change in content.
		return udiff.Unified("deployed", "planned", bootscript.ToLF(old), bootscript.ToLF(coming))
	}
	return trailingBlanks.ReplaceAllStringFunc(udiff.Unified("deployed", "planned", old, coming), strings.NewReplacer(" ", "·", "\t", "→").Replace)
}
