package offers

import (
	"cmp"
	"path"
	"strings"

	"tfexplain/explain/internal/eval"
	"tfexplain/explain/internal/patch"
	"tfexplain/explain/internal/rules"
	"tfexplain/explain/report"
	"tfexplain/planmodel/config"
)

// InOwnFiles turns advice about a line of a downloaded module to the call that brings it in: to the
// input that gives the finding's value where the advice is about that value, and else to its version.
func (o *Offerer) InOwnFiles(advice report.Advice, finding *rules.Finding) report.Advice {
	call := o.downloadOf(advice.Do.Location.File)
	if call == nil {
		return advice
	}
	inner := advice.Do
	inner.Location = report.Location{}
	advice.Do = report.Statement{Kind: report.InOtherVersion, Subject: call.Path(), Location: report.At(call.Range), Because: &inner}
	if advice.Code == "accept_change" || advice.Code == "keep_the_wait" || advice.Code == "untaint" || advice.Code == "fix_upstream" || advice.Code == "settle_drift" {
		// These ask for no edit there.
		inner.Location = advice.Do.Location
		advice.Do = inner
	} else if input := o.inputBehind(finding, call); input != "" && (inner.Attribute != "" || len(inner.Names) > 0) && len(finding.Reads) == 0 {
		advice.Do.Kind, advice.Do.Attribute, advice.Do.Location = report.ThroughInput, input, report.At(call.Arguments[input].Range)
	}
	return advice
}

// downloadOf returns the user's own call that brings in a file, or nil if the file is the user's own.
func (o *Offerer) downloadOf(file string) *config.Call {
	return o.downloads.Once(path.Dir(file), func() (call *config.Call) {
		if file == "" || o.Config.Downloads()[path.Dir(file)].Filename == "" {
			return nil
		}
		o.Config.Root.Walk(func(module *config.Module) {
			if module.Caller != nil && module.Caller.Range == o.Config.Downloads()[path.Dir(file)] {
				call = cmp.Or(call, module.Caller)
			}
		})
		return call
	})
}

// inputBehind returns the one input of a call that a finding's value is made from, or "".
func (o *Offerer) inputBehind(finding *rules.Finding, call *config.Call) string {
	var inputs []string
	seen := map[*eval.Origin]bool{}
	for _, path := range finding.Paths {
		o.ByMention.Argument(finding.Instance, path[0].Name).Origin.Walk(seen, func(origin *eval.Origin) bool {
			name := strings.TrimPrefix(origin.Name, "var.")
			if origin.Kind == eval.Variable && origin.Scope.Module.Caller == call && call.Arguments[name] != nil {
				inputs = append(inputs, name)
			}
			return origin.Kind != eval.Attribute
		})
	}
	if inputs = patch.Distinct(inputs); len(inputs) == 1 {
		return inputs[0]
	}
	return ""
}
