package fix

import (
	"cmp"
	"errors"
	"slices"

	"tfexplain/explain"
	"tfexplain/explain/deferral"
	"tfexplain/explain/predict"
	"tfexplain/explain/trace"
	"tfexplain/planmodel/config"
)

// remedy is what frees one read, or why nothing can.
type remedy struct {
	*proposal
	err error
}

// alternatives returns the proposals for the findings of one block, best first. Its error says why one is missing.
func (f *fixer) alternatives(findings []*explain.Finding) (all []*proposal, err error) {
	// First free the reads whose results reach the finding. Failing that, free what they wait for.
	for _, throughWaits := range []bool{false, true} {
		combined := &proposal{}
		for _, step := range readsBehind(findings, throughWaits) {
			if remedy := f.remedyFor(step); remedy.err != nil {
				err = cmp.Or(err, remedy.err)
			} else {
				combined.add(remedy.proposal)
			}
		}
		all = append(all, combined)
	}
	if at := slices.IndexFunc(findings, func(finding *explain.Finding) bool { return finding.Verdict == predict.Cosmetic }); at >= 0 {
		restorations, restoreErr := f.restorations(findings[at])
		for _, restoration := range restorations {
			restoration.add(all[0])
		}
		all, err = restorations, cmp.Or(err, restoreErr)
	}
	all = slices.CompactFunc(slices.DeleteFunc(all, (*proposal).isEmpty), func(a, b *proposal) bool { return a.key() == b.key() })
	if len(all) == 0 && err == nil {
		err = errors.New("no edit of the source that tfexplain knows would keep the value known")
	}
	return all, err
}

// readsBehind returns one step for each data block that the rule defers on the way to the findings.
func readsBehind(findings []*explain.Finding, throughWaits bool) (reads []*trace.Step) {
	var queue []*trace.Step
	for _, finding := range findings {
		queue = append(queue, finding.Chain)
	}
	seen, blocks := map[*trace.Step]bool{}, map[string]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		step := queue[0]
		if seen[step] || step.Waits && !throughWaits {
			continue
		}
		if seen[step] = true; len(step.Reasons) > 0 && !blocks[step.Read.Block()] {
			blocks[step.Read.Block()], reads = true, append(reads, step)
		}
		for _, cause := range step.Causes {
			queue = append(queue, cause.Step)
		}
	}
	return reads
}

func (f *fixer) remedyFor(step *trace.Step) remedy {
	read := f.Config.ResourceOf(step.Read)
	if _, ok := f.remedies[read]; !ok {
		p := &proposal{}
		f.remedies[read] = remedy{p, f.free(p, read, step.Reasons)}
	}
	return f.remedies[read]
}

// free proposes the edits after which a data source no longer waits.
func (f *fixer) free(p *proposal, read *config.Resource, reasons []deferral.Reason) error {
	var calls []*config.Call
	unwanted := map[*config.Call][]config.Reference{}
	for _, reason := range reasons {
		if unwanted[reason.Call] == nil {
			calls = append(calls, reason.Call)
		}
		unwanted[reason.Call] = append(unwanted[reason.Call], reason.Ref)
	}
	isLookup := !predict.IsPure(read.Name.Type) && !predict.IsAmbient(read.Name.Type)
	if isLookup && f.openRead(read) == nil {
		// Once the lookup is gone, no module's depends_on can defer it.
		own := &proposal{}
		if err := f.useOwnAttributes(own, read); err == nil || unwanted[nil] != nil {
			p.add(own)
			return err
		}
	}
	for _, call := range calls {
		if call != nil {
			if err := f.narrowCall(p, call, unwanted[call]); err != nil {
				return err
			}
		} else if err := f.openRead(read); err != nil {
			return err
		} else if err := f.freePureRead(p, read); err != nil {
			return err
		}
	}
	return nil
}

func (f *fixer) openRead(read *config.Resource) error {
	if err := f.source.open(read.Module); err != nil {
		return err
	}
	_, err := editable(read.Declaration, read.Address())
	return err
}
