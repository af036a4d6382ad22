package offers

import (
	"github.com/hashicorp/hcl/v2"

	"tfexplain/explain/internal/patch"
	"tfexplain/explain/report"
	"tfexplain/planmodel/config"
)

const referenceThroughLocal report.Kind = "reference_through_local.advice"

func throughLocal(o *Offerer, w *wait) []*Offer {
	if w.tie != ownReference || !o.Source.IsFree(w.read) {
		return nil
	}
	if why := o.whyNotFreed(w.read); why != nil {
		return unsafe(refusal(why))
	}
	do := aboutBlock(referenceThroughLocal, w.read)
	for _, ref := range o.directTies(w.read) {
		do.Names = append(do.Names, ref.Subject())
	}
	do.Names = patch.Distinct(do.Names)
	return []*Offer{{do: do, edit: func(change *patch.Change) error { return o.throughLocals(change, w.read, nil) }}}
}

// throughLocals puts a local in place of each reference that makes a data source wait, but for those that are edited already.
func (o *Offerer) throughLocals(change *patch.Change, read *config.Resource, edited map[hcl.Range]bool) error {
	block, err := o.Text.Editable(read.Module, read.Declaration, read.Address())
	if err != nil {
		return err
	}
	for _, ref := range o.directTies(read) {
		use, ok := o.Text.UseOf(ref)
		if !ok || edited[ref.Range] {
			continue
		}
		// An index stays where it is: outside the block, the instance may not exist.
		steps, name := 0, use.Resource.Name
		if use.Kind == config.ToModule {
			name = use.Name
		} else if target := read.Module.Resources[use.Resource]; !target.Repeats() && target.Enabled == nil && len(use.Rest) > 0 {
			steps, name = 1, name+"_"+use.Rest[0].Name
		}
		change.Replace(use.UpTo(steps), change.ThroughLocal(read.Module, block, name, o.Text.Text(use.UpTo(steps))))
	}
	if !o.Source.ReadsPassOrderOn() {
		_, err = o.handOn(change, read, o.directTies(read), patch.Wait{})
	}
	return err
}
