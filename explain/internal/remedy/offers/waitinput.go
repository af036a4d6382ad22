package offers

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfexplain/explain/codes"
	"tfexplain/explain/internal/deferral"
	"tfexplain/explain/internal/patch"
	"tfexplain/planmodel/config"
)

// valuesOf returns expressions that wait for what entries of a depends_on do. Each is a whole block, since an instance may not exist.
func valuesOf(module *config.Module, targets []config.Reference) (values []string, err error) {
	for _, ref := range targets {
		value := ref.Subject()
		isEphemeral := ref.Kind == config.ToLocal || ref.Kind == config.ToResource && !ref.Resource.IsManaged() && !ref.Resource.IsData() ||
			ref.Kind == config.ToVariable && module.Variables[ref.Name] != nil && module.Variables[ref.Name].Ephemeral
		if call := module.Calls[ref.Name]; ref.Kind == config.ToModule && call != nil {
			if len(ref.Rest) > 0 && !call.Repeats() && call.Enabled == nil {
				value += "." + ref.Rest[0].Name
			}
			for _, output := range call.Module().Outputs {
				isEphemeral = isEphemeral || output.Block != nil && output.Block.Body.Attributes["ephemeral"] != nil
			}
		}
		if isEphemeral {
			return nil, patch.RefuseFor(cannotBePassed, value)
		}
		values = append(values, value)
	}
	return patch.Distinct(values), nil
}

// waitInput is an input that carries no value of use, and that blocks name in their depends_on.
type waitInput struct {
	*Offerer
	change *patch.Change
	// keepsWaiting says which data sources wait for it. Every other sort of block does.
	keepsWaiting func(read *config.Resource) bool
}

// orderInput is the input's name, unless the module has a variable of that name for something else.
const orderInput = "wait_for"

// give hands a local module some targets, and makes its blocks and outputs wait for them.
func (in waitInput) give(call *config.Call, targets []config.Reference) error {
	values, err := valuesOf(call.Parent, targets)
	if err == nil {
		err = in.pass(call, values)
	}
	if err != nil {
		return err
	}
	return in.orderOutputs(call.Module())
}

// pass gives a call the input, and has the blocks of its module wait for it, through nested modules too.
func (in waitInput) pass(call *config.Call, values []string) error {
	module := call.Module()
	block, err := in.Text.Editable(call.Parent, call.Declaration, call.Path())
	if err == nil {
		err = in.Text.Open(module)
	}
	if err != nil {
		return err
	}
	name := in.nameIn(module)
	if module.Variables[name] == nil {
		if err := in.declare(module, name); err != nil {
			return err
		}
	}
	if existing := call.Arguments[name]; existing != nil {
		in.change.SetArgument(block, name, "["+strings.Join(append([]string{in.Text.Text(existing.Syntax.Range())}, values...), ", ")+"]")
	} else {
		in.change.AddToList(block, name, values)
	}
	for _, resource := range module.SortedResources() {
		if !in.isAwaitedBy(resource) {
			continue
		}
		if err := in.addWait(module, resource.Declaration, resource.DependsOn, resource.Address()); err != nil && !in.Source.IsOff(resource) {
			return err
		}
	}
	for _, name := range slices.Sorted(maps.Keys(module.Calls)) {
		if err := in.passOn(module.Calls[name]); err != nil {
			return err
		}
	}
	return nil
}

func (in waitInput) isAwaitedBy(resource *config.Resource) bool {
	return !resource.Name.IsData() || in.keepsWaiting(resource)
}

// passOn hands the input to a nested module. One that cannot be edited waits as a whole, as it did before.
func (in waitInput) passOn(nested *config.Call) error {
	isAwaited := false
	nested.Module().Walk(func(module *config.Module) {
		isAwaited = isAwaited || slices.ContainsFunc(module.SortedResources(), in.isAwaitedBy)
	})
	switch {
	case !isAwaited:
		return nil
	case isLocal(nested):
		return in.pass(nested, []string{"var." + in.nameIn(nested.Parent)})
	}
	return in.addWait(nested.Parent, nested.Declaration, nested.DependsOn, nested.Path())
}

// orderOutputs adds the wait to each output that takes nothing from a resource of the module, since its users waited too.
func (in waitInput) orderOutputs(module *config.Module) error {
	for _, name := range slices.Sorted(maps.Keys(module.Outputs)) {
		output, isOrdered := module.Outputs[name], false
		in.Rule.Graph.Walk(deferral.Targets(module, slices.Concat(output.Value.References, output.DependsOn)...), func(node deferral.Node) bool {
			isInside := strings.HasPrefix(node.Module.Path+".", module.Path+".")
			isOrdered = isOrdered || isInside && node.IsManaged()
			return isInside && !isOrdered
		})
		if isOrdered {
			continue
		}
		if err := in.addWait(module, output.Declaration, output.DependsOn, "output."+name); err != nil {
			return err
		}
	}
	return nil
}

func (in waitInput) addWait(module *config.Module, declaration config.Declaration, waitsFor []config.Reference, address string) error {
	entry := "var." + in.nameIn(module)
	if slices.ContainsFunc(waitsFor, func(ref config.Reference) bool { return ref.Subject() == entry }) {
		return nil
	}
	block, err := in.Text.Editable(module, declaration, address)
	if err == nil {
		in.change.AddWait(block, patch.Wait{Entries: []string{entry}})
	}
	return err
}

// nameIn takes the variable that an earlier patch declared, for another caller, or else a free name.
func (in waitInput) nameIn(module *config.Module) string {
	return in.Text.FreeName(module, "variable", orderInput, orderInput, func(name string) bool {
		variable := module.Variables[name]
		return variable != nil && (variable.Block == nil || !strings.Contains(in.Text.Text(variable.Block.Range()), codes.Wordings()[string(orderDescription)]))
	})
}

// declare puts the variable at the end of variables.tf, or else before the module's first resource.
func (in waitInput) declare(module *config.Module, name string) error {
	text := fmt.Sprintf("variable %q {\n  description = %q\n  type        = any\n  default     = []\n}\n", name, codes.Wordings()[string(orderDescription)])
	var first *hclsyntax.Block
	for _, file := range module.Files {
		if base := path.Base(file.Name); base == "variables.tf" || base == "variables.tofu" {
			return in.change.Append(file.Name, text)
		}
		at := slices.IndexFunc(file.Syntax().Blocks, func(block *hclsyntax.Block) bool { return block.Type != "terraform" && block.Type != "variable" })
		if first == nil && at >= 0 && !file.IsJSON() && !strings.Contains(path.Base(file.Name), "override.") {
			first = file.Syntax().Blocks[at]
		}
	}
	if first == nil {
		return in.change.Append(path.Join(module.Dir, "variables.tf"), text)
	}
	in.change.InsertBefore(first, text)
	return nil
}
