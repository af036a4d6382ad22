package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"

	"tfexplain/cmd/tfexplain/internal/terraform"
	"tfexplain/explain/render"
	"tfexplain/planmodel"
)

var errRemoteRun = errors.New("this file names a run on HCP Terraform")

// readSaved reads a saved plan directly where that gives the same report, and else has it shown.
// The origin has no saved plan if the file only names a remote run.
func (r reader) readSaved(ctx context.Context, name string, from origin) (plans []render.Section) {
	section := r.readDirectly(ctx, from)
	if from.saved != nil && !errors.Is(section.Err, planmodel.ErrNeedsShow) {
		return []render.Section{section}
	}
	tool, isInstalled := terraform.ToolFor(from.saved)
	switch {
	case !isInstalled && from.saved == nil:
		return unreadable(from.name, fmt.Errorf("%w, and %s is not installed to fetch its plan", section.Err, tool))
	case !isInstalled:
		return unreadable(from.name, fmt.Errorf("%s; and %s is not installed to show it: give its JSON, with --plan-file %s", section.Err.Error(), tool, name))
	}
	if err := r.showPlan(ctx, tool, name, from.saved, func(shown io.Reader) { plans = r.readStream(ctx, shown, from) }); err != nil {
		return unreadable(from.name, err)
	}
	return plans
}

func (r reader) readDirectly(ctx context.Context, from origin) render.Section {
	if from.saved == nil {
		return render.Section{Err: errRemoteRun}
	}
	if r.options.ShowValues {
		return render.Section{Err: planmodel.NeedsShow(errors.New("--show-values must know what the providers call sensitive"))}
	}
	plan, err := from.saved.Plan()
	if err != nil {
		return render.Section{Err: err}
	}
	return r.explain(ctx, planmodel.Document{Plan: plan}, from)
}

// showPlan has Terraform or OpenTofu turn a plan file into JSON, and hands that to consume as it comes.
func (r reader) showPlan(ctx context.Context, tool, name string, saved *planmodel.SavedPlan, consume func(io.Reader)) error {
	absolute, err := filepath.Abs(name)
	if err != nil {
		return err
	}
	r.workers.terraform.Lock()
	defer r.workers.terraform.Unlock()
	r.progress.set("Running " + tool + " show")
	needs := "the version and the initialised folder that made the plan"
	if saved == nil {
		needs = "the initialised folder, and a token with admin access to the workspace"
	}
	return terraform.Show(ctx, tool, r.initialisedFolder(name), absolute, needs, consume)
}

// initialisedFolder is where a plan can be shown, which takes its providers' schemas.
func (r reader) initialisedFolder(plan string) string {
	folders := []string{filepath.Dir(plan), "."}
	if r.source != "" {
		folders = append([]string{r.source}, folders...)
	}
	dataDir := cmp.Or(r.env.Getenv("TF_DATA_DIR"), ".terraform")
	isInitialised := func(folder string) bool { return isFolder(filepath.Join(folder, dataDir)) }
	return cmp.Or(firstFolder(folders, isInitialised), firstFolder(folders, hasTerraformFiles), ".")
}
