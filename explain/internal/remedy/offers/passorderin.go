package offers

import (
	"cmp"
	"slices"
	"strings"

	"tfexplain/explain/internal/patch"
	"tfexplain/explain/report"
	"tfexplain/planmodel/config"
)

const (
	passTheOrder     report.Kind = "pass_order_in.advice"
	inputsDoNotOrder report.Kind = "pass_order_in.inputs_do_not"
	orderDescription report.Kind = "pass_order_in.description"
	cannotBePassed   report.Kind = "pass_order_in.ephemeral"
)

// passOrderIn keeps the whole order of a local module, and frees the reads that do not need it.
func passOrderIn(o *Offerer, w *wait) []*Offer {
	if w.tie != callDependsOn || !isLocal(w.call) || w.call.Parent.Downloaded || isBehindDownload(w) {
		return nil
	}
	if why := o.whyNeeded(w); why != nil {
		return unsafe(refusal(why))
	}
	call, entries := w.call, o.entriesOf(w.call)
	do := aboutCall(passTheOrder, call)
	if checkHasSource(call) == nil && slices.ContainsFunc(entries, func(e *entry) bool { return len(e.unordered) > 0 }) {
		do.Because = &report.Statement{Kind: inputsDoNotOrder}
	}
	keepsWaiting := func(read *config.Resource) bool {
		return !o.Source.IsFree(read) || slices.ContainsFunc(entries, func(e *entry) bool { return e.needed[placeOfResource(read)] != nil })
	}
	return []*Offer{{do: do, edit: func(change *patch.Change) error {
		return cmp.Or(o.removeEntries(change, call, entries), refusal(o.Source.WhyFileWaits(call)), waitInput{o, change, keepsWaiting}.give(call, call.DependsOn))
	}}}
}

// isBehindDownload is true when a downloaded module lies between a call and a read, so that the read would go on waiting.
func isBehindDownload(w *wait) bool {
	for inner := w.read.Module.Caller; inner != nil && inner != w.call; inner = inner.Parent.Caller {
		if !isLocal(inner) {
			return strings.HasPrefix(inner.Path(), w.call.Path()+".")
		}
	}
	return false
}
