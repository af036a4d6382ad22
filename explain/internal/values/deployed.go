package values

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tfexplain/explain/internal/eval"
	"tfexplain/explain/internal/provider"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
)

// A deployed value was made by source that may since have been edited, so today's source does not show
// whether it holds a secret. This file finds the evidence that it does not.

// withhold replaces each line of a deployed value that is not shown to be free of secrets. Coming is the new value, which is.
func (s *Shower) withhold(instance *planmodel.Instance, path planmodel.Path, deployed, coming string, form layout) string {
	marks := s.secrets.marksOn(instance)
	if marks == marksAreComplete {
		return deployed
	}
	harmless := map[string]bool{"": true}
	allow := func(text string) {
		for line := range strings.Lines(text) {
			harmless[bare(line)] = true
		}
	}
	allow(coming)
	remade := []eval.Value{s.asDeployed(instance, path)}
	if marks == lastReadsHadNoSecret {
		remade = append(remade, s.LastApply.ArgumentAt(instance, path))
	}
	for _, value := range remade {
		if value.Data != cty.NilVal && !s.secrets.reaches(value.Origin) {
			text, _ := form.of(value.Data)
			allow(text)
		}
	}
	var shown strings.Builder
	for line := range strings.Lines(deployed) {
		if !harmless[bare(line)] {
			line = report.WithheldLine + line[len(strings.TrimSuffix(line, "\n")):]
		}
		shown.WriteString(line)
	}
	return shown.String()
}

// asDeployed returns a value as the deployed revision configures it. Its Data is cty.NilVal if the history does not tell.
func (s *Shower) asDeployed(instance *planmodel.Instance, path planmodel.Path) eval.Value {
	switch {
	case !instance.Updated() && !instance.Replaced():
		return eval.Value{}
	case instance.Planned().At(path).IsWhollyKnown():
		return s.history.Of(instance, path).Deployed
	}
	return s.history.Concealed(instance, path).Deployed
}

func bare(line string) string { return strings.Trim(line, " \t\r\n\ufeff") }

// markEvidence says how far the absence of a mark on a deployed value can be trusted.
type markEvidence int

// From the best to the worst.
const (
	// marksAreComplete means that nothing upstream could have passed a secret on without its mark.
	marksAreComplete markEvidence = iota
	// lastReadsHadNoSecret means that data sources could have, and that none had a secret at its last read.
	// The deployed value may be older than those reads.
	lastReadsHadNoSecret
	marksMayBeLost
)

// marksOn goes by what the state records as upstream, which is what the deployed source used as well as today's.
func (s *secrets) marksOn(instance *planmodel.Instance) markEvidence {
	evidence := marksAreComplete
	for _, block := range instance.StateDependencies() {
		_, name, _, _ := planmodel.SplitInstance(block)
		instances := s.Plan.InstancesOf(block)
		switch kind := provider.LookupOf(name.Type).Kind; {
		case !name.IsData():
			if slices.ContainsFunc(instances, mayRevealItsSecret) {
				return marksMayBeLost
			}
		case kind == provider.Ambient || kind == provider.Stable:
		case len(instances) > 0 && !slices.ContainsFunc(instances, mayHaveReadSecret):
			evidence = lastReadsHadNoSecret
		default:
			return marksMayBeLost
		}
	}
	return evidence
}

func mayHaveReadSecret(read *planmodel.Instance) bool {
	return read.PreviousRead() == nil || read.PreviousRead().HasSensitive()
}

// mayRevealItsSecret is true for a resource that has a secret, and an unmarked attribute that may be made from it.
func mayRevealItsSecret(instance *planmodel.Instance) bool {
	deployed := instance.Deployed()
	return deployed.HasSensitive() && slices.ContainsFunc(deployed.Names(), func(name string) bool {
		return provider.RevealsArguments.Fits(instance.Resource.Type, name) && !deployed.Sensitive(name) && !planmodel.IsZero(deployed.Get(name))
	})
}
