package offers

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"tfexplain/explain/internal/bootscript"
	"tfexplain/explain/internal/forecast"
	"tfexplain/explain/internal/patch"
	"tfexplain/explain/internal/rules"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
)

const (
	restoreLF           report.Kind = "restore_bytes.lf"
	restoreEndings      report.Kind = "restore_bytes.line_endings"
	restoreWhitespace   report.Kind = "restore_bytes.whitespace"
	restoreEncoding     report.Kind = "restore_bytes.encoding"
	restoreBreaksOthers report.Kind = "restore_bytes.crlf"
)

// restoreBytes lists the ways in which a cosmetic difference may be undone, smallest first.
func restoreBytes(o *Offerer, finding *rules.Finding) []*Offer {
	if finding.Verdict != report.Cosmetic || finding.Follows != "" {
		return nil
	}
	kind, comparison := restoreEncoding, o.All(finding.Instance, finding.Paths)
	if slices.Contains(comparison.Cosmetic, bootscript.LineEndings) {
		kind = restoreEndings
	} else if slices.Contains(comparison.Cosmetic, bootscript.Whitespace) {
		kind = restoreWhitespace
	}
	byHand := &Offer{do: report.Statement{Kind: kind, Attribute: finding.Attributes()[0], Location: report.At(finding.Range)}}
	passages, err := o.editablePassages(finding, comparison.Texts)
	if err != nil {
		byHand.Declined = err
		return []*Offer{byHand}
	}
	var offers []*Offer
	offer := func(kind report.Kind, edit func(*patch.Change)) {
		draft := o.Text.NewChange()
		edit(draft)
		if !draft.IsEmpty() {
			files := slices.DeleteFunc(draft.Files(), func(file string) bool { return path.Base(file) == ".gitattributes" })
			offers = append(offers, &Offer{
				do:   report.Statement{Kind: kind, Names: files},
				edit: func(change *patch.Change) error { edit(change); return nil },
			})
		}
	}
	deployed, _ := bootscript.Decode(*comparison.Texts.Deployed)
	coming, _ := bootscript.Decode(*comparison.Texts.Coming)
	if kind == restoreEndings {
		files := slices.DeleteFunc(slices.Clone(passages), func(p passage) bool { return !p.isFile })
		for _, chosen := range [][]passage{files, passages} {
			offer(restoreLF, func(change *patch.Change) { convertToLF(change, chosen) })
		}
	}
	// A passage may be that of another environment. Only one whose edit ends the finding by itself is shown to be this one's.
	for _, passage := range passages {
		offer(kind, func(change *patch.Change) { o.restoreGaps(change, passage, deployed, coming) })
	}
	if len(offers) == 0 {
		byHand.Declined = patch.RefuseFor(report.DifferenceNotFound, "")
		if strings.Count(deployed.Text, "\r") > strings.Count(coming.Text, "\r") {
			byHand.Declined = patch.RefuseFor(restoreBreaksOthers, "")
		}
	}
	return append(offers, byHand)
}

// editablePassages returns the text behind a finding's script, or why none can be edited.
func (o *Offerer) editablePassages(finding *rules.Finding, texts *forecast.Texts) ([]passage, error) {
	switch {
	case o.Config.Tree == nil:
		return nil, o.Text.Open(o.Config.Root)
	case texts == nil || texts.Deployed == nil || texts.Coming == nil:
		return nil, patch.RefuseFor(report.DeployedScriptUnknown, "")
	}
	if now, ok := planmodel.Text(o.Planned.ArgumentAt(finding.Instance, texts.Path).Data); ok {
		script, _ := bootscript.Decode(now)
		if coming, _ := bootscript.Decode(*texts.Coming); script.Text != coming.Text {
			return nil, patch.RefuseFor(report.ScriptNotAsPlanned, "")
		}
	}
	passages, err := o.passagesOf(finding.Instance, texts.Path[0].Name)
	if len(passages) == 0 {
		return nil, cmp.Or(err, patch.RefuseFor(report.DifferenceNotFound, ""))
	}
	return passages, nil
}

// convertToLF converts whole files, as the checkout did.
func convertToLF(change *patch.Change, passages []passage) {
	for _, passage := range passages {
		if !passage.isQuoted {
			change.ConvertEndings(passage.file, patch.LF)
		}
	}
}
