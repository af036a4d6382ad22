package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"tfexplain/cmd/tfexplain/internal/terraform"
	"tfexplain/explain"
	"tfexplain/explain/render"
	"tfexplain/planmodel"
)

var errRemoteRun = errors.New("this file names a run on HCP Terraform")

// readSaved reads a saved plan directly where that gives the same report, and else has it shown.
// The origin has no saved plan if the file only names a remote run.
func (r reader) readSaved(ctx context.Context, name string, from origin) (plans []render.Section) {
	needs, obstacle := "the initialised folder, and a token with admin access to the workspace", errRemoteRun
	if from.saved != nil {
		section := r.readDirectly(ctx, from)
		if !errors.Is(section.Err, planmodel.ErrNeedsShow) {
			return []render.Section{section}
		}
		needs, obstacle = "the version and the initialised folder that made the plan", section.Err
	}
	tool, isInstalled := terraform.ToolFor(from.saved)
	absolute, err := filepath.Abs(name)
	switch {
	case !isInstalled && from.saved == nil:
		err = fmt.Errorf("%w, and %s is not installed to fetch its plan", obstacle, tool)
	case !isInstalled:
		err = fmt.Errorf("%s; and %s is not installed to show it: give its JSON, with --plan-file %s", obstacle.Error(), tool, name)
	case err == nil:
		r.workers.terraform.Lock()
		defer r.workers.terraform.Unlock()
		r.progress.set("Running " + tool + " show")
		err = terraform.Show(ctx, tool, r.initialisedFolder(name), absolute, needs, func(shown io.Reader) { plans = r.readStream(ctx, shown, from) })
	}
	if err != nil {
		return unreadable(from.name, err)
	}
	return plans
}

func (r reader) readDirectly(ctx context.Context, from origin) render.Section {
	if r.options.ShowValues {
		return render.Section{Err: planmodel.NeedsShow(errors.New("--show-values must know what the providers call sensitive"))}
	}
	plan, err := from.saved.Plan()
	if err != nil {
		return render.Section{Err: err}
	}
	return r.explain(ctx, planmodel.Document{Plan: plan}, from)
}

// initialisedFolder is where a plan can be shown, which takes its providers' schemas.
func (r reader) initialisedFolder(plan string) string {
	folders := []string{filepath.Dir(plan), "."}
	if r.source != "" {
		folders = append([]string{r.source}, folders...)
	}
	dataDir := cmp.Or(r.env.Getenv("TF_DATA_DIR"), ".terraform")
	isInitialised := func(folder string) bool { return isFolder(filepath.Join(folder, dataDir)) }
	for _, wanted := range []func(string) bool{isInitialised, explain.HasTerraformFiles} {
		if at := slices.IndexFunc(folders, wanted); at >= 0 {
			return folders[at]
		}
	}
	return "."
}
