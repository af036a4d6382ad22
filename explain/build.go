package explain

import (
	"slices"

	"tfexplain/explain/internal/bootscript"
	"tfexplain/explain/internal/provider"
	"tfexplain/explain/internal/rules"
	"tfexplain/explain/internal/trace"
	"tfexplain/explain/internal/values"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
)

// builder copies what may be told from an analysis into a report. Nothing in the copy leads back to the plan.
type builder struct {
	*analysis
	report   *report.Report
	shown    *values.Shower
	findings map[*planmodel.Instance]*report.Finding
	steps    []listedStep
	stepIDs  map[*trace.Step]report.StepID
	causes   map[*trace.Summary]*report.Causes
}

// listedStep is a step of the report, with its causes as the report has them.
type listedStep struct {
	*trace.Step
	links []report.Link
}

func emptyReport(plan *planmodel.Plan) *report.Report {
	empty := &report.Report{Level: report.PlanJSON, Version: string(plan.Version), Program: "terraform", Errored: plan.Errored, Incomplete: plan.Incomplete}
	if len(plan.WithoutActions) > 0 {
		empty.Warnings = []report.Statement{{Kind: report.ActionsMissing, Names: plan.WithoutActions}}
	}
	return empty
}

func (a *analysis) newBuilder() *builder {
	b := &builder{
		analysis: a, report: emptyReport(a.Plan), shown: values.NewShower(a.ahead, a.history), findings: map[*planmodel.Instance]*report.Finding{},
		stepIDs: map[*trace.Step]report.StepID{}, causes: map[*trace.Summary]*report.Causes{},
	}
	lists := map[rules.List]*[]*report.Finding{
		rules.Findings: &b.report.Findings, rules.UnknownUpdates: &b.report.UnknownUpdates,
		rules.Destroys: &b.report.Destroys, rules.Failures: &b.report.Failures,
	}
	consequences := a.selector.Consequences()
	for _, found := range a.findings {
		finding := b.finding(found)
		*lists[found.List] = append(*lists[found.List], finding)
		if found.Object == found.Instance.Change {
			b.findings[found.Instance], finding.AlsoChanges = finding, consequences[found.Instance]
		}
	}
	b.report.Stages, b.report.WhyNoStages = a.stages.Stages, a.stages.WhyNot
	return b
}

// finish adds what is known only once every question has been asked, since modules load on demand.
func (b *builder) finish() *report.Report {
	switch {
	case b.Plan.Saved != nil:
		b.report.Level = report.SavedPlan
	case b.Config.Root.HasSource:
		b.report.Level = report.Source
	}
	switch {
	case b.Config.Tree != nil && b.Config.Tree.Unit != "":
		b.report.Program = "terragrunt"
	case b.Config.ByOpenTofu() || b.Plan.Saved != nil && b.Plan.Saved.ByOpenTofu:
		b.report.Program = "tofu"
	}
	b.copySteps()
	b.report.HasHistory = b.history.HasHistory()
	b.addHints(b.replanHints())
	b.addPlaces()
	if b.replanWarning != nil {
		b.report.Warnings = slices.Insert(b.report.Warnings, 0, *b.replanWarning)
	}
	b.report.Warnings = slices.Concat(b.sourceWarnings(), b.ahead.Warnings(), b.report.Warnings)
	b.accepted.Mark(b.report)
	if b.options.AuditReads {
		b.report.Audits = b.auditReads()
	}
	return b.report
}

func (b *builder) finding(found *rules.Finding) *report.Finding {
	instance := found.Instance
	finding := &report.Finding{
		Address: instance.Address(), Block: instance.Block(), Module: instance.Module.Path, Type: instance.Resource.Type, Action: found.Action,
		Attributes: found.Attributes(), IsScript: found.IsScript(), IsTriggered: instance.Triggered(), Location: report.At(found.Range),
		Pattern: patternOf(instance), IsUnknownUpdate: found.List == rules.UnknownUpdates,
		Harm: found.Harm, MayLoseData: found.MayLoseData, Reason: found.Reason, Obstacles: found.Obstacles, IsOnlyDeferred: found.IsOnlyDeferred,
		Verdict: found.Verdict, Follows: found.Follows, Replanned: found.Replanned, AfterStages: b.stages.After[found], HidesEdit: hidesEdit(found),
		Chain: b.step(found.Chain), Causes: b.causesOf(found.Summary), Notes: found.Notes,
		Advice: b.remedies.Advice[found], Patch: b.remedies.Status[found],
	}
	for _, path := range found.Paths {
		finding.ForcedBy = append(finding.ForcedBy, bootscript.Label(path))
	}
	finding.ForcedBy = slices.Compact(slices.Sorted(slices.Values(finding.ForcedBy)))
	if found.CreatedAs != nil {
		finding.CreatedAs = found.CreatedAs.Address()
	}
	if found.Grounds != nil {
		finding.Grounds = *found.Grounds
	}
	if resource := b.Config.ResourceOf(instance); found.Verdict == report.Unknown && !isProvidersOwn(found) {
		finding.LacksSource = finding.Grounds.Wants == report.Source || resource != nil && !resource.Module.HasSource
	}
	if b.options.ShowValues {
		finding.Values = b.shown.Changes(instance, found.Paths)
	}
	return finding
}

// hidesEdit is true when the roots say only why a value is unknown, and something else changes it behind that.
func hidesEdit(found *rules.Finding) bool {
	isKnown := !slices.ContainsFunc(found.Paths, func(path planmodel.Path) bool { return !found.Instance.Planned().At(path).IsWhollyKnown() })
	if isKnown || found.Verdict.IsAvoidable() {
		return false
	}
	return found.Verdict == report.Real && found.Follows == "" && !found.HasRoot(report.Expired) ||
		slices.ContainsFunc(found.Edits, func(edit report.Edit) bool { return !edit.Inferred && !edit.IsAtRoot })
}

// isProvidersOwn is true when known habits of the provider explain a finding in full, so that the source would add nothing.
func isProvidersOwn(found *rules.Finding) bool {
	return len(found.RootSteps) > 0 && !slices.ContainsFunc(found.RootSteps, func(step *trace.Step) bool {
		return step.Quirk == nil || step.Instance != found.Instance
	})
}

func patternOf(instance *planmodel.Instance) string {
	anyKey := func(key planmodel.Key) string {
		if key.Kind == planmodel.NoKey {
			return ""
		}
		return "[*]"
	}
	pattern := instance.Resource.String() + anyKey(instance.Key)
	for module := instance.Module; module.Parent != nil; module = module.Parent {
		pattern = "module." + module.Step.Name + anyKey(module.Step.Key) + "." + pattern
	}
	return pattern
}

func (b *builder) causesOf(summary *trace.Summary) *report.Causes {
	if b.causes[summary] == nil {
		causes := &report.Causes{Roots: slices.Clone(summary.Roots), Edits: summary.Edits}
		for n, step := range summary.RootSteps {
			causes.Roots[n].Step = b.step(step)
		}
		for _, read := range summary.Reads {
			listed := report.Read{Address: read.Read.Address(), Block: read.Read.Block(), Count: read.Count, Location: report.At(read.Range), Inferred: read.Inferred}
			if listed.Count > 0 {
				listed.Address = listed.Block
			}
			causes.Reads = append(causes.Reads, listed)
		}
		b.causes[summary] = causes
	}
	return b.causes[summary]
}

// step returns a step's index, after numbering it and its causes if they are new.
func (b *builder) step(step *trace.Step) report.StepID {
	if id, ok := b.stepIDs[step]; ok {
		return id
	}
	id := report.StepID(len(b.steps))
	b.stepIDs[step], b.steps = id, append(b.steps, listedStep{Step: step})
	links := make([]report.Link, len(step.Causes))
	for n, cause := range step.Causes {
		// A step that gathers a single cause adds nothing.
		for cause.Says.Kind == "" && len(cause.Causes) == 1 {
			cause = trace.Link{Step: cause.Causes[0].Step, Inferred: cause.Inferred || cause.Causes[0].Inferred}
		}
		links[n] = report.Link{Step: b.step(cause.Step), Inferred: cause.Inferred}
	}
	b.steps[id].links = links
	return id
}

// copySteps comes last, since a step is large and their number is not known before.
func (b *builder) copySteps() {
	b.report.Steps = make([]report.Step, len(b.steps))
	for id, step := range b.steps {
		b.addHints(step.Hints)
		b.report.Steps[id] = report.Step{Statement: step.Says, Roots: step.Roots, Edits: step.Edits, Causes: step.links}
		b.report.Steps[id].Location = report.At(step.Range)
		if len(step.Roots) > 0 && len(step.Path) > 0 {
			b.report.Steps[id].Changes = provider.Mirrored(bootscript.Label(step.Path))
		}
	}
}

// addHints keeps one of each kind, so that they do not crowd out the findings.
func (b *builder) addHints(hints []report.Statement) {
	for _, hint := range hints {
		if !slices.ContainsFunc(b.report.Hints, func(given report.Statement) bool { return given.Kind == hint.Kind }) {
			b.report.Hints = append(b.report.Hints, hint)
		}
	}
}
