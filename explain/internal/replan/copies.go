// Package replan has Terraform plan a copy of the source, and says how far the new plan is evidence.
// It runs no process and gives no verdict: the command supplies a Planner, and the judge weighs the answers.
package replan

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"tfexplain/explain/internal/forecast"
	"tfexplain/explain/internal/judge"
	"tfexplain/explain/internal/memo"
	"tfexplain/explain/internal/stored"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

// Planner plans a copy, each time in a folder of another name. Its error is for a run that must not go on.
type Planner func(context.Context, Copy) (*Result, error)

// Copy says what to plan.
type Copy struct {
	// Saved gives the state, the workspace and the options.
	Saved   *planmodel.SavedPlan
	Version planmodel.Version
	// Dir is where Terraform ran, and Top the folder around it whose files a read may need. Both are absolute.
	Dir, Top string
	// Files take the place of those on disk. Their names are absolute, or relative to Dir.
	Files     map[string][]byte
	Variables map[string]cty.Value
}

// Result is a new plan. If there are failures, it lacks what depends on them, or is nil.
type Result struct {
	Plan     *planmodel.Plan
	Failures []Failure
	// RanGit is true if a program ran Git, which finds no repository in a copy.
	RanGit bool
	// LeftOut are the absolute paths below Top that the copy lacks.
	LeftOut []string
}

// Failure is an error of Terraform's, without its text, which may hold secrets.
type Failure struct {
	// Reason is in the planner's own words.
	Reason   string
	Address  string
	Location report.Location
}

// Copies plans copies of one plan's source.
type Copies struct {
	*forecast.Forecast
	Planner Planner

	altered memo.Map[string, bool]
}

// WhyNot says what is missing for any copy to be planned. It is nil if nothing is.
func (c *Copies) WhyNot() (why *report.Statement) {
	switch {
	case c.Plan.Saved == nil:
		return c.Explain(Failure{Reason: "it needs the saved plan. Name that as the plan, or give --plan-file FILE"})
	case c.Config.Tree == nil:
		return c.Explain(Failure{Reason: "it needs the initialised folder that made the plan. Run there, or give --source DIR"})
	case c.Plan.Errored || !c.Plan.Version.AtLeast(0, 15, 3):
		return c.Explain(Failure{Reason: "it needs a plan without errors, from Terraform 0.15.3 or later"})
	}
	c.Config.Root.Walk(func(module *config.Module) {
		if !module.OnDisk {
			why = cmp.Or(why, &report.Statement{Kind: report.ReplanFails, Subject: module.Path, Detail: "the initialised folder does not hold its source as it was planned"})
		}
	})
	return why
}

// Explain words a failure. Of what Terraform printed, it names only what the plan has too.
func (c *Copies) Explain(failure Failure) *report.Statement {
	why := &report.Statement{Kind: report.ReplanFails, Detail: failure.Reason, Location: failure.Location}
	if c.Plan.Find(failure.Address) != nil {
		why.Subject = failure.Address
	}
	for name, variable := range c.Config.Root.Variables {
		if failure.Location.IsKnown() && report.At(variable.Range) == failure.Location {
			why.Subject = "var." + name
		}
	}
	return why
}

// PlanPatched plans the source with other content in some files, and with all its waits.
func (c *Copies) PlanPatched(ctx context.Context, files map[string][]byte) (*Result, error) {
	patched, err := c.Config.Patched(files)
	if err != nil {
		return &Result{Failures: []Failure{{Reason: "its source does not load"}}}, nil
	}
	all := map[string][]byte{}
	maps.Copy(all, files)
	maps.Copy(all, confined(c.Plan, patched).files())
	return c.plan(ctx, all)
}

func (c *Copies) plan(ctx context.Context, files map[string][]byte) (*Result, error) {
	tree, variables := c.Config.Tree, maps.Clone(c.Plan.Variables)
	// A plan keeps no ephemeral value, so that must come from the environment again.
	maps.DeleteFunc(variables, func(name string, _ cty.Value) bool {
		return c.Config.Root.Variables[name] == nil || c.Config.Root.Variables[name].Ephemeral
	})
	return c.Planner(ctx, Copy{Saved: c.Plan.Saved, Version: c.Plan.Version, Dir: tree.WorkDir(), Top: c.top(), Files: files, Variables: variables})
}

func (c *Copies) top() string {
	return cmp.Or(c.Config.Tree.Repository, c.Config.Tree.Unit, c.Config.Tree.Dir)
}

// Twin returns the instance that has an instance's deployed object in a new plan, or nil if that plan did not get so far.
func Twin(instance *planmodel.Instance, plan *planmodel.Plan) *planmodel.Instance {
	for _, moved := range plan.Moved {
		if moved.MovedFrom == instance.Address() {
			return moved
		}
	}
	if twin := plan.Find(instance.Address()); twin != nil && twin.Change != nil {
		return twin
	}
	return nil
}

// IsGone is true when a new plan keeps the object that a change would replace, or the values that it would update.
func IsGone(change *judge.Change, twin *planmodel.Instance) bool {
	return twin != nil && !twin.Replaced() && !twin.Removed() && (change.Action != report.Update || keepsValues(twin, change.Paths))
}

func keepsValues(twin *planmodel.Instance, paths []planmodel.Path) bool {
	return !twin.Changes() || !slices.ContainsFunc(paths, func(path planmodel.Path) bool {
		planned := twin.Planned().At(path)
		return !planned.IsWhollyKnown() || stored.Of(twin, path).CompareKnown(twin.Deployed().At(path), planned) != stored.Same
	})
}
