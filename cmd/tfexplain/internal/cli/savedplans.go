package cli

import (
	"reflect"
	"slices"
	"sync"

	"tfexplain/planmodel"
)

// maxUnlikelyFiles keeps the search cheap in a folder of many files. To miss the saved plan only weakens the answer.
const maxUnlikelyFiles = 200

// savedPlanFinder finds the saved plan that a JSON plan came from. It looks through each folder once.
type savedPlanFinder struct {
	// byTime gives the paths of a folder's saved plans by when they were made.
	byTime func(folder string) map[string][]string
	// copiesBelow gives the working copies of the Terragrunt units at or below a folder.
	copiesBelow func(folder string) []string
}

func oncePerFolder[Found any](search func(folder string) Found) func(folder string) Found {
	var searches sync.Map
	return func(folder string) Found {
		once, _ := searches.LoadOrStore(folder, sync.OnceValue(func() Found { return search(folder) }))
		return once.(func() Found)()
	}
}

// find returns nil unless one saved plan in the folders is provably this one, and no other could be.
func (f *savedPlanFinder) find(plan *planmodel.Plan, folders []string) (own *planmodel.SavedPlan, path string) {
	if plan.Timestamp == "" {
		return nil, ""
	}
	// Under Terragrunt the saved plan names the unit. Otherwise it adds nothing to a plan without changes.
	var searched []string
	if len(plan.Changes) > 0 || plan.Errored {
		searched = slices.Clone(folders)
	}
	for _, folder := range folders {
		searched = append(searched, f.copiesBelow(folder)...)
	}
	for _, folder := range searched {
		for _, candidate := range f.byTime(folder)[plan.Timestamp] {
			saved, err := planmodel.OpenSavedPlan(candidate)
			switch {
			case err != nil || !saved.IsOriginOf(plan):
			case own == nil:
				own, path = saved, candidate
			case own.Workspace != saved.Workspace || !reflect.DeepEqual(own.Source, saved.Source),
				terragruntUnit(candidate) != terragruntUnit(path) && terragruntUnit(path) != "":
				return nil, ""
			case terragruntUnit(candidate) != "":
				// The working copy says more than a copy of the file elsewhere.
				path = candidate
			}
		}
	}
	return own, path
}

func savedPlansByTime(folder string) map[string][]string {
	byTime := map[string][]string{}
	for _, file := range planFilesIn(folder, maxUnlikelyFiles) {
		if file.kind == planmodel.SavedFile {
			made := planmodel.SavedPlanTime(file.path)
			byTime[made] = append(byTime[made], file.path)
		}
	}
	return byTime
}
