package stages

import (
	"slices"

	"tfexplain/explain/internal/deferral"
	"tfexplain/explain/internal/eval"
	"tfexplain/explain/internal/forecast"
	"tfexplain/explain/internal/provider"
	"tfexplain/explain/internal/rules"
	"tfexplain/explain/internal/stored"
	"tfexplain/explain/internal/trace"
	"tfexplain/explain/internal/world"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

// block is a point of Terraform's graph, with what the plan does to all of its instances. A target brings whole blocks.
type block struct {
	node deferral.Node
	// instances are those that change, or that are read at apply.
	instances []*planmodel.Instance
	// isOrphan is true for what is deleted because its block is gone. Its node is the start of its module.
	isOrphan bool

	// inputs are where its unknown values come from, and waits the changes that defer it if it is a read.
	inputs []input
	waits  []*block
	// hasOwnChange is true when something is left to apply once those are known.
	hasOwnChange bool
	// isAtRisk is true when planning it with an unknown value may do what is needless, or fail.
	isAtRisk bool
	// needsValues is true for a read, a count and a provider block, which can do nothing with an unknown value.
	needsValues bool
	// recurs says why every plan has it again, and isBarred why no stage may hold it.
	recurs, isBarred *report.Statement
	// triggers are the blocks that replace_triggered_by replaces only in the plan that holds this one's change.
	triggers []*block
}

// input is a block from which another takes an unknown value.
type input struct {
	*block
	// Unless one of these is set, the value is known as soon as the block's own inputs are.
	// isUpdated is for what only an update in place gives, and isRenewed for what only a new object does.
	isUpdated, isRenewed bool
}

// graph describes each block when it is first reached.
type graph struct {
	*forecast.Forecast
	findings  map[*planmodel.Instance]*rules.Finding
	recurring map[string]*report.Statement
	changed   map[string][]*planmodel.Instance
	triggered []*rules.Finding
	blocks    map[deferral.Node]*block
	orphans   map[string]*block
}

func newGraph(ahead *forecast.Forecast, findings []*rules.Finding) *graph {
	g := &graph{
		Forecast: ahead, findings: map[*planmodel.Instance]*rules.Finding{}, recurring: map[string]*report.Statement{},
		changed: map[string][]*planmodel.Instance{}, blocks: map[deferral.Node]*block{}, orphans: map[string]*block{},
	}
	for _, instance := range ahead.Plan.Changes {
		if instance.Resource.IsManaged() || instance.Deferred() {
			g.changed[instance.Block()] = append(g.changed[instance.Block()], instance)
		}
	}
	seen := map[*trace.Summary]bool{}
	for _, finding := range findings {
		if finding.List != rules.Destroys {
			g.findings[finding.Instance], g.findings[finding.CreatedAs] = finding, finding
		}
		if finding.Instance.Triggered() {
			g.triggered = append(g.triggered, finding)
		}
		if !seen[finding.Summary] {
			seen[finding.Summary] = true
			g.noteRecurring(finding.Summary)
		}
	}
	return g
}

// noteRecurring finds the roots that applying does not end.
func (g *graph) noteRecurring(summary *trace.Summary) {
	for n, root := range summary.Roots {
		says := summary.RootSteps[n].Says.Kind
		if root.Kind == report.ImpureFunction || root.Kind == report.AlwaysDeferred || says == report.ComesBack || says == report.MayComeBack {
			g.recurring[root.Block] = &report.Statement{Kind: report.IsInEveryPlan, Subject: root.Block, Other: string(root.Kind)}
		}
	}
}

func (g *graph) of(instance *planmodel.Instance) *block {
	if resource := g.Config.ResourceOf(instance); resource != nil {
		return g.at(deferral.NodeOf(resource))
	}
	if g.orphans[instance.Block()] == nil {
		home := instance.Module
		for g.Config.ModuleAt(home.Path) == nil {
			home = home.Parent
		}
		orphan := &block{node: deferral.Start(g.Config.ModuleAt(home.Path)), isOrphan: true}
		g.orphans[instance.Block()] = orphan
		g.describe(orphan, instance.Block())
	}
	return g.orphans[instance.Block()]
}

func (g *graph) at(node deferral.Node) *block {
	if g.blocks[node] == nil {
		g.blocks[node] = &block{node: node}
		if resource := node.Resource(); resource != nil {
			g.describe(g.blocks[node], resource.Address())
		}
	}
	return g.blocks[node]
}

// before returns what targeting a block brings with it directly.
func (g *graph) before(b *block) (earlier []*block) {
	nodes := []deferral.Node{b.node}
	if !b.isOrphan {
		nodes = g.Rule.Graph.Before(b.node)
		for _, orphan := range g.Rule.OrphansAt(b.node) {
			earlier = append(earlier, g.of(orphan))
		}
	}
	for _, node := range nodes {
		if node != deferral.Start(g.Config.Root) {
			earlier = append(earlier, g.at(node))
		}
	}
	return earlier
}

func (g *graph) describe(b *block, address string) {
	b.instances, b.recurs = g.changed[address], g.recurring[address]
	origins, upstreams := map[*eval.Origin]bool{}, map[*deferral.Upstream]bool{}
	for _, instance := range b.instances {
		sources, isImpure := g.UnknownSources(instance, origins)
		for _, source := range sources {
			g.addInput(b, source.Instance, source.Path)
		}
		if isImpure {
			b.recurs = &report.Statement{Kind: report.IsInEveryPlan, Subject: address, Other: string(report.ImpureFunction)}
		}
		if instance.Resource.IsData() {
			b.needsValues = true
			for _, reason := range g.Rule.Reasons(instance) {
				g.addWaits(b, reason.Changes, upstreams)
			}
		} else {
			g.describeChange(b, instance)
		}
	}
}

func (g *graph) describeChange(b *block, instance *planmodel.Instance) {
	finding, vanishes := g.findings[instance], g.Outcome(instance).Vanishes
	b.hasOwnChange = b.hasOwnChange || !vanishes || len(instance.Deposed) > 0
	switch {
	case instance.Requested():
		// The option that asks for it goes with each command, so a stage would replace it a second time.
		b.isBarred = &report.Statement{Kind: report.IsReplacedOnRequest, Subject: instance.Address()}
	case !vanishes && g.inheritsCreateFirst(instance):
		b.isBarred = &report.Statement{Kind: report.WouldDestroyFirst, Subject: instance.Address()}
	case finding == nil:
		b.isAtRisk = b.isAtRisk || vanishes
	case finding.Action == report.Recreate || len(finding.Reads) == 0 && finding.HasRoot(report.AddressChanged):
		b.isBarred = &report.Statement{Kind: report.NeedsMovedBlock, Subject: finding.Instance.Address()}
	case finding.List == rules.UnknownUpdates:
		b.isAtRisk = b.isAtRisk || !g.hasKnownChange(instance)
	default:
		b.isAtRisk = b.isAtRisk || finding.Verdict != report.Real
	}
	if instance.Triggered() {
		for _, trigger := range g.Planned.Triggers(instance) {
			// A trigger passes on only what it does not know itself. It cannot go first, or the replacement would be lost.
			b.take(input{block: g.of(trigger.Instance)})
		}
	}
}

// inheritsCreateFirst is true where create_before_destroy has spread from a block that a stage may leave out.
func (g *graph) inheritsCreateFirst(instance *planmodel.Instance) bool {
	resource := g.Config.ResourceOf(instance)
	return instance.Replaced() && instance.Change.Actions.CreateBeforeDestroy() && resource != nil && resource.CreateBeforeDestroy == nil
}

// hasKnownChange is true for an update that the plan would have even if every value were known.
func (g *graph) hasKnownChange(instance *planmodel.Instance) bool {
	return slices.ContainsFunc(world.ChangedNames(instance), func(name string) bool { return len(stored.PlannedChanges(instance, world.PathTo(name))) > 0 })
}

// addInput takes an empty path for a use of the whole.
func (g *graph) addInput(b *block, source *planmodel.Instance, path planmodel.Path) {
	in := input{block: g.of(source)}
	isGiven := len(path) > 0 && g.IsConfigured(source, path[0].Name) && !world.MayBeBlocks(source, path[0].Name)
	isKept := source.Replaced() && g.findings[source] != nil && g.findings[source].Verdict.IsNeedless()
	switch {
	case source.Resource.IsData() || isGiven:
	case isKept:
		in.isUpdated = len(path) == 0 || provider.RepeatsInput.Fits(source.Resource.Type, path[0].Name)
	default:
		in.isUpdated, in.isRenewed = source.Updated(), !source.Updated()
	}
	b.take(in)
}

func (b *block) take(in input) {
	if in.block != b && !slices.Contains(b.inputs, in) {
		b.inputs = append(b.inputs, in)
	}
}

func (g *graph) addWaits(read *block, changes *deferral.Upstream, seen map[*deferral.Upstream]bool) {
	if changes == nil || seen[changes] {
		return
	}
	seen[changes] = true
	for _, instance := range changes.Instances {
		if awaited := g.of(instance); len(read.waits) == 0 || read.waits[len(read.waits)-1] != awaited {
			read.waits = append(read.waits, awaited)
		}
	}
	for _, above := range changes.Above {
		g.addWaits(read, above, seen)
	}
}

// ofFinding returns a finding's block. That of a failure is the one that cannot be planned, or the provider's.
func (g *graph) ofFinding(finding *rules.Finding) *block {
	if finding.List != rules.Failures {
		return g.of(finding.Instance)
	}
	b := g.at(finding.Node)
	if !b.needsValues || !b.isAtRisk {
		b.needsValues, b.isAtRisk = true, true
		for _, source := range world.UnknownIngredients(finding.Chain.Unknown, map[*eval.Origin]bool{}) {
			if source.Kind == eval.Attribute {
				g.addInput(b, source.Instance, source.Path)
			}
		}
	}
	return b
}

// linkTriggers ties each block that a trigger replaces, or may, to the change that fires it. Where
// a plan has errored, it may not have come to such a block, so each that names a trigger counts.
func (g *graph) linkTriggers() {
	link := func(trigger, triggered *block) {
		if !slices.Contains(trigger.triggers, triggered) {
			trigger.triggers = append(trigger.triggers, triggered)
		}
	}
	for _, finding := range g.triggered {
		for _, trigger := range g.Planned.Triggers(finding.Instance) {
			link(g.of(trigger.Instance), g.of(finding.Instance))
		}
	}
	if !g.Plan.Errored {
		return
	}
	g.Config.Root.Walk(func(module *config.Module) {
		for _, resource := range module.SortedResources() {
			for _, expr := range resource.Triggers {
				for _, node := range deferral.Targets(module, expr.References...) {
					link(g.at(node), g.at(deferral.NodeOf(resource)))
				}
			}
		}
	})
}
