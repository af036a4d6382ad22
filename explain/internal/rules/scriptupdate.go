package rules

import (
	"slices"

	"tfexplain/explain/internal/bootscript"
	"tfexplain/planmodel"
)

// scriptUpdate makes a finding of a boot script that changes, or turns unknown, in place.
var scriptUpdate = kind{
	mayApply: func(instance *planmodel.Instance) bool {
		return instance.Updated() && len(bootscript.Changed(instance)) > 0
	},
	find: func(s *Selector, instance *planmodel.Instance) []*Traced {
		return s.updateOf(Findings, instance, s.updatedScripts(instance))
	},
}

// updatedScripts leaves out a script attribute that is unknown only because nobody sets it.
func (s *Selector) updatedScripts(instance *planmodel.Instance) []planmodel.Path {
	resource := s.Planned.Resource(instance)
	return slices.DeleteFunc(bootscript.Changed(instance), func(path planmodel.Path) bool {
		name := path[0].Name
		return resource != nil && len(path) == 1 && instance.Planned().Unknown(name) && !resource.Body.Has(name)
	})
}
