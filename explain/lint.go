package explain

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"tfexplain/explain/internal/remedy"
	"tfexplain/explain/internal/remedy/verify"
	"tfexplain/explain/internal/rules"
	"tfexplain/explain/internal/whatif"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
)

// LintOptions say what Lint is given, and what it is to give.
type LintOptions struct {
	// VarFiles override those that Terraform reads unasked.
	VarFiles []VarFile
	// ForPatch searches longer for a patch, and makes its files. With LoosenOrder, it may give some order of operations up.
	ForPatch, LoosenOrder bool
	// Repositories, if set, lets the root modules of one run share the scan of their repository.
	Repositories *Repositories
}

// Lint finds what would be needlessly replaced if something else changed. The patch may have no files.
func Lint(ctx context.Context, source *Source, options LintOptions) (*report.Lint, *Patch, error) {
	if err := source.config.LoadCalls(); err != nil {
		return nil, nil, err
	}
	l := &linter{Source: source, LintOptions: options, lint: &report.Lint{Report: report.Report{Level: report.Source}}}
	variables, defaulted, err := source.variables(options.VarFiles, l.lint)
	if err != nil {
		return nil, nil, err
	}
	asItIs, err := l.run(ctx, variables, "")
	if err == nil && !options.ForPatch {
		err = l.trySwitches(ctx, asItIs.Simulation, variables, defaulted)
	}
	if err != nil {
		return nil, nil, err
	}
	l.lint.Skipped = asItIs.sourceWarnings()
	if !source.config.Root.HasSource {
		l.lint.Skipped = append(l.lint.Skipped, report.Statement{Kind: report.UnitSourceMissing, Subject: source.search.Dirs[0]})
	}
	l.lint.Warnings = slices.Concat(l.lint.Skipped, l.lint.Warnings)
	if len(asItIs.Sampled) > 0 {
		l.warn(report.Statement{Kind: report.InstancesSampled, Names: asItIs.Sampled, Count: whatif.MaxFollowed})
	}
	if len(asItIs.unmeasured) > 0 {
		l.warn(report.Statement{Kind: report.TypesNotMeasured, Names: asItIs.unmeasured})
	}
	(&builder{analysis: asItIs.analysis, report: &l.lint.Report}).addPlaces()
	asItIs.accepted.Mark(&l.lint.Report)
	// Those behind a switch come last, and are no findings.
	l.lint.Findings = l.lint.Findings[:asItIs.hazards]
	return l.lint, asItIs.patch, nil
}

type linter struct {
	*Source
	LintOptions
	lint *report.Lint
}

func (l *linter) warn(warning report.Statement) { l.lint.Warnings = append(l.lint.Warnings, warning) }

// lintRun is the analysis of one set of values.
type lintRun struct {
	*whatif.Simulation
	*analysis
	hazards    int
	unmeasured []string
	patch      *Patch
}

// run adds the hazards that some values bring, and that the report does not have yet.
func (l *linter) run(ctx context.Context, variables map[string]cty.Value, turnedOn string) (*lintRun, error) {
	simulation, err := whatif.Simulate(l.config, variables)
	if err != nil {
		return nil, err
	}
	a, err := prepare(Evidence{Plan: simulation.Plan.Plan, Source: l.search}, l.config, Options{Repositories: l.Repositories})
	if err != nil {
		return nil, err
	}
	hazards, unmeasured, err := simulation.Hazards(ctx, a.selector)
	if err != nil {
		return nil, err
	}
	hazards = slices.DeleteFunc(hazards, func(found *whatif.Hazard) bool {
		return slices.ContainsFunc(l.lint.Hazards, func(known *report.Hazard) bool { return known.Address == found.Address && known.Action == found.Action })
	})
	findings, verdicts := make([][]*rules.Finding, len(hazards)), a.judgeBy(a.ahead)
	for n, hazard := range hazards {
		findings[n] = rules.Assess(hazard.Traced, verdicts, a.ahead, a.accepted.HoldsData)
	}
	request := remedy.Request{ForPatch: l.ForPatch, LoosensOrder: l.LoosenOrder, Command: "tfexplain lint --fix"}
	offerer := a.newOfferer(request)
	offerer.Source.IsMadeUp = true
	remedies, err := remedy.Find(ctx, slices.Concat(findings...), offerer, request, &verify.Model{Ahead: a.ahead, Source: offerer.Source, Text: offerer.Text})
	if err != nil {
		return nil, err
	}
	for n, hazard := range hazards {
		// The first instance speaks for the block, unless the patch leaves another.
		speaker := findings[n][max(slices.IndexFunc(findings[n], func(one *rules.Finding) bool { return !remedies.Status[one].Available }), 0)]
		hazard.Advice, hazard.Patch, hazard.Notes, hazard.Harm = remedies.Advice[speaker], remedies.Status[speaker], speaker.Notes, speaker.Harm
		l.add(hazard.Hazard, turnedOn)
	}
	return &lintRun{simulation, a, len(hazards), unmeasured, remedies.Patch}, nil
}

var effects = map[report.Action]report.Kind{report.Replace: report.WouldReplace, report.Update: report.WouldUpdateScript, report.Fail: report.WouldFailPlan}

func (l *linter) add(hazard *report.Hazard, turnedOn string) {
	switch {
	case !hazard.Patch.Available:
		hazard.Patch.Declined = cmp.Or(hazard.Patch.Declined, &report.Statement{Kind: report.NoSafeEditKnown})
	case turnedOn != "":
		hazard.Patch = report.PatchStatus{Declined: &report.Statement{Kind: report.OnlyWithSwitch, Other: turnedOn}}
	}
	effect := &report.Statement{Kind: effects[hazard.Action], Names: []string{hazard.Address}}
	if hazard.Grounds.Kind == report.ProviderIsUnknown {
		effect.Kind = report.WouldLoseProvider
	}
	hazard.Switch, hazard.Message.Other, hazard.Message.Because = turnedOn, turnedOn, effect
	// A mark goes on the line at the end of the chain, which is the one to change.
	hazard.Location, hazard.Chain = hazard.Steps[len(hazard.Steps)-1].Location, report.StepID(len(l.lint.Steps))
	l.lint.Steps = append(l.lint.Steps, report.Step{Statement: hazard.Message})
	l.lint.Hazards, l.lint.Findings = append(l.lint.Hazards, hazard), append(l.lint.Findings, hazard.Finding)
}

// trySwitches turns on each variable that is off by default, one at a time, since a module's authors lint its defaults.
func (l *linter) trySwitches(ctx context.Context, asItIs *whatif.Simulation, variables map[string]cty.Value, defaulted []string) error {
	var untried []string
	budget := whatif.MaxInstances
	for _, name := range defaulted {
		// A value that is left open gives each block that depends on it one instance.
		on, value := cty.DynamicVal, variables[name]
		switch isFlag := value.Type() == cty.Bool || l.config.Root.Variables[name].Type == cty.Bool; {
		case !planmodel.IsZero(value) || !isFlag && !asItIs.MayLeaveABlockEmpty(name):
			continue
		case isFlag:
			on = cty.True
		}
		if budget -= asItIs.Declared; budget < 0 {
			untried = append(untried, "var."+name)
			continue
		}
		changed := maps.Clone(variables)
		changed[name] = on
		if _, err := l.run(ctx, changed, "var."+name); err != nil {
			untried = append(untried, "var."+name)
		}
	}
	if len(untried) > 0 {
		l.warn(report.Statement{Kind: report.SwitchesNotTried, Names: untried})
	}
	return ctx.Err()
}
