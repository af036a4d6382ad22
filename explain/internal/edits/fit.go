package edits

import (
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tfexplain/explain/internal/bootscript"
	"tfexplain/explain/internal/stored"
	"tfexplain/planmodel"
)

// fit is how well a configured value accounts for the deployed one.
type fit uint8

const (
	misfit fit = iota
	// byDefault is for an argument that is not set, where the deployed value may be the provider's default.
	byDefault
	exact
)

// fitOf judges a variant's value. Now is the value that the planned source gives.
func fitOf(form stored.Form, deployed, value, now cty.Value) fit {
	switch relation := form.Compare(deployed, value); {
	case !value.IsKnown():
		return misfit
	case relation == stored.Same, isSameButForGzip(deployed, value):
		return exact
	case planmodel.Identical(value, now) || planmodel.Canonical(value) == planmodel.Canonical(now):
		// The plan has a change, so what it was made from is not deployed.
		return misfit
	case planmodel.IsEmpty(value) && planmodel.IsZero(deployed):
		return exact
	case relation == stored.Different:
		return misfit
	case value.IsNull():
		return byDefault
	case !statesOnly(value, deployed):
		return misfit
	case value.IsWhollyKnown() || !statesOnly(now, deployed):
		return exact
	}
	return misfit
}

// statesOnly is true when all that a value sets is so in the deployed one, which may have the provider's defaults too.
func statesOnly(value, deployed cty.Value) bool {
	isSameShape := planmodel.IsMapping(value) == planmodel.IsMapping(deployed) && len(planmodel.Elements(value)) == len(planmodel.Elements(deployed))
	return isSameShape && !deployed.IsNull() && planmodel.Agrees(value, deployed)
}

// isSameButForGzip allows for gzip's bytes varying with the program that made them.
func isSameButForGzip(deployed, value cty.Value) bool {
	const gzipInBase64 = "H4sI"
	old, text := planmodel.TextOf(deployed), planmodel.TextOf(value)
	if !strings.HasPrefix(old, gzipInBase64) {
		return false
	}
	difference, err := bootscript.Compare(old, text)
	return err == nil && difference.OnlyGzip
}
