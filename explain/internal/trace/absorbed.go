package trace

import (
	"slices"

	"tfexplain/explain/internal/eval"
	"tfexplain/explain/internal/memo"
	"tfexplain/explain/internal/world"
	"tfexplain/planmodel"
)

// This file finds the changed attributes that make no difference to a value that uses them, as in the length of a hash.

// withoutAbsorbed is changed, less the attributes that alter the value neither alone nor together with the others.
func (t *Tracer) withoutAbsorbed(owner *planmodel.Instance, path planmodel.Path, origin *eval.Origin) found {
	changing := t.changingAttributes(origin)
	if len(changing) < 2 {
		return t.changed(origin)
	}
	if len(changing) > world.MaxMixed {
		return t.changed(origin).weakened()
	}
	answers, absorbed := memo.Map[*eval.Origin, found]{}, 0
	for _, used := range changing {
		if !used.Instance.Resource.IsManaged() {
			continue
		}
		switch isAbsorbed, isTried := t.tryAlone(owner, path, used); {
		case !isTried:
			answers[used] = t.changed(used).weakened()
		case isAbsorbed:
			answers[used] = found{}
			absorbed++
		}
	}
	if len(answers) == 0 || absorbed == len(changing) {
		return t.changed(origin)
	}
	return t.changedWith(&answers, origin)
}

// changingAttributes stops once it has more than can be tried, since many values may share one long list.
func (t *Tracer) changingAttributes(origin *eval.Origin) (changing []*eval.Origin) {
	seen := map[*eval.Origin]bool{}
	var overflows func(*eval.Origin) bool
	overflows = func(used *eval.Origin) bool {
		if t.changed(used).step == nil || seen[used] {
			return false
		}
		seen[used] = true
		if used.Kind != eval.Attribute {
			return slices.ContainsFunc(used.From, overflows)
		}
		if len(used.Path) > 0 {
			changing = append(changing, used)
		}
		return len(changing) > world.MaxMixed
	}
	overflows(origin)
	return changing
}

func (t *Tracer) tryAlone(owner *planmodel.Instance, path planmodel.Path, used *eval.Origin) (isAbsorbed, isTried bool) {
	// Each world is compared with the one that differs from it in that attribute alone.
	for _, plain := range []*eval.Evaluator{t.Planned, t.LastApply} {
		mixed := t.DifferingIn(plain, used.Instance, used.Path[0].Name)
		if mixed == nil {
			return false, false
		}
		value := mixed.ArgumentAt(owner, path).Data
		if !value.IsWhollyKnown() || !planmodel.Identical(value, plain.ArgumentAt(owner, path).Data) {
			return false, true
		}
	}
	return true, true
}
