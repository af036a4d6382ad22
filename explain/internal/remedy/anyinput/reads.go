package anyinput

import (
	"bytes"
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"tfexplain/explain/internal/deferral"
	"tfexplain/explain/internal/provider"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

// read is what decides which of its waits a data source can do without.
type read struct {
	*Mentions
	// isFree is true if it only computes, or asks the provider for the provider's own region, partition or account.
	isFree bool
	// opensFiles is true for a template that may include a file, and for an archive, which writes one.
	opensFiles bool
}

func (s *Source) readOf(resource *config.Resource) *read {
	return s.reads.Once(resource, func() *read {
		r := &read{Mentions: s.OfArguments(resource)}
		results, lookup := s.ResultsUsed(resource), provider.LookupOf(resource.Name.Type)
		mayUse := func(names []string) bool {
			return len(names) > 0 && slices.ContainsFunc(results, func(name string) bool { return name == "" || slices.Contains(names, name) })
		}
		if source, isPure := provider.PureSourceOf(resource.Name.Type); isPure {
			r.isFree = !slices.ContainsFunc(source.Impure, resource.Body.Has) && !mayUse(source.Impure) && !s.leavesFileForOthers(resource, source)
			r.opensFiles = source.Writes != "" || source.Renderer == provider.RendersTemplate && s.mayIncludeFile(resource)
			return r
		}
		// A provider that is set up from resources is not yet set up on a first plan, and may answer for another account.
		block := s.Config.InSource(s.Config.ProviderOf(resource))
		isSetUp := block == nil || len(s.Order().All(deferral.EdgesTo(s.Config.ModuleAt(block.ModulePath), block.Body.References()...))) == 0
		r.isFree = lookup.Kind == provider.Ambient && len(lookup.Answers) > 0 && len(resource.Body.Names()) == 0 && !mayUse(lookup.Volatile) && isSetUp
		return r
	})
}

// leavesFileForOthers is true unless nothing else names the file that a data source writes. Read while
// planning, it writes that on the machine that plans, which need not be the one that applies.
func (s *Source) leavesFileForOthers(resource *config.Resource, source provider.PureSource) bool {
	if source.Writes == "" {
		return false
	}
	instances, results := s.Plan.InstancesOf(resource.Address()), s.ResultsUsed(resource)
	isNoPath := func(ref config.Reference) bool {
		return ref.Kind != config.Context || !strings.HasPrefix(ref.Name, "path.")
	}
	if len(instances) == 0 || slices.Contains(results, "") || slices.Contains(results, source.Writes) || slices.ContainsFunc(resource.Body.ReferencesOf(source.Writes), isNoPath) {
		return true
	}
	name, count := []byte(path.Base(planmodel.TextOf(instances[0].Planned().Get(source.Writes)))), 0
	s.Config.Root.Walk(func(module *config.Module) {
		for _, file := range module.Files {
			// A program may use it under any name.
			count += bytes.Count(file.Content, name) + 2*bytes.Count(file.Content, []byte("provisioner"))
		}
	})
	return count != 1
}

// fileFunction matches a call of file(), templatefile(), filemd5() and the like.
var fileFunction = regexp.MustCompile(`file\w*\s*\(`)

// mayIncludeFile is true unless the template is the same everywhere, and its text shows that it includes none.
func (s *Source) mayIncludeFile(resource *config.Resource) bool {
	instances := s.Plan.InstancesOf(resource.Address())
	return len(instances) == 0 || s.MentionsOf(resource.Module, resource.Body.Attributes["template"], resource.ForEach, resource.Count).Varies ||
		slices.ContainsFunc(instances, func(instance *planmodel.Instance) bool {
			text, isKnown := planmodel.Text(instance.Planned().Get("template"))
			return !isKnown || fileFunction.MatchString(text)
		})
}

// IsFree is true for a data source that only computes, or asks the provider about itself. Any other keeps the wait that its author wrote.
func (s *Source) IsFree(resource *config.Resource) bool { return s.readOf(resource).isFree }

// WhyWait is nil when a data source may be read before any change to another block.
func (s *Source) WhyWait(resource, target *config.Resource) *report.Statement {
	r := s.readOf(resource)
	why := &report.Statement{Kind: report.MayReadTooEarly, Subject: resource.Address(), Other: target.Address()}
	effect, _ := provider.EffectOf(target.Name.Type)
	pure, _ := provider.PureSourceOf(target.Name.Type)
	writes := effect.Writes != "" && target.Name.IsManaged() || pure.Writes != ""
	runsProgram := slices.Contains(target.Provisioners, "local-exec") || target.TriggersActions ||
		target.Name.IsManaged() && provider.MayWriteAnyFile(target.Name.Type) ||
		target.Name.IsData() && provider.LookupOf(target.Name.Type).Kind == provider.Unpredictable
	switch attribute := r.stale[target.Address()].Attribute; {
	case attribute != "":
		why.Kind, why.Attribute = report.WouldMissChange, attribute
	case s.Delays(resource):
		why.Kind = report.WouldReadFileEarly
	case !r.isFree:
		why.Kind = report.KeepsItsWait
	case r.isSecret:
		why.Kind = report.WouldShowSecret
	case (r.opensFiles || r.readsFile) && (writes || runsProgram):
	default:
		return nil
	}
	return why
}

// WhyWaitForAny returns the first reason to go on waiting for one of some blocks.
func (s *Source) WhyWaitForAny(resource *config.Resource, targets Waits) (first *report.Statement) {
	for _, target := range targets.Sorted() {
		why := s.WhyWait(resource, target.Resource)
		if why != nil && why.Kind == report.WouldMissChange {
			return why
		}
		first = cmp.Or(first, why)
	}
	return first
}

// StaleUses returns the attributes in a data source's arguments that a plan can show with their old values.
func (s *Source) StaleUses(resource *config.Resource) []Use {
	return slices.SortedFunc(maps.Values(s.readOf(resource).stale), func(a, b Use) int { return cmp.Compare(a.Address(), b.Address()) })
}
