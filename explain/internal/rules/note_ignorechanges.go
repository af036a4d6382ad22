package rules

import (
	"strings"

	"tfexplain/explain/internal/forecast"
	"tfexplain/explain/report"
)

const ignoreChangesMisses report.Kind = "ignore_changes_misses.message"

// noteMissedIgnore points out an ignore_changes that names a sibling of the attribute that forces the replacement.
func noteMissedIgnore(ahead *forecast.Forecast, finding *Finding) (notes []report.Note) {
	resource := ahead.Planned.Resource(finding.Instance)
	if finding.Action != report.Replace || resource == nil {
		return nil
	}
	for _, forcing := range finding.Attributes() {
		for _, ignored := range resource.IgnoreChanges {
			if name := ignored[0].Name; areSiblings(resource.Name.Type, name, forcing) {
				notes = append(notes, noted(report.Statement{Kind: ignoreChangesMisses, Attribute: forcing, Other: name})...)
				break
			}
		}
	}
	return notes
}

// areSiblings is true for two attributes that give the same thing in different ways.
func areSiblings(resourceType, a, b string) bool {
	differInEncoding := strings.TrimSuffix(a, "_base64") == strings.TrimSuffix(b, "_base64")
	return a != b && (differInEncoding || holdsScript(resourceType, a) && holdsScript(resourceType, b))
}
