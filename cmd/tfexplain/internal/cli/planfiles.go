package cli

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

const (
	// maxFolders bounds a search below a folder.
	maxFolders = 50_000

	terragruntCache = ".terragrunt-cache"
)

// planFile is a file that holds a plan, or is named as if it did.
type planFile struct {
	path string
	kind planmodel.FileKind
}

func suggestsPlan(name string) bool { return strings.Contains(strings.ToLower(name), "plan") }

// planFilesIn lists the plans in one folder. A plan may have any name, so it goes by content.
// It opens only so many of the files whose names do not suggest a plan.
func planFilesIn(folder string, maxUnlikely int) (files []planFile) {
	entries, _ := os.ReadDir(folder)
	unlikely := 0
	for _, entry := range entries {
		name := entry.Name()
		// macOS leaves ._NAME beside each file that it copies to another system.
		if entry.IsDir() || strings.HasPrefix(name, "._") || config.HasSourceFiles([]string{name}) || strings.Contains(name, ".tfstate") {
			continue
		}
		if !suggestsPlan(name) {
			unlikely++
			if unlikely > maxUnlikely {
				continue
			}
		}
		file := planFile{path: filepath.Join(folder, name)}
		file.kind = planmodel.KindOfFile(file.path)
		isJSON := filepath.Ext(name) == ".json"
		switch {
		case file.kind == planmodel.JSONFile && !isJSON && !suggestsPlan(name):
			// A script or a document may quote a plan.
		case file.kind != planmodel.OtherFile:
			files = append(files, file)
		case isJSON && suggestsPlan(name):
			// A failed `terraform show` leaves an empty file, which must not be passed over.
			files = append(files, planFile{file.path, planmodel.JSONFile})
		}
	}
	return files
}

// foldersBelow lists a folder and those below it, apart from hidden ones and those of package managers.
func foldersBelow(top string) (folders []string, err error) {
	// The separator makes the walk follow a link at the top.
	err = filepath.WalkDir(top+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		switch name := filepath.Base(path); {
		case err != nil || !entry.IsDir():
			return err
		case len(folders) > 0 && (name == "node_modules" || strings.HasPrefix(name, ".") && !strings.HasPrefix(name, ".terragrunt-")):
			return filepath.SkipDir
		case len(folders) == maxFolders:
			return fmt.Errorf("it holds more than the limit of %d folders", maxFolders)
		}
		folders = append(folders, filepath.Clean(path))
		return nil
	})
	return folders, err
}

// terragruntUnit returns the unit's folder for a path in Terragrunt's cache, and "" for any other.
func terragruntUnit(path string) string {
	unit, _, inCache := strings.Cut(filepath.ToSlash(path), terragruntCache+"/")
	if !inCache {
		return ""
	}
	return filepath.ToSlash(filepath.Clean(cmp.Or(unit, ".")))
}

// nameOfPlan is what a report calls the plan in a file.
func nameOfPlan(path string) string { return cmp.Or(terragruntUnit(path), path) }

// terragruntCopies lists the folders, below this one, in which Terragrunt runs Terraform.
func terragruntCopies(top string) []string {
	if !usesTerragrunt(top) {
		return nil
	}
	folders, _ := foldersBelow(top)
	return slices.DeleteFunc(folders, func(folder string) bool { return !isTerragruntCopy(folder) })
}

// usesTerragrunt is true when Terragrunt's configuration is in a folder or just below it. No other is worth a search.
func usesTerragrunt(folder string) bool {
	hasConfiguration := func(folder string) bool {
		return slices.ContainsFunc([]string{"terragrunt.hcl", "terragrunt.stack.hcl", "root.hcl"}, func(name string) bool {
			return exists(filepath.Join(folder, name))
		})
	}
	entries, _ := os.ReadDir(folder)
	return hasConfiguration(folder) || slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		return entry.IsDir() && hasConfiguration(filepath.Join(folder, entry.Name()))
	})
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// isTerragruntCopy tells the folder that Terraform ran in from the rest of the source that was copied with it.
func isTerragruntCopy(folder string) bool {
	return terragruntUnit(folder) != "" &&
		(exists(filepath.Join(folder, ".terragrunt-module-manifest")) || exists(filepath.Join(folder, ".terraform")))
}
