package forecast

import (
	"cmp"
	"slices"
	"strings"

	"tfexplain/explain/internal/deferral"
	"tfexplain/explain/internal/eval"
	"tfexplain/explain/internal/memo"
	"tfexplain/explain/internal/provider"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

// files tells when a file on disk may not be what the apply reads: because the apply writes it, or because it is newer than the plan.
type files struct {
	*evidence
	outcomeOf func(*planmodel.Instance) Outcome

	// confirmed are the values that the plan itself shows, so that the files behind them are as planned.
	confirmed map[*eval.Origin]bool
	// newerBehind holds a newer file on which the comparison of an instance relies.
	newerBehind map[*planmodel.Instance]string

	writers             memo.Value[[]fileWriter]
	uses                memo.Map[*eval.Origin, fileUses]
	missing, newerFiles memo.Map[string, bool]
	newerSource         memo.Map[deferral.Node, string]
	programs            memo.Map[*deferral.Upstream, *planmodel.Instance]
}

type fileWriter struct {
	file     string
	instance *planmodel.Instance
}

// fileUses sums up the files from which a value is made. Each field names one of them, or none.
type fileUses struct {
	any, newer string
	written    fileWriter
	// isUnread is true when one of them is not at hand, so that not even its name is known.
	isUnread bool
	// isMissing is true when one of them does not exist, as try() and fileexists() allow.
	isMissing bool
}

func (f *files) usesOf(origin *eval.Origin) fileUses {
	if origin == nil {
		return fileUses{}
	}
	return f.uses.Once(origin, func() (uses fileUses) {
		if origin.Kind == eval.File {
			uses = fileUses{any: origin.Name, written: f.writerOf(origin.Name), isMissing: f.isMissing(origin.Name)}
			if f.isNewer(origin.Name) {
				uses.newer = origin.Name
			}
		}
		if why := origin.Doubt; why != nil && (why.Kind == report.FileNotInPlan || why.Kind == report.FileUnreadable) {
			uses.isUnread = true
		}
		uses.newer = cmp.Or(uses.newer, f.newerBehind[origin.Instance])
		for _, ingredient := range origin.From {
			inner := f.usesOf(ingredient)
			uses.any, uses.written = cmp.Or(uses.any, inner.any), cmp.Or(uses.written, inner.written)
			uses.isUnread, uses.isMissing = uses.isUnread || inner.isUnread, uses.isMissing || inner.isMissing
			if !f.confirmed[ingredient] {
				uses.newer = cmp.Or(uses.newer, inner.newer)
			}
		}
		return uses
	})
}

// unlessRewritten makes a value unknown if the apply may write one of its files before the instance uses it.
func (f *files) unlessRewritten(instance *planmodel.Instance, value eval.Value) eval.Value {
	if why := f.whyRewritten(instance, value); why != nil {
		return stale(why)
	}
	return value
}

func (f *files) whyRewritten(instance *planmodel.Instance, value eval.Value) *report.Statement {
	uses := f.usesOf(value.Origin)
	if writer := uses.written.instance; writer != nil {
		return &report.Statement{Kind: report.FileIsWritten, Subject: writer.Address(), Other: uses.written.file}
	}
	if uses.isUnread {
		if writer := f.writerOf(anyFile).instance; writer != nil {
			return &report.Statement{Kind: report.FileMayBeWritten, Subject: writer.Address()}
		}
	}
	if uses.any == "" && !uses.isUnread || !uses.isMissing && !f.mayRereadFiles(instance) {
		return nil
	}
	if program := f.firstProgram(f.Rule.Awaited(instance)); program != nil {
		return &report.Statement{Kind: report.FileMayBeWritten, Subject: program.Address(), Other: uses.any}
	}
	return nil
}

// mayRereadFiles is false where a file cannot change unnoticed: from 1.13 on, Terraform stops an apply in which one
// of its functions reads other content than it did for the plan. A template's own functions escape that check.
func (f *files) mayRereadFiles(instance *planmodel.Instance) bool {
	if !f.Plan.Version.AtLeast(1, 13, 0) || f.Config.ByOpenTofu() {
		return true
	}
	source, _ := provider.PureSourceOf(instance.Resource.Type)
	return source.Renderer == provider.RendersTemplate && callsOutside(f.Future.Argument(instance, "template"))
}

// firstProgram finds a change that may write any file on the machine that runs the apply.
func (f *files) firstProgram(changes *deferral.Upstream) *planmodel.Instance {
	if changes == nil {
		return nil
	}
	return f.programs.Once(changes, func() (program *planmodel.Instance) {
		for _, instance := range changes.Instances {
			effect, _ := provider.EffectOf(instance.Resource.Type)
			writesAnywhere := effect.Writes != "" && instance.Planned().Unknown(effect.Writes) ||
				instance.Resource.IsManaged() && provider.MayWriteAnyFile(instance.Resource.Type)
			if writesAnywhere || f.runsProgram(instance, func(provisioner string) bool { return provisioner == "local-exec" }) {
				program = cmp.Or(program, instance)
			}
		}
		for _, above := range changes.Above {
			program = cmp.Or(program, f.firstProgram(above))
		}
		return program
	})
}

// anyFile is the root module's folder, which stands for every file.
const anyFile = "."

// writerOf finds a change that gives a file, or a file in a folder, other content.
func (f *files) writerOf(name string) fileWriter {
	for _, writer := range f.writers.Once(f.findWriters) {
		if writer.file != name && name != anyFile && !strings.HasPrefix(writer.file, name+"/") {
			continue
		}
		if outcome := f.outcomeOf(writer.instance); !outcome.Vanishes || outcome.ifVanishes.Assumed != nil || writer.instance.Deferred() {
			return writer
		}
	}
	return fileWriter{}
}

func (f *files) findWriters() (writers []fileWriter) {
	for _, instance := range f.Plan.Changes {
		effect, _ := provider.EffectOf(instance.Resource.Type)
		// The data source of a type that writes files reads them, unless it is one that makes an archive.
		if effect.Writes == "" || instance.Resource.IsData() && provider.LookupOf(instance.Resource.Type).Kind != provider.Unpredictable {
			continue
		}
		for _, path := range slices.Compact(instance.TextsOf(effect.Writes)) {
			if path == "" {
				continue
			}
			if tree := f.Config.Tree; tree != nil {
				path = tree.Relative(path)
			}
			writers = append(writers, fileWriter{path, instance})
		}
	}
	return writers
}

func (f *files) isMissing(name string) bool {
	return f.Config.Tree != nil && f.missing.Once(name, func() bool {
		exists, _ := f.Config.Tree.Exists(name)
		return !exists
	})
}

func (f *files) isNewer(name string) bool {
	return f.newerFiles.Once(name, func() bool { return f.Config.MayHaveChanged(name) })
}

// newerFile names a file that was written after the plan, that nothing confirms, and on which an instance's value may rest.
func (f *files) newerFile(instance *planmodel.Instance, value eval.Value) string {
	newer := f.usesOf(value.Origin).newer
	if resource := f.Planned.Resource(instance); newer == "" && resource != nil && f.Plan.Saved == nil && f.Config.Tree != nil {
		newer = f.newerSourceAbove(deferral.NodeOf(resource))
	}
	return newer
}

// newerSourceAbove looks at every module upstream, since a constant leaves no trace of where it came from.
func (f *files) newerSourceAbove(node deferral.Node) string {
	return f.newerSource.Once(node, func() string {
		// This first answer ends a cycle.
		f.newerSource[node] = ""
		if at := slices.IndexFunc(node.Module.Files, func(file *config.File) bool { return f.isNewer(file.Name) }); at >= 0 {
			return node.Module.Files[at].Name
		}
		for _, earlier := range f.Rule.Graph.Before(node) {
			if newer := f.newerSourceAbove(earlier); newer != "" {
				return newer
			}
		}
		return ""
	})
}

// WhyRewritten names a change that may write one of a value's files before an instance uses it. It is nil if none may.
func (f *Forecast) WhyRewritten(instance *planmodel.Instance, value eval.Value) *report.Statement {
	return f.files.whyRewritten(instance, value)
}
