package offers

import (
	"path"
	"slices"
	"strings"

	"tfexplain/explain/internal/bootscript"
	"tfexplain/explain/internal/deferral"
	"tfexplain/explain/internal/eval"
	"tfexplain/explain/internal/forecast"
	"tfexplain/explain/internal/patch"
	"tfexplain/explain/internal/rules"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

const (
	restoreLF         report.Kind = "restore_bytes.lf"
	restoreEndings    report.Kind = "restore_bytes.line_endings"
	restoreWhitespace report.Kind = "restore_bytes.whitespace"
	restoreEncoding   report.Kind = "restore_bytes.encoding"
	restoreByHand     report.Kind = "restore_bytes.by_hand"
)

// restoreBytes has a patch only for what a checkout has converted to CRLF. Other bytes may matter to whatever else uses the text.
func restoreBytes(o *Offerer, finding *rules.Finding) (offers []*Offer) {
	if finding.Verdict != report.Cosmetic || finding.Follows != "" {
		return nil
	}
	kind, comparison := restoreEncoding, o.All(finding.Instance, finding.Paths)
	if slices.Contains(comparison.Cosmetic, bootscript.LineEndings) {
		kind = restoreEndings
	} else if slices.Contains(comparison.Cosmetic, bootscript.Whitespace) {
		kind = restoreWhitespace
	}
	byHand := &Offer{do: report.Statement{Kind: kind, Attribute: finding.Attributes()[0], Location: report.At(finding.Range)}, Declined: patch.RefuseFor(restoreByHand, "")}
	if kind != restoreEndings {
		return []*Offer{byHand}
	}
	if byHand.Declined = o.whyNoFileIsConverted(finding, comparison.Texts); byHand.Declined != nil {
		return []*Offer{byHand}
	}
	name := comparison.Texts.Path[0].Name
	read := o.filesReadFor(finding.Instance, name, map[*eval.Origin]bool{})
	for _, files := range [][]string{read, slices.Concat(read, o.heredocFiles(finding.Instance, name))} {
		convert := func(change *patch.Change) error {
			for _, file := range files {
				change.ConvertToLF(file)
			}
			return nil
		}
		if draft := o.Text.NewChange(); convert(draft) == nil && !draft.IsEmpty() {
			converted := slices.DeleteFunc(draft.Files(), func(file string) bool { return path.Base(file) == ".gitattributes" })
			offers = append(offers, &Offer{do: report.Statement{Kind: restoreLF, Names: converted}, edit: convert})
		}
	}
	if len(offers) == 0 {
		byHand.Declined = patch.RefuseFor(restoreByHand, "")
	}
	return append(offers, byHand)
}

func (o *Offerer) whyNoFileIsConverted(finding *rules.Finding, texts *forecast.Texts) error {
	if err := o.Text.Open(o.Config.Root); o.Config.Tree == nil {
		return err
	}
	if texts == nil || texts.Deployed == nil || texts.Coming == nil {
		return patch.RefuseFor(report.DeployedScriptUnknown, "")
	}
	if now, ok := planmodel.Text(o.Planned.ArgumentAt(finding.Instance, texts.Path).Data); ok {
		script, _ := bootscript.Decode(now)
		if coming, _ := bootscript.Decode(*texts.Coming); script.Text != coming.Text {
			return patch.RefuseFor(report.ScriptNotAsPlanned, "")
		}
	}
	return nil
}

// filesReadFor returns the editable files that an argument is made from, through data sources too.
func (o *Offerer) filesReadFor(instance *planmodel.Instance, name string, seen map[*eval.Origin]bool) (files []string) {
	o.Planned.Argument(instance, name).Origin.Walk(seen, func(origin *eval.Origin) bool {
		switch {
		case origin.Kind == eval.File:
			if content, err := o.Text.Read(origin.Name); content != nil && err == nil && o.Text.CheckWritable(origin.Name) == nil {
				files = append(files, origin.Name)
			}
		case origin.Kind == eval.Attribute && origin.Instance.Resource.IsData() && o.Config.ResourceOf(origin.Instance) != nil:
			for _, argument := range o.Config.ResourceOf(origin.Instance).Body.Names() {
				files = append(files, o.filesReadFor(origin.Instance, argument, seen)...)
			}
		}
		return true
	})
	return files
}

// heredocFiles returns the editable source files with a heredoc that an argument mentions.
func (o *Offerer) heredocFiles(instance *planmodel.Instance, name string) (files []string) {
	resource := o.Config.ResourceOf(instance)
	add := func(module *config.Module, exprs ...*config.Expr) {
		// A variable's value is written in the calling module.
		if module.Caller != nil {
			_ = o.Text.Open(module.Caller.Parent)
		}
		_ = o.Text.Open(module)
		for _, expr := range exprs {
			if expr != nil && o.Text.IsOpen(expr.Range.Filename) && strings.Contains(o.Text.Text(expr.Range), "<<") {
				files = append(files, expr.Range.Filename)
			}
		}
	}
	add(resource.Module, resource.Body.Attributes[name])
	o.Rule.Graph.Walk(deferral.Targets(resource.Module, resource.Body.ReferencesOf(name)...), func(node deferral.Node) bool {
		add(node.Module, node.Expressions()...)
		return len(node.Expressions()) > 0
	})
	return files
}
