package config

import (
	"cmp"
	"fmt"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"tfexplain/planmodel"
)

// standInForJSON takes from a saved plan's source what its JSON would hold: all providers, and the defaults of variables.
// It fails where any of that source cannot be used, since there is then no JSON to fall back on.
func (c *Config) standInForJSON() error {
	c.byOpenTofu = c.plan.Saved.ByOpenTofu
	root, err := c.fromSavedPlan(c.planned)
	if err != nil || len(root.Files) == 0 {
		return fmt.Errorf("its source cannot be used: %w", cmp.Or(err, errNoSource))
	}
	root.Walk(func(module *Module) {
		if module.Caller != nil && (!module.HasSource || module.Caller.Source == "") {
			err = fmt.Errorf("the source of %s cannot be used", module.Path)
		}
	})
	clear(c.downloads)
	for name, variable := range root.Variables {
		if _, isGiven := c.plan.Variables[name]; isGiven || variable.Default == cty.NilVal {
			continue
		}
		text, defaultErr := variable.defaultAsJSON()
		if defaultErr != nil {
			return fmt.Errorf("the default of var.%s is not a plain value", name)
		}
		c.plan.Variables[name] = planmodel.DecodeValue(text)
	}
	return err
}

func (v *Variable) defaultAsJSON() ([]byte, error) {
	value := v.Default
	if v.TypeDefaults != nil && !value.IsNull() {
		value = v.TypeDefaults.Apply(value)
	}
	value, err := convert.Convert(value, v.Type)
	if err != nil {
		return nil, err
	}
	return ctyjson.Marshal(value, value.Type())
}
