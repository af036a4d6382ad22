package cli

import (
	"context"
	"errors"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"time"

	"tfexplain/explain/render"
	"tfexplain/planmodel"
)

var errNoPlanBelow = errors.New("there is no plan in or below this folder: run `terraform plan -out=plan`, or `terragrunt run --all -- plan -out=plan`")

// readFolder explains every plan in and below a folder.
func (r reader) readFolder(ctx context.Context, top string) (plans []render.Section) {
	r.progress.set("Looking for plans")
	folders, err := foldersBelow(top)
	if err != nil {
		return []render.Section{{Name: top, Err: err}}
	}
	plans = inParallel(r.workers, groupPlanFiles(folders), func(files []planFile) []render.Section { return r.readTogether(ctx, files) })
	if len(plans) == 0 {
		return unreadable(top, errNoPlanBelow)
	}
	return plans
}

// groupPlanFiles returns the plans of each root module: those in its folder, or for a Terragrunt unit,
// those in its folder and its latest working copy. Terragrunt keeps the copies of earlier versions of the source.
func groupPlanFiles(folders []string) (groups [][]planFile) {
	groupOf, latestCopy := map[string]int{}, map[string][]planFile{}
	for _, folder := range folders {
		unit := terragruntUnit(folder + string(filepath.Separator))
		switch {
		case unit == "":
			groupOf[filepath.ToSlash(folder)] = len(groups)
			groups = append(groups, planFilesIn(folder, math.MaxInt))
		case isTerragruntCopy(folder):
			if files := planFilesIn(folder, math.MaxInt); lastWritten(files).After(lastWritten(latestCopy[unit])) {
				latestCopy[unit] = files
			}
		}
	}
	for _, unit := range slices.Sorted(maps.Keys(latestCopy)) {
		files := latestCopy[unit]
		at, ok := groupOf[unit]
		if !ok {
			// The search started within the cache.
			at, groups = len(groups), append(groups, nil)
		}
		// A file of the unit's own is also in the copy, under the same name.
		files = slices.DeleteFunc(files, func(copied planFile) bool {
			return copied.kind == planmodel.JSONFile && slices.ContainsFunc(groups[at], func(own planFile) bool {
				return filepath.Base(own.path) == filepath.Base(copied.path)
			})
		})
		groups[at] = append(groups[at], files...)
	}
	return groups
}

func lastWritten(files []planFile) (last time.Time) {
	for _, file := range files {
		if info, err := os.Stat(file.path); err == nil && info.ModTime().After(last) {
			last = info.ModTime()
		}
	}
	return last
}

// readTogether reads the plans of one root module. A saved plan whose JSON is among them is not read twice.
func (r reader) readTogether(ctx context.Context, files []planFile) (plans []render.Section) {
	var saved []planFile
	var shown []*planmodel.Plan
	for _, file := range files {
		if file.kind != planmodel.JSONFile {
			saved = append(saved, file)
			continue
		}
		read := r.readFile(ctx, file.path, func(plan *planmodel.Plan) { shown = append(shown, plan) })
		plans = append(plans, slices.DeleteFunc(read, func(plan render.Section) bool { return planmodel.IsOtherJSON(plan.Err) })...)
	}
	for _, file := range saved {
		if !isAmong(file, shown) {
			plans = append(plans, r.readFile(ctx, file.path, nil)...)
		}
	}
	return plans
}

func isAmong(file planFile, shown []*planmodel.Plan) bool {
	if len(shown) == 0 {
		return false
	}
	// What cannot be opened here is taken to be the file that the JSON was made from.
	if file.kind != planmodel.SavedFile {
		return true
	}
	saved, err := planmodel.OpenSavedPlan(file.path)
	return err == nil && slices.ContainsFunc(shown, saved.Fits)
}
