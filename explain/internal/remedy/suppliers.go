package remedy

import (
	"slices"

	"tfexplain/explain/internal/deferral"
	"tfexplain/explain/internal/eval"
	"tfexplain/explain/internal/provider"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

// behindProvider returns the resources from which a lookup's provider takes its settings. On a first plan those
// are unknown, and a provider may then fall back on other credentials, and answer for the wrong account.
func (f *fixer) behindProvider(read *config.Resource) resourceSet {
	declared := f.Config.ProviderOf(read)
	if declared == nil {
		return nil
	}
	return f.kept.behindProvider.Once(declared, func() resourceSet {
		home := f.Config.ModuleAt(declared.ModulePath)
		if home == nil {
			return nil
		}
		return f.order().allAt(deferral.Targets(home, f.Config.InSource(declared).Body.References()...))
	})
}

// writersOfArguments returns the resources that may write a file which a data source's arguments read.
// The arguments of a deferred read are evaluated again at apply, and only then see what was written.
func (f *fixer) writersOfArguments(read *config.Resource) resourceSet {
	writers := resourceSet{}
	if !read.Module.HasSource || f.Config.Tree == nil || len(f.fileWriters()) == 0 {
		return writers
	}
	files, seen := map[string]bool{}, map[*eval.Origin]bool{}
	for _, instance := range f.instancesOf(read) {
		for _, name := range read.Body.Names() {
			f.Predictor.Planned.Argument(instance, name).Origin.Walk(seen, func(origin *eval.Origin) bool {
				if origin.Kind == eval.File {
					files[origin.Name] = true
				}
				return true
			})
		}
	}
	if len(files) == 0 {
		return writers
	}
	for _, writer := range f.fileWriters() {
		if writer.writesAny || slices.ContainsFunc(writer.files, func(name string) bool { return files[name] }) {
			writers[writer.Address()] = writer.Resource
		}
	}
	return writers
}

// fileWriter is a resource that writes the named files, or may write any.
type fileWriter struct {
	*config.Resource
	files     []string
	writesAny bool
}

func (f *fixer) fileWriters() []fileWriter {
	return f.kept.fileWriters.Once(func() (writers []fileWriter) {
		// From 1.13 on, Terraform stops an apply in which a function reads other content than it did for the plan.
		// So no working configuration has a provisioner write such a file.
		isChecked := f.Plan.Version.AtLeast(1, 13, 0) && !f.Config.ByOpenTofu()
		f.Config.Root.Walk(func(module *config.Module) {
			for _, resource := range module.SortedResources() {
				writer := fileWriter{Resource: resource, writesAny: !isChecked && (slices.Contains(resource.Provisioners, "local-exec") || resource.TriggersActions)}
				if effect, _ := provider.EffectOf(resource.Name.Type); effect.Writes != "" && resource.Name.IsManaged() {
					f.noteFilesOf(&writer, effect.Writes)
				}
				if writer.writesAny || len(writer.files) > 0 {
					writers = append(writers, writer)
				}
			}
		})
		return writers
	})
}

func (f *fixer) noteFilesOf(writer *fileWriter, argument string) {
	for _, instance := range f.instancesOf(writer.Resource) {
		name, isKnown := planmodel.Text(instance.Planned().Get(argument))
		writer.files, writer.writesAny = append(writer.files, f.Config.Tree.Relative(name)), writer.writesAny || !isKnown
	}
}
