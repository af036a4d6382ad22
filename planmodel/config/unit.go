package config

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"
)

// UnitFileName is the file that makes a folder a Terragrunt unit.
const UnitFileName = "terragrunt.hcl"

// UnitFile is a Terragrunt unit's own file, or one that it includes. Its locals are those of the Config's root module.
type UnitFile struct {
	*Config
	// Source and Inputs are nil where they are not set. Includes give the paths of other files.
	Source, Inputs *Expr
	Includes       []*Expr
}

// LoadUnitFile reads a file on behalf of the unit that is the tree's folder.
func LoadUnitFile(tree *Tree, name string) (*UnitFile, error) {
	content, err := tree.ReadFile(name)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	file, err := ParseFile(name, withPaths(tree, name, content))
	if err != nil {
		return nil, err
	}
	unit := &UnitFile{Config: withoutPlan(tree, nil), Inputs: sourceExpr(file.body.Attributes["inputs"], nil)}
	unit.Root.HasSource, unit.Root.OnDisk, unit.Root.Dir = true, true, "."
	for _, block := range file.body.Blocks {
		for name, attribute := range block.Body.Attributes {
			switch expr := sourceExpr(attribute, nil); {
			case block.Type == "locals":
				unit.Root.Locals[name] = expr
			case block.Type == "terraform" && name == "source":
				unit.Source = expr
			case block.Type == "include" && name == "path":
				unit.Includes = append(unit.Includes, expr)
			}
		}
	}
	return unit, nil
}

var pathCall = regexp.MustCompile(`\b(get_(?:original_|parent_)?terragrunt_dir|get_repo_root|get_path_to_repo_root|find_in_parent_folders)\((?:"([\w./-]+)")?\)`)

// withPaths puts its result in the place of each call of a Terragrunt function that gives a path. Any other stays unknown.
func withPaths(tree *Tree, name string, content []byte) []byte {
	return pathCall.ReplaceAllFunc(content, func(call []byte) []byte {
		match, result := pathCall.FindStringSubmatch(string(call)), tree.Dir
		switch function, argument := match[1], match[2]; function {
		case "find_in_parent_folders":
			result = findAbove(tree, cmp.Or(argument, UnitFileName))
		case "get_repo_root", "get_path_to_repo_root":
			result = tree.Repository
		case "get_parent_terragrunt_dir":
			// In the unit's own file, it is the folder of one that is included.
			if result = ""; name != UnitFileName {
				result = filepath.Dir(tree.Absolute(name))
			}
		}
		if result == "" {
			return call
		}
		return []byte(strconv.Quote(filepath.ToSlash(result)))
	})
}

// findAbove returns "" if no folder above the tree's has something of that name, within its bounds.
func findAbove(tree *Tree, name string) string {
	for dir := filepath.Dir(tree.Dir); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if found, err := tree.Resolve(filepath.Join(dir, name)); err == nil {
			return found
		}
	}
	return ""
}
