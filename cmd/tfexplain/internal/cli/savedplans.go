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
	mutex sync.Mutex
	// byTime holds, for each folder, the paths of its saved plans by when they were made.
	byTime map[string]map[string][]string
	// copies holds, for each folder, the working copies of the Terragrunt units at or below it.
	copies map[string][]string
}

func newSavedPlanFinder() *savedPlanFinder {
	return &savedPlanFinder{byTime: map[string]map[string][]string{}, copies: map[string][]string{}}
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
		for _, candidate := range f.madeAt(folder, plan.Timestamp) {
			saved, err := planmodel.OpenSavedPlan(candidate)
			switch {
			case err != nil || !saved.IsOriginOf(plan):
			case own == nil:
				own, path = saved, candidate
			case !isSamePlan(own, saved) || terragruntUnit(candidate) != terragruntUnit(path) && terragruntUnit(path) != "":
				return nil, ""
			case terragruntUnit(candidate) != "":
				// The working copy says more than a copy of the file elsewhere.
				path = candidate
			}
		}
	}
	return own, path
}

func isSamePlan(a, b *planmodel.SavedPlan) bool {
	return a.Workspace == b.Workspace && reflect.DeepEqual(a.Source, b.Source)
}

func (f *savedPlanFinder) copiesBelow(folder string) []string {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if _, ok := f.copies[folder]; !ok {
		f.copies[folder] = terragruntCopies(folder)
	}
	return f.copies[folder]
}

func (f *savedPlanFinder) madeAt(folder, timestamp string) []string {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.byTime[folder] == nil {
		byTime := map[string][]string{}
		for _, file := range somePlanFilesIn(folder, maxUnlikelyFiles) {
			if file.kind == planmodel.SavedFile {
				made := planmodel.SavedPlanTime(file.path)
				byTime[made] = append(byTime[made], file.path)
			}
		}
		f.byTime[folder] = byTime
	}
	return f.byTime[folder][timestamp]
}
