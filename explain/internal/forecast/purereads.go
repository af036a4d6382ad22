package forecast

import (
	"regexp"
	"strings"

	"tfexplain/explain/internal/bootscript"
	"tfexplain/explain/internal/eval"
	"tfexplain/explain/internal/provider"
	"tfexplain/explain/internal/world"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
)

// pureReads predicts the data sources that only compute.
type pureReads struct{ *Forecast }

// result renders the data source where it can, and else takes its last result if the arguments are the same.
func (p pureReads) result(read *planmodel.Instance, source provider.PureSource, name string) eval.Value {
	for _, impure := range source.Impure {
		if impure == name || !p.arguments.get(read, impure).Data.IsNull() {
			return doubt(about(report.NotOnlyItsArguments, read))
		}
	}
	previous := read.PreviousRead()
	rendered, canRender := p.rendered(read, name)
	switch {
	case source.Renderer == provider.RendersTemplate && callsOutside(p.arguments.get(read, "template")):
		// What it returned last time says nothing of what it will return.
		if canRender {
			return rendered.Remarked(eval.Remarks{Proof: about(report.CanBeRendered, read)})
		}
		return doubt(about(report.NotOnlyItsArguments, read))
	case previous.Has(name) && p.arguments.areKnown(read) && p.arguments.firstChanged(read, previous, source.Defaults) == "":
		ingredients := p.arguments.all(read)
		if canRender && planmodel.Identical(rendered.Data, previous.Get(name)) {
			// The rendering knows which arguments it has no use for, so it assumes less.
			ingredients = rendered
		}
		return eval.Known(previous.Get(name), eval.Remarks{Proof: about(report.HasSameArguments, read)}, ingredients)
	case canRender:
		return p.checkedAgainstLast(read, source, name, rendered)
	case !p.arguments.areKnown(read):
		return world.HeldUp(p.arguments.all(read))
	case previous == nil:
		return p.noPreviousRead(read)
	}
	return doubt(about(report.OnlyProviderComputes, read))
}

// outsideCall matches a call of a function that reads the disk, the clock or chance. Text that only looks like one costs little.
var outsideCall = regexp.MustCompile(`\b(file\w*|templatefile|abspath|pathexpand|timestamp|uuid|bcrypt)\s*(\(|/\*|#|//)`)

func callsOutside(template eval.Value) bool {
	text := planmodel.TextOf(template.Data)
	// The pattern is slow, and most templates have no bracket.
	return strings.Contains(text, "(") && outsideCall.MatchString(text)
}

func (p pureReads) rendered(read *planmodel.Instance, name string) (eval.Value, bool) {
	render := world.RendererOf(read, name)
	if render == nil || !p.Future.Resource(read).Module.HasSource {
		return eval.Value{}, false
	}
	value := render(p.Future, read, func(name string) eval.Value { return p.arguments.get(read, name) })
	return p.files.unlessRewritten(read, value), true
}

// checkedAgainstLast tries the renderer on the last read. If it does not give what the provider gave, it proves no difference.
func (p pureReads) checkedAgainstLast(read *planmodel.Instance, source provider.PureSource, name string, rendered eval.Value) eval.Value {
	remarks, previous := eval.Remarks{Proof: about(report.CanBeRendered, read)}, read.PreviousRead()
	if !previous.Has(name) {
		return rendered.Remarked(remarks)
	}
	if p.arguments.areKnown(read) {
		remarks.Edited = &report.Statement{Kind: report.ArgumentEdited, Subject: read.Address(), Attribute: p.arguments.firstChanged(read, previous, source.Defaults)}
	}
	again := world.RendererOf(read, name)(p.Future, read, func(name string) eval.Value { return eval.Known(previous.Get(name), eval.Remarks{}) })
	if theirs, ours := planmodel.TextOf(previous.Get(name)), planmodel.TextOf(again.Data); theirs != ours {
		if difference, err := bootscript.Compare(theirs, ours); err != nil || !difference.OnlyGzip {
			remarks.Inexact, rendered.Fragments = about(report.RenderedOtherwise, read), nil
		}
	}
	return rendered.Remarked(remarks)
}

func (e *evidence) noPreviousRead(read *planmodel.Instance) eval.Value {
	if e.Plan.Saved == nil {
		return doubt(&report.Statement{Kind: report.LastAnswerNotInJSON, Subject: read.Address(), Wants: report.SavedPlan})
	}
	return doubt(about(report.NoLastAnswer, read))
}
