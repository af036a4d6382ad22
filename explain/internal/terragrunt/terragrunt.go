// Package terragrunt works out which module a Terragrunt unit runs, and with what inputs. It runs nothing itself.
package terragrunt

import (
	"maps"
	"regexp"

	"github.com/zclconf/go-cty/cty"

	"tfexplain/explain/internal/eval"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

// Unit is what a folder's terragrunt.hcl says, with the files that it includes.
type Unit struct {
	// Source is the module's folder, from the unit's. It is "." if none is given, and "" if it is not on the disk.
	Source string
	// Inputs has an unknown value for each that cannot be worked out.
	Inputs map[string]cty.Value
	// IsPartial is true when there may be more inputs.
	IsPartial bool
}

var localSource = regexp.MustCompile(`^(\.\.?(/|$)|/|[A-Za-z]:/)`)

// Read takes the tree of a unit's folder. For any other folder, the unit has no inputs and runs the folder itself.
func Read(tree *config.Tree) (*Unit, error) {
	unit := &Unit{Source: ".", Inputs: map[string]cty.Value{}}
	if exists, _ := tree.Exists(config.UnitFileName); !exists {
		return unit, nil
	}
	own, err := config.LoadUnitFile(tree, config.UnitFileName)
	if err != nil {
		return nil, err
	}
	for _, include := range own.Includes {
		included, err := config.LoadUnitFile(tree, planmodel.TextOf(valueOf(own, include)))
		if unit.IsPartial = unit.IsPartial || err != nil; err == nil {
			unit.add(included)
		}
	}
	unit.add(own)
	return unit, nil
}

func (u *Unit) add(file *config.UnitFile) {
	if file.Source != nil {
		u.Source = ""
		if source := planmodel.TextOf(valueOf(file, file.Source)); localSource.MatchString(source) {
			u.Source = file.Tree.Relative(source)
		}
	}
	if file.Inputs == nil {
		return
	}
	inputs := valueOf(file, file.Inputs)
	if !planmodel.IsMapping(inputs) {
		// They may override any that came before.
		u.Inputs, u.IsPartial = map[string]cty.Value{}, true
	}
	maps.Copy(u.Inputs, planmodel.Members(inputs))
}

func valueOf(file *config.UnitFile, expr *config.Expr) cty.Value {
	plan := planmodel.NewMadeUp()
	evaluator := eval.New(plan.Plan, file.Config, eval.Planned{}, eval.Options{})
	return evaluator.In(evaluator.ScopeOf(plan.Root), expr).Data
}
