// Package explain turns a plan into a report: what is replaced, why, whether it must be, and what to do.
// It is the only way into the engine, and every report that it returns is finished.
package explain

import (
	"cmp"
	"context"
	"os"
	"slices"
	"time"

	"tfexplain/explain/accept"
	"tfexplain/explain/internal/remedy"
	"tfexplain/explain/internal/remedy/callers"
	"tfexplain/explain/internal/replan"
	"tfexplain/explain/internal/rules"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

// Evidence says what is at hand: a plan, and where to look for more about it.
type Evidence struct {
	// Plan has its saved plan attached, if there is one.
	Plan   *planmodel.Plan
	Source config.Search
	// Base names the Git revision that is deployed. If it is empty, the history is searched for it.
	Base string
	// Planner, if set, is asked for new plans of copies of the source.
	Planner Planner
}

// A Planner has Terraform plan a Copy. Its NewPlan may have Failures.
type (
	Planner = replan.Planner
	Copy    = replan.Copy
	NewPlan = replan.Result
	Failure = replan.Failure
)

// Options say what the report may hold.
type Options struct {
	ShowValues bool
	// AuditReads fills the report's Audits.
	AuditReads bool
	// Progress, if set, is told of each change as it is reached.
	Progress func(done, total int)
	// Repositories, if set, lets the plans of one run share the scan of their repository.
	Repositories *Repositories
}

// Repositories is ready for use when it is zero.
type Repositories = callers.Repositories

// Patch is a checked change to the source. Unlike a report, it holds the source's text.
type Patch = remedy.Patch

// Explain traces and judges each finding of a plan, and says what to do about it.
func Explain(ctx context.Context, evidence Evidence, options Options) (*report.Report, error) {
	explained, _, err := explainWith(ctx, evidence, options, remedy.Request{})
	return explained, err
}

// Fix is Explain with a more thorough search for a patch, which it returns. The patch may have no files.
// With loosenOrder, it also holds the edits that end a finding only by giving some order up.
func Fix(ctx context.Context, evidence Evidence, options Options, loosenOrder bool) (*report.Report, *Patch, error) {
	return explainWith(ctx, evidence, options, remedy.Request{ForPatch: true, LoosensOrder: loosenOrder})
}

func explainWith(ctx context.Context, evidence Evidence, options Options, request remedy.Request) (*report.Report, *Patch, error) {
	// The source of a plan with nothing to explain is not read, unless the user named evidence that must be checked.
	if !evidence.Source.Required && evidence.Plan.Saved == nil && !options.AuditReads && !rules.MayFind(evidence.Plan) {
		accepted, err := evidence.acceptFiles(nil)
		if err != nil {
			return nil, nil, err
		}
		empty := emptyReport(evidence.Plan)
		accepted.Mark(empty)
		return empty, &Patch{}, nil
	}
	cfg, err := config.Load(evidence.Plan, evidence.Source)
	if err != nil {
		return nil, nil, err
	}
	defer cfg.Close()
	a, err := analyse(ctx, evidence, cfg, options, request)
	if err != nil {
		return nil, nil, err
	}
	return a.newBuilder().finish(), a.remedies.Patch, nil
}

// homeOf returns the folder whose accept files apply. Without source, it is the likeliest of those that were searched.
func (e Evidence) homeOf(tree *config.Tree) string {
	switch at := slices.IndexFunc(e.Source.Dirs, HasTerraformFiles); {
	case tree != nil:
		return cmp.Or(tree.Unit, tree.Dir)
	case at >= 0 || len(e.Source.Dirs) == 1:
		return e.Source.Dirs[max(at, 0)]
	}
	return "."
}

func (e Evidence) acceptFiles(tree *config.Tree) (*accept.List, error) {
	if len(e.Source.Dirs) == 0 {
		return &accept.List{}, nil
	}
	return accept.Load(e.homeOf(tree), e.Source.Getenv, time.Now())
}

// HasTerraformFiles is false for a folder that cannot be read.
func HasTerraformFiles(folder string) bool {
	entries, _ := os.ReadDir(folder)
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return config.HasSourceFiles([]string{entry.Name()}) })
}
