package verify

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"tfexplain/explain/internal/memo"
	"tfexplain/explain/internal/patch"
	"tfexplain/explain/internal/replan"
	"tfexplain/explain/internal/rules"
	"tfexplain/explain/internal/trace"
	"tfexplain/explain/internal/world"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
)

// maxPlans bounds the patches that are planned in one search, since each takes as long as a plan.
const maxPlans = 16

// Terraform verifies by a plan of the patched source what the model has accepted.
type Terraform struct {
	Model  *Model
	Copies *replan.Copies
	// Warning is set if not even the source as it is can be planned. The model's word then stands.
	Warning *report.Statement
	// Err is set if the run must not go on.
	Err error

	plans memo.Map[string, *replan.Result]
}

// Verify finds fault with edits whose plan fails or adds a change, and takes back each outcome that the plan lacks.
func (t *Terraform) Verify(ctx context.Context, edits []*Edit) *Trial {
	trial := t.Model.Verify(ctx, edits)
	if len(trial.Faults) > 0 || t.Warning != nil || t.Err != nil {
		return trial
	}
	patched := t.plan(ctx, t.Model.Text.Patch(Changes(edits)).Files)
	if patched == nil {
		return &Trial{Faults: []Fault{{Err: patch.RefuseFor(report.TooManyFaults, "")}}}
	}
	if fault := t.faultOf(ctx, patched); t.Warning != nil || t.Err != nil {
		return trial
	} else if fault != nil {
		return &Trial{Faults: []Fault{{Err: patch.Refuse(*fault)}}}
	}
	predicted := trial.Outcome
	trial.Plan, trial.Outcome = patched.Plan, func(finding *rules.Finding) Outcome { return confirmed(predicted(finding), finding, patched.Plan) }
	return trial
}

// plan returns nil once too many patches have been planned.
func (t *Terraform) plan(ctx context.Context, patched []patch.File) *replan.Result {
	key, files := "", map[string][]byte{}
	for _, file := range patched {
		key, files[file.Name] = key+file.Name+"\x00"+string(file.After), file.After
	}
	return t.plans.Once(key, func() *replan.Result {
		if key != "" && len(t.plans) >= maxPlans {
			return nil
		}
		result, err := t.Copies.PlanPatched(ctx, files)
		t.Err = errors.Join(t.Err, err)
		return result
	})
}

// faultOf blames a patch only for what a copy without it does not have too.
func (t *Terraform) faultOf(ctx context.Context, patched *replan.Result) *report.Statement {
	if len(patched.Failures) == 0 && !slices.ContainsFunc(patched.Plan.Changes, t.isAdded) {
		return nil
	}
	switch unpatched := t.plan(ctx, nil); {
	case unpatched == nil:
	case len(unpatched.Failures) > 0:
		t.Warning = t.Copies.Explain(unpatched.Failures[0])
	case len(patched.Failures) > 0:
		return &report.Statement{Kind: report.PatchDoesNotPlan, Because: t.Copies.Explain(patched.Failures[0])}
	default:
		for _, change := range patched.Plan.Changes {
			if own := unpatched.Plan.Find(change.Address()); t.isAdded(change) && (own == nil || !t.isAdded(own) || own.Updated() != change.Updated()) {
				return &report.Statement{Kind: report.PatchAddsChange, Subject: change.Address()}
			}
		}
	}
	return nil
}

// isAdded is true when a new plan does something to a resource that the first one does not.
func (t *Terraform) isAdded(change *planmodel.Instance) bool {
	before := t.Copies.Plan.Find(cmp.Or(change.MovedFrom, change.Address()))
	switch {
	case !change.Resource.IsManaged() || !change.Changes():
		return false
	case before == nil || !before.Changes():
		return true
	case before.Updated():
		return !change.Updated() || slices.ContainsFunc(world.ChangedNames(change), func(name string) bool { return !slices.Contains(world.ChangedNames(before), name) })
	}
	return change.Removed() && !before.Removed()
}

// confirmed keeps what the model has predicted of a finding, as far as a plan bears it out.
func confirmed(predicted Outcome, finding *rules.Finding, plan *planmodel.Plan) Outcome {
	isGone := replan.IsGone(&finding.Change, replan.Twin(finding.Instance, plan))
	waits := func(step *trace.Step) bool {
		read := plan.Find(step.Read.Address())
		return read != nil && read.Deferred()
	}
	switch {
	case !predicted.Helps():
		return predicted
	case isGone && (predicted.IsGone || finding.Verdict.IsNeedless()):
		return Outcome{IsGone: true}
	case predicted.IsDecided && !slices.ContainsFunc(finding.NearReads, waits):
		return predicted
	}
	return Outcome{Grounds: &report.Statement{Kind: report.StaysInPatched}}
}

// AsPlanned counts the findings that destroy an object, without the edits and with them. It is nil unless Terraform has planned those.
func (t *Trial) AsPlanned(findings []*rules.Finding) *report.Tally {
	if t == nil || t.Plan == nil {
		return nil
	}
	counts := &report.Tally{}
	for _, finding := range findings {
		if finding.Action == report.Replace || finding.Action == report.Recreate {
			if counts.Replacements++; !replan.IsGone(&finding.Change, replan.Twin(finding.Instance, t.Plan)) {
				counts.Left++
			}
		}
	}
	return counts
}
