package cli

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"tfexplain/explain"
	"tfexplain/explain/render"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

// explain gathers the evidence for one plan, and has the command analyse it.
func (r reader) explain(ctx context.Context, document planmodel.Document, from origin) render.Section {
	section := render.Section{Name: from.name}
	plan, folders := document.Plan, r.foldersFor(document, from)
	saved, wasFound := from.saved, false
	if saved == nil {
		r.progress.set("Looking for the saved plan")
		var file string
		saved, file = r.finder.find(plan, folders)
		wasFound = saved != nil
		if unit := terragruntUnit(file); unit != "" {
			section.Name, folders = unit, slices.Insert(folders, 0, filepath.Dir(file))
		}
	}
	if saved != nil {
		if section.Err = plan.Attach(saved); section.Err != nil {
			return section
		}
	}
	search := config.Search{Dirs: folders, Getenv: r.env.Getenv, PlanWritten: from.written}
	if r.source != "" {
		search.Dirs, search.Required = []string{r.source}, !r.anySource
	}
	evidence := explain.Evidence{Plan: plan, Source: search, Base: r.base, Planner: r.planner()}
	r.progress.set("Reading the source")
	section.Report, section.Err = r.analyse(ctx, evidence, r.options)
	if wasFound && errors.Is(section.Err, planmodel.ErrNotOwnSavedPlan) {
		// Nobody asked for this file, so that it cannot be used is no error.
		plan.Detach()
		section.Report, section.Err = r.analyse(ctx, evidence, r.options)
	}
	return section
}

// foldersFor lists where a plan's source and its saved plan may be, the likeliest first.
func (r reader) foldersFor(document planmodel.Document, from origin) (folders []string) {
	candidates := []string{r.source, from.folder}
	if filepath.IsLocal(document.Unit) {
		candidates = slices.Insert(candidates, 1, document.Unit)
	}
	if r.planFile != "" {
		candidates = append(candidates, filepath.Dir(r.planFile))
	}
	var seen []os.FileInfo
	for _, folder := range append(candidates, ".") {
		info, err := os.Stat(folder)
		if err == nil && info.IsDir() && !slices.ContainsFunc(seen, func(other os.FileInfo) bool { return os.SameFile(info, other) }) {
			folders, seen = append(folders, folder), append(seen, info)
		}
	}
	return folders
}
