package offers

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfexplain/explain/internal/patch"
	"tfexplain/explain/internal/provider"
	"tfexplain/explain/report"
	"tfexplain/planmodel/config"
)

const moveDependsOnAdvice report.Kind = "move_depends_on.advice"

func moveDependsOn(o *Offerer, w *wait) []*Offer {
	if w.tie != ownDependsOn {
		return nil
	}
	if why := o.whyNotFreed(w.read); why != nil {
		return unsafe(refusal(why))
	}
	do := aboutBlock(moveDependsOnAdvice, w.read)
	do.Location = report.At(w.read.DependsOn[0].Range)
	return []*Offer{{do: do, edit: func(change *patch.Change) error { return o.handDependsOnOn(change, w.read) }}}
}

// handDependsOnOn takes depends_on off a data source, if it has one, and gives it to whatever uses the result.
func (o *Offerer) handDependsOnOn(change *patch.Change, read *config.Resource) error {
	block, err := o.Text.Editable(read.Module, read.Declaration, read.Address())
	if err != nil || block.Body.Attributes["depends_on"] == nil {
		return err
	}
	attribute := block.Body.Attributes["depends_on"]
	isHandedOn, err := o.handOn(change, read, read.DependsOn, o.Text.WaitOf(attribute))
	if isHandedOn {
		change.RemoveWithComments(attribute)
	} else {
		change.Remove(attribute.SrcRange)
	}
	return err
}

// handOn makes the users of a data source wait for some of what it waited for. It is true if one got the wait's comments.
func (o *Offerer) handOn(change *patch.Change, read *config.Resource, targets []config.Reference, original patch.Wait) (isHandedOn bool, err error) {
	module := read.Module
	for _, user := range o.usersOf(read) {
		declaration, waitsFor := declarationOf(module, user)
		missing := slices.DeleteFunc(slices.Clone(targets), func(target config.Reference) bool {
			return slices.ContainsFunc(waitsFor, func(ref config.Reference) bool {
				return ref.Subject() == target.Subject() && (len(ref.Rest) == 0 || slices.Equal(ref.Rest, target.Rest))
			})
		})
		if declaration == nil || len(missing) == 0 {
			continue
		}
		block, err := o.Text.Editable(module, *declaration, strings.Join(user.Labels, "."))
		if err != nil {
			return false, err
		}
		if user.Type == "module" && !o.mayTakeDependsOn(module.Calls[user.Labels[0]]) {
			// The inputs of a downloaded module may give the order as they are. The trial will tell.
			if call := module.Calls[user.Labels[0]]; !call.Module().Downloaded {
				waits := func(read *config.Resource) bool {
					return !o.Source.IsFree(read) && len(o.Source.Order().Deferring(read)) > 0
				}
				err = waitInput{o, change, waits}.give(call, missing)
			}
			if err != nil {
				return false, err
			}
			continue
		}
		wait := original
		for _, target := range missing {
			entry := target.Subject()
			if slices.ContainsFunc(read.DependsOn, func(written config.Reference) bool { return written.Range == target.Range }) {
				entry = o.Text.Text(target.Range)
			}
			wait.Entries = append(wait.Entries, entry)
		}
		if len(missing) < len(read.DependsOn) {
			wait.Original = ""
		}
		change.AddWait(block, wait)
		isHandedOn = true
	}
	return isHandedOn, nil
}

// usersOf returns the blocks that take a data source's result, looking through locals and pure data sources.
func (o *Offerer) usersOf(read *config.Resource) (users []*hclsyntax.Block) {
	seen := map[string]bool{}
	for queue := []string{read.Name.String()}; len(queue) > 0; queue = queue[1:] {
		if seen[queue[0]] {
			continue
		}
		seen[queue[0]] = true
		for _, use := range o.Text.Uses(read.Module, queue[0]) {
			switch labels := use.Block.Labels; {
			case use.Local != "":
				queue = append(queue, "local."+use.Local)
			case isPureBlock(use.Block):
				queue = append(queue, "data."+labels[0]+"."+labels[1])
			case len(labels) > 0:
				users = append(users, use.Block)
			}
		}
	}
	return patch.Distinct(users)
}

func isPureBlock(block *hclsyntax.Block) bool {
	return block.Type == "data" && len(block.Labels) == 2 && provider.IsPure(block.Labels[0])
}

// declarationOf returns what a block declares and what it names in depends_on. It is nil for a block that needs no order.
func declarationOf(module *config.Module, block *hclsyntax.Block) (*config.Declaration, []config.Reference) {
	name := block.Labels[0]
	switch block.Type {
	case "resource", "data", "ephemeral":
		if ref, ok := config.ParseReference(strings.TrimPrefix(block.Type+"."+strings.Join(block.Labels, "."), "resource.")); ok && module.Resources[ref.Resource] != nil {
			return &module.Resources[ref.Resource].Declaration, module.Resources[ref.Resource].DependsOn
		}
	case "module":
		return &module.Calls[name].Declaration, module.Calls[name].DependsOn
	case "output":
		if module.Caller != nil {
			return &module.Outputs[name].Declaration, module.Outputs[name].DependsOn
		}
	}
	return nil, nil
}

// mayTakeDependsOn is false where depends_on on a module call would defer reads in it, or is not allowed.
func (o *Offerer) mayTakeDependsOn(call *config.Call) bool {
	isHarmless := o.Plan.Version.AtLeast(0, 13, 0)
	call.Module().Walk(func(module *config.Module) {
		isHarmless = isHarmless && module.HasSource && len(module.Providers) == 0
		for name := range module.Resources {
			isHarmless = isHarmless && !name.IsData()
		}
	})
	return isHarmless
}
