package values

import (
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tfexplain/explain/internal/eval"
	"tfexplain/explain/internal/provider"
	"tfexplain/explain/internal/world"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
)

var holdsSensitive = &report.Statement{Kind: report.IsSensitive}

// secrets decides what stays hidden when values are shown. Terraform's marks are not
// enough: they are lost wherever a provider computes one value from another.
type secrets struct {
	*world.Worlds
	origins map[*eval.Origin]bool
	inputs  map[*planmodel.Instance]bool
}

func (s *secrets) reasonToHide(instance *planmodel.Instance, name string) *report.Statement {
	switch {
	case !s.Plan.Version.AtLeast(0, 15, 0):
		return &report.Statement{Kind: report.NothingIsMarked}
	case s.isSecret(instance, name):
		return holdsSensitive
	}
	return nil
}

func (s *secrets) isSecret(instance *planmodel.Instance, name string) bool {
	for _, values := range []*planmodel.Values{instance.Deployed(), instance.Planned(), instance.PreviousRead()} {
		if values.Sensitive(name) || name == "" && values.HasSensitive() {
			return true
		}
	}
	resource := s.Planned.Resource(instance)
	if resource != nil && resource.Body.Has(name) && s.argumentIsSecret(instance, name) {
		return true
	}
	isComputed := resource == nil || !resource.Body.Has(name)
	derives := instance.Resource.IsData() || name == "" || provider.PlansHonestly(instance.Resource.Type) || provider.RevealsArguments.Fits(instance.Resource.Type, name)
	return isComputed && derives && s.hasSecretInput(instance)
}

func (s *secrets) argumentIsSecret(instance *planmodel.Instance, name string) bool {
	value := s.ByMention.Argument(instance, name)
	return s.reaches(value.Origin) || value.Remarks().HiddenLocal != nil && s.hiddenPartIsSecret(instance)
}

// hiddenPartIsSecret stands in for the locals and dynamic blocks that plan JSON leaves out.
func (s *secrets) hiddenPartIsSecret(instance *planmodel.Instance) bool {
	for module := s.Config.ModuleAt(instance.Module.Path); module != nil; module = module.Caller.Parent {
		for _, variable := range module.Variables {
			if variable.Sensitive {
				return true
			}
		}
		if module.Caller == nil {
			break
		}
	}
	return slices.ContainsFunc(s.upstream(instance), s.hasSecretInput)
}

func (s *secrets) upstream(instance *planmodel.Instance) (instances []*planmodel.Instance) {
	for _, block := range instance.StateDependencies() {
		instances = append(instances, s.Plan.InstancesOf(block)...)
	}
	return instances
}

func (s *secrets) hasSecretInput(instance *planmodel.Instance) bool {
	secret, ok := s.inputs[instance]
	if ok {
		return secret
	}
	s.inputs[instance] = false
	secret = instance.Planned().HasSensitive() || instance.PreviousRead().HasSensitive() || instance.Deployed().HasSensitive()
	if resource := s.Planned.Resource(instance); resource != nil && !secret {
		secret = slices.ContainsFunc(resource.Body.Names(), func(name string) bool { return s.argumentIsSecret(instance, name) }) ||
			!resource.Module.HasSource && instance.Resource.IsData() && s.hiddenPartIsSecret(instance)
	}
	s.inputs[instance] = secret
	return secret
}

// reaches is true when a value comes from something sensitive.
func (s *secrets) reaches(origin *eval.Origin) bool {
	if origin == nil || origin.Sensitive {
		return origin != nil
	}
	secret, ok := s.origins[origin]
	if !ok {
		s.origins[origin] = false
		secret = slices.ContainsFunc(origin.From, s.reaches)
		if !secret && origin.Kind == eval.Attribute {
			name := ""
			if len(origin.Path) > 0 {
				name = origin.Path[0].Name
			}
			secret = s.isSecret(origin.Instance, name)
		}
		s.origins[origin] = secret
	}
	return secret
}

// occurIn finds a sensitive value in another that is not seen to derive from it.
func (s *secrets) occurIn(instance *planmodel.Instance, value cty.Value) bool {
	// A value that cannot be decoded is not shown.
	text, _ := layout{}.of(value)
	var sensitive []cty.Value
	for name, variable := range s.Config.Root.Variables {
		if value, ok := s.Plan.Variables[name]; ok && variable.Sensitive {
			sensitive = append(sensitive, value)
		}
	}
	for _, other := range s.upstream(instance) {
		for _, values := range []*planmodel.Values{other.Deployed(), other.Planned(), other.PreviousRead()} {
			if values.HasSensitive() {
				for _, name := range values.NamesThat(values.Sensitive) {
					sensitive = append(sensitive, values.Get(name))
				}
			}
		}
	}
	// A shorter one would be found in any script by chance.
	const shortest = 4
	for _, part := range cty.DeepValues(cty.TupleVal(sensitive)) {
		if secret := planmodel.TextOf(part); part.Type() == cty.String && len(secret) >= shortest && holds(text, secret) {
			return true
		}
	}
	return false
}

// holds also finds a secret in a string that a layout or a JSON document has quoted.
func holds(text, secret string) bool {
	quoted := strconv.Quote(secret)
	return strings.Contains(text, secret) || strings.Contains(text, quoted[1:len(quoted)-1])
}
