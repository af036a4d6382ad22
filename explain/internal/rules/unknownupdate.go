package rules

import (
	"tfexplain/explain/internal/provider"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

func init() {
	findingRules = append(findingRules, rule{
		mayApply: func(instance *planmodel.Instance) bool {
			return instance.Updated() && len(instance.Planned().UnknownNames()) > 0
		},
		find: findUnknownUpdate,
	})
}

// findUnknownUpdate lists an update in place of which an argument, such as a policy, is unknown through a deferred read.
func findUnknownUpdate(pass *Pass, instance *planmodel.Instance) *Finding {
	if len(updatedScripts(pass, instance)) > 0 {
		return nil
	}
	var paths []planmodel.Path
	for _, name := range instance.Planned().UnknownNames() {
		if provider.IsMirror(name) {
			continue
		}
		path := planmodel.Path{config.Named(name)}
		if len(pass.Tracer.Summarize(pass.Tracer.Attribute(instance, path)).Reads) > 0 {
			paths = append(paths, path)
		}
	}
	if len(paths) == 0 {
		return nil
	}
	return &Finding{
		List: UnknownUpdates, Instance: instance, Action: report.Update, Paths: paths,
		Chain: pass.Tracer.UpdateOf(instance, paths), Judgement: pass.Predictor.All(instance, paths),
	}
}
