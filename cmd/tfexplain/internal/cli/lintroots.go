package cli

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"tfexplain/explain"
	"tfexplain/explain/render"
)

// rootModule is a folder to lint. It has a source or an error.
type rootModule struct {
	dir    string
	source *explain.Source
	err    error
}

func (r rootModule) lint(ctx context.Context, options explain.LintOptions) (render.LintSection, *explain.Patch) {
	section := render.LintSection{Dir: filepath.ToSlash(r.dir), Err: r.err}
	if r.err != nil {
		return section, nil
	}
	lint, patch, err := explain.Lint(ctx, r.source, options)
	if section.Err = err; err == nil {
		section.Lint = *lint
	}
	return section, patch
}

// findRootModules loads each folder of Terraform files and each Terragrunt unit at or below the given folders,
// apart from those that another calls as a module. A folder that the user names is always a root module.
func findRootModules(workers *workers, tops []string, getenv func(string) string) ([]rootModule, error) {
	var dirs []string
	named, called, seen := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, top := range tops {
		if !isFolder(top) {
			return nil, fmt.Errorf("%s is not a folder; lint takes the folders of root modules, or one above them", top)
		}
		below, err := foldersBelow(top)
		if err != nil {
			return nil, fmt.Errorf("in %s: %w", top, err)
		}
		named[realPath(top)] = true
		for _, dir := range below {
			if real := realPath(dir); !seen[real] && (dir == below[0] || terragruntUnit(dir+"/") == "") {
				seen[real], dirs = true, append(dirs, dir)
			}
		}
	}
	roots := inParallel(workers, dirs, func(dir string) []rootModule {
		source, err := explain.LoadSource(dir, getenv)
		return []rootModule{{dir, source, err}}
	})
	for _, root := range roots {
		if root.err == nil {
			for _, dir := range root.source.CalledDirs() {
				called[realPath(dir)] = true
			}
		}
	}
	roots = slices.DeleteFunc(roots, func(root rootModule) bool {
		return errors.Is(root.err, explain.ErrNoModule) || called[realPath(root.dir)] && !named[realPath(root.dir)]
	})
	if len(roots) == 0 {
		return nil, fmt.Errorf("there are no Terraform files in or below %s that make a root module", strings.Join(tops, " or "))
	}
	return roots, nil
}

// realPath gives each folder one name. One that cannot be resolved keeps its own, and fails when it is loaded.
func realPath(dir string) string {
	absolute, err := filepath.Abs(dir)
	if err == nil {
		absolute, err = filepath.EvalSymlinks(absolute)
	}
	if err != nil {
		return dir
	}
	return absolute
}
