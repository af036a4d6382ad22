package rules

import (
	"slices"
	"strings"

	"tfexplain/explain/internal/bootscript"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

// The kind of a note's message is CODE.SECTION.
const (
	dataLoss            report.Kind = "data_loss.message"
	hiddenReplacement   report.Kind = "hidden_replacement.message"
	ignoreChangesMisses report.Kind = "ignore_changes_misses.message"
	restart             report.Kind = "restart.message"
)

// notesOn returns the notes that a finding deserves. Its block may be nil.
func notesOn(finding *Finding, block *config.Resource) (notes []report.Note) {
	if finding.Harm == report.LostData {
		message := report.Statement{Kind: dataLoss}
		if len(finding.Obstacles) > 0 {
			message.Because = &finding.Obstacles[0]
		}
		notes = noted(message)
	}
	if finding.Action == report.Update {
		notes = append(notes, noteScriptUpdate(finding)...)
	} else if finding.Action == report.Replace && block != nil {
		notes = append(notes, noteMissedIgnore(finding, block)...)
	}
	return notes
}

func noted(message report.Statement) []report.Note {
	code, _, _ := strings.Cut(string(message.Kind), ".")
	return []report.Note{{Code: code, Message: message}}
}

// noteScriptUpdate warns of an unknown script that plans an update, although a change to it
// replaces the machine, or else of an update that stops and starts the machine.
func noteScriptUpdate(finding *Finding) (notes []report.Note) {
	planned := finding.Instance.Planned()
	for _, path := range finding.Paths {
		script, _ := bootscript.At(finding.Instance.Resource.Type, path)
		if script.ReplaceFlag != "" && planned.Unknown(script.Name()) && planmodel.TextOf(planned.Get(script.ReplaceFlag)) == "true" {
			return noted(report.Statement{Kind: hiddenReplacement, Attribute: script.ReplaceFlag})
		}
		if script.Restarts && !finding.Verdict.IsNeedless() {
			notes = noted(report.Statement{Kind: restart})
		}
	}
	return notes
}

// noteMissedIgnore points out an ignore_changes that names a sibling of the attribute that forces the replacement.
func noteMissedIgnore(finding *Finding, block *config.Resource) (notes []report.Note) {
	for _, forcing := range finding.Attributes() {
		isSibling := func(ignored planmodel.Path) bool { return areSiblings(block.Name.Type, ignored[0].Name, forcing) }
		if at := slices.IndexFunc(block.IgnoreChanges, isSibling); at >= 0 {
			notes = append(notes, noted(report.Statement{Kind: ignoreChangesMisses, Attribute: forcing, Other: block.IgnoreChanges[at][0].Name})...)
		}
	}
	return notes
}

// areSiblings is true for two attributes that give the same thing in different ways.
func areSiblings(resourceType, a, b string) bool {
	differInEncoding := strings.TrimSuffix(a, "_base64") == strings.TrimSuffix(b, "_base64")
	return a != b && (differInEncoding || holdsScript(resourceType, a) && holdsScript(resourceType, b))
}
