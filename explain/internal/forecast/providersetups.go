package forecast

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tfexplain/explain/internal/eval"
	"tfexplain/explain/internal/memo"
	"tfexplain/explain/internal/provider"
	"tfexplain/explain/internal/world"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

// providerSetups tells where each provider works: its region, account or project. A lookup answers as before only in the same place.
type providerSetups struct {
	*evidence
	// shown holds the values of a setting that deployed resources show, such as the regions in their ARNs.
	shown             memo.Value[map[setupKey][]string]
	serves, isAddedTo memo.Map[eval.ProviderInstance, bool]
}

type setupKey struct {
	provider eval.ProviderInstance
	setting  string
}

var unset = eval.Known(planmodel.Null, eval.Remarks{})

// answer predicts the result of a lookup that repeats a setting. It is null where nothing shows the setting.
func (p *providerSetups) answer(read *planmodel.Instance, name string, arguments []string) eval.Value {
	settings := provider.SettingsOf(read.Resource.Type)
	at := slices.IndexFunc(settings, func(setting provider.Setting) bool { return setting.Name == name })
	if at < 0 || len(arguments) > 0 {
		return unset
	}
	setting := settings[at]
	if configured := p.inBlock(read, setting); !configured.Data.IsNull() {
		if setting.MergedInto != "" && p.environmentAddsTo(read, setting, configured.Data) {
			return doubt(about(report.ProviderSetUpAnew, read))
		}
		return configured
	}
	if setting.From != "" {
		other := p.answer(read, setting.From, nil)
		if following := setting.Following(planmodel.TextOf(other.Data)); following != "" {
			return eval.Known(cty.StringVal(following), eval.Remarks{}, other)
		}
	}
	if shown := p.inResources(read, setting); len(shown) == 1 {
		return world.Constant(shown[0])
	}
	return unset
}

// inBlock evaluates a setting in the provider block. It is null if the block leaves it to the environment.
func (p *providerSetups) inBlock(instance *planmodel.Instance, setting provider.Setting) eval.Value {
	if setting.Path == "" {
		return unset
	}
	steps := strings.Split(setting.Path, "/")
	value := p.Future.ProviderSetting(instance, steps[0])
	for _, step := range steps[1:] {
		if blocks := planmodel.Elements(value.Data); len(blocks) > 0 {
			// Of a chain of roles, the last is the one that acts.
			value = value.Part(indexKey(len(blocks) - 1))
		}
		value = value.Part(config.Named(step))
	}
	text := setting.Part.Extract(planmodel.TextOf(value.Data))
	switch {
	case !value.Data.IsWhollyKnown():
	case setting.IsMap && value.Data.IsNull():
		value = eval.Object(nil)
	case setting.IsMap:
	case text == "":
		value = unset
	default:
		value = eval.Known(cty.StringVal(text), eval.Remarks{}, value)
	}
	return value
}

// inResources returns the values of a setting that the changing resources of an instance's provider show.
func (p *providerSetups) inResources(instance *planmodel.Instance, setting provider.Setting) []string {
	found, isKnown := p.Planned.ProviderOf(instance)
	if !isKnown {
		return nil
	}
	return p.shown.Once(p.findShown)[setupKey{found, setting.Name}]
}

func (p *providerSetups) findShown() map[setupKey][]string {
	shown := map[setupKey][]string{}
	for _, instance := range p.Plan.Changes {
		if instance.Deployed() == nil || !instance.Resource.IsManaged() {
			continue
		}
		for _, setting := range provider.SettingsOf(instance.Resource.Type) {
			for _, value := range extracted(setting.InResources, instance.Deployed()) {
				found, isKnown := p.Planned.ProviderOf(instance)
				key := setupKey{found, setting.Name}
				isElsewhere := slices.ContainsFunc(setting.Overrides, func(name string) bool { return p.IsConfigured(instance, name) })
				if isKnown && !isElsewhere && !slices.Contains(shown[key], value) {
					shown[key] = append(shown[key], value)
				}
			}
		}
	}
	return shown
}

func extracted(patterns map[string]provider.Pattern, values *planmodel.Values) (found []string) {
	for name, pattern := range patterns {
		if text := pattern.Extract(planmodel.TextOf(values.Get(name))); text != "" {
			found = append(found, text)
		}
	}
	slices.Sort(found)
	return found
}

// whyNotAsBefore is nil when nothing shows the provider to work elsewhere than at the last read, and all of its settings are known.
// Expected is what answer gave for the result.
func (p *providerSetups) whyNotAsBefore(read *planmodel.Instance, result string, expected eval.Value, arguments []string) *report.Statement {
	previous := read.PreviousRead().Get(result)
	isAsExpected := planmodel.Identical(previous, expected.Data) || planmodel.IsEmpty(previous) && planmodel.IsEmpty(expected.Data)
	if expected.Data.IsNull() && p.isAsDeployed(read, arguments) || !expected.Data.IsNull() && isAsExpected {
		return nil
	}
	return about(report.ProviderSetUpAnew, read)
}

// isAsDeployed compares each setting that a lookup does not override with the lookup's last answer and with the deployed resources.
func (p *providerSetups) isAsDeployed(read *planmodel.Instance, arguments []string) bool {
	return !slices.ContainsFunc(provider.SettingsOf(read.Resource.Type), func(setting provider.Setting) bool {
		if setting.IsMap || slices.ContainsFunc(setting.Overrides, func(name string) bool { return slices.Contains(arguments, name) }) {
			return false
		}
		now := p.answer(read, setting.Name, nil).Data
		switch {
		case !now.IsKnown():
			return true
		case now.IsNull():
			// A setting that is left to the environment is unchanged only if the refresh still finds what was made with it.
			return setting.Path != "" && !p.servesDeployed(read)
		}
		isOther := func(value string) bool { return !strings.EqualFold(value, now.AsString()) }
		if last := extracted(setting.InLookups, read.PreviousRead()); len(last) > 0 {
			return slices.ContainsFunc(last, isOther)
		}
		shown := p.inResources(read, setting)
		return len(shown) > 0 && !slices.Contains(shown, now.AsString())
	})
}

// servesDeployed is true when the provider of a read also manages an object that exists.
func (p *providerSetups) servesDeployed(read *planmodel.Instance) bool {
	own, isKnown := p.Planned.ProviderOf(read)
	return isKnown && p.serves.Once(own, func() bool {
		return slices.ContainsFunc(p.Plan.ManagedTypes(), func(resourceType string) bool {
			return slices.ContainsFunc(p.Plan.OfType(planmodel.Managed(resourceType)), func(instance *planmodel.Instance) bool {
				return p.isServedBy(instance, own) && instance.Deployed() != nil
			})
		})
	})
}

func (p *providerSetups) isServedBy(instance *planmodel.Instance, server eval.ProviderInstance) bool {
	found, isKnown := p.Planned.ProviderOf(instance)
	return isKnown && found == server
}

// environmentAddsTo is true when a changing resource gets a default that is neither its own nor its provider block's.
func (p *providerSetups) environmentAddsTo(read *planmodel.Instance, setting provider.Setting, configured cty.Value) bool {
	own, _ := p.Planned.ProviderOf(read)
	return p.isAddedTo.Once(own, func() bool {
		return slices.ContainsFunc(p.Plan.Changes, func(instance *planmodel.Instance) bool {
			merged, its := instance.Planned().Get(setting.MergedInto), instance.Planned().Get(provider.Mirrored(setting.MergedInto))
			stated := planmodel.MemberNames(its, configured)
			return p.isServedBy(instance, own) && slices.ContainsFunc(planmodel.MemberNames(merged), func(key string) bool { return !slices.Contains(stated, key) })
		})
	})
}
