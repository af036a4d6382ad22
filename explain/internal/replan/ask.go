package replan

import (
	"cmp"
	"context"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"tfexplain/explain/internal/forecast"
	"tfexplain/explain/internal/judge"
	"tfexplain/explain/internal/moves"
	"tfexplain/explain/internal/rules"
	"tfexplain/explain/internal/trace"
	"tfexplain/explain/internal/world"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
)

// maxRounds bounds how often the copy is planned without the reads that have failed so far.
const maxRounds = 4

// Ask plans a copy in which the deferred reads are made now and the renames are moved.
// The warning says why some changes got no answer, and may be nil.
func (c *Copies) Ask(ctx context.Context, renames *moves.Moves, all []*rules.Traced) (answers judge.Answers, warning *report.Statement, err error) {
	open := slices.DeleteFunc(slices.Clone(all), func(traced *rules.Traced) bool { return !mayBeAsked(traced) })
	answers = judge.Answers{}
	failures := map[*planmodel.Instance]int{}
	for round, mayGetFurther := 0, true; round < maxRounds && len(open) > 0 && mayGetFurther; round++ {
		files := c.withoutWaits(renames, failures).files()
		result, err := c.plan(ctx, files)
		if err != nil {
			return nil, nil, err
		}
		mayGetFurther = false
		for _, failure := range result.Failures {
			warning = cmp.Or(warning, c.Explain(failure))
			if read := c.Plan.Find(failure.Address); read != nil && read.Resource.IsData() {
				failures[read], mayGetFurther = failures[read]+1, true
			}
		}
		if result.Plan != nil {
			if open, err = c.answer(ctx, open, files, result, answers); err != nil {
				return nil, nil, err
			}
		}
	}
	return answers, warning, nil
}

func mayBeAsked(traced *rules.Traced) bool {
	return (traced.List == rules.Findings || traced.List == rules.UnknownUpdates) && (len(traced.Reads) > 0 || traced.HasRoot(report.AddressChanged))
}

// MayDecide is true for a change that nothing but a rename, or reads that could be made today, sets off.
func (c *Copies) MayDecide(traced *rules.Traced) bool {
	// One read stands for its block, since this is asked for every report.
	isAltered := func(step *trace.Step) bool {
		return c.altered.Once(step.Read.Block(), func() bool { return !c.isWorthReading(step.Read) })
	}
	return mayBeAsked(traced) && !c.Plan.Errored && c.Config.Root.HasSource &&
		(traced.Action == report.Recreate || traced.IsOnlyDeferred && !slices.ContainsFunc(traced.NearReads, isAltered))
}

// isWorthReading is false for a read of which the apply may alter every result. A program may even do harm if it runs too early.
func (c *Copies) isWorthReading(read *planmodel.Instance) bool {
	return c.Config.ResourceOf(read) != nil && slices.ContainsFunc(read.Planned().UnknownNames(), func(result string) bool {
		return !c.IsConfigured(read, result) && c.whyNotToday(read, result) == nil
	})
}

// withoutWaits frees the reads that are worth it, and holds the others back, with those that have failed.
func (c *Copies) withoutWaits(renames *moves.Moves, failures map[*planmodel.Instance]int) *rewrite {
	r := confined(c.Plan, c.Config)
	// The reads are grouped by their block's place, since calls of one source share its text.
	held, spared := map[hcl.Range][]*planmodel.Instance{}, map[hcl.Range][]*planmodel.Instance{}
	c.Plan.Root.Walk(func(instance *planmodel.Instance) {
		resource := c.Config.ResourceOf(instance)
		if resource == nil || !instance.Resource.IsData() {
			return
		}
		place := resource.Range
		if failures[instance] > 0 || instance.Deferred() && !c.isWorthReading(instance) {
			held[place] = append(held[place], instance)
			return
		}
		if spared[place] = append(spared[place], instance); instance.Deferred() {
			r.free(resource, c.Rule.Reasons(instance))
		}
	})
	for place, reads := range held {
		for _, read := range reads {
			resource := c.Config.ResourceOf(read)
			if len(spared[place]) == 0 || failures[read] > 1 || !r.holdOnly(resource, read, spared[place]) && failures[read] > 0 {
				r.hold(resource)
			}
		}
	}
	for _, instance := range c.Plan.Changes {
		// Without a refresh, a plan does not notice that another account or region lacks the object.
		if move := renames.Renamed(instance); move != nil && move.From == instance && c.Plan.Version.AtLeast(1, 1, 0) && (move.Doubt == nil || move.Doubt.Kind != report.MayHaveOtherProvider) {
			r.add(c.Config.Root, renames.BlockFor(move).Text())
		}
	}
	return r
}

// answer adds what one new plan shows, and returns the changes that it did not get to.
func (c *Copies) answer(ctx context.Context, open []*rules.Traced, files map[string][]byte, result *Result, answers judge.Answers) (left []*rules.Traced, err error) {
	q := &inquiry{Copies: c, leftOut: result.LeftOut, next: forecast.AtApply(world.New(result.Plan, c.Config), nil)}
	var differing []*rules.Traced
	for _, traced := range open {
		if Twin(traced.Instance, result.Plan) == nil {
			left = append(left, traced)
		} else if answers[&traced.Change] = q.of(traced, result); showsDifference(answers[&traced.Change]) {
			differing = append(differing, traced)
		}
	}
	if len(differing) == 0 {
		return left, nil
	}
	// A difference counts only if a second copy shares it, whose folder and edited files differ from the first as those do from the user's.
	for name := range files {
		files[name] = append(files[name], '\n')
	}
	control, err := c.plan(ctx, files)
	if err != nil {
		return nil, err
	}
	q = &inquiry{Copies: c, leftOut: result.LeftOut, next: q.next, control: control.Plan}
	for _, traced := range differing {
		answer := q.of(traced, result)
		if control.Plan == nil {
			answer.Doubt = differsInCopy(traced.Instance.Address())
		}
		answers[&traced.Change] = answer
	}
	return left, nil
}

func showsDifference(answer judge.Answer) bool {
	return answer.Doubt == nil && (answer.Comparison.Relation == forecast.Different || answer.Comparison.Relation == forecast.OnlyInForm)
}

func (q *inquiry) of(traced *rules.Traced, result *Result) judge.Answer {
	twin, answer := Twin(traced.Instance, q.next.Plan), judge.Answer{Outcome: report.Stays}
	var found basis
	switch {
	case twin.Removed() || twin.Created():
		return judge.Answer{Doubt: differsInCopy(traced.Instance.Address())}
	case traced.Action == report.Recreate:
		found = q.ofChange(twin, traced.CreatedAs)
	case traced.Action == report.Replace && twin.Replaced():
		found = q.ofArguments(twin, traced.Instance, slices.Concat(traced.Paths, q.next.Forcing(twin)))
	default:
		found = q.ofArguments(twin, traced.Instance, traced.Paths)
	}
	switch {
	case IsGone(&traced.Change, twin) && keepsValues(twin, traced.Paths):
		answer.Outcome, found.placed = report.IsGone, ""
	case traced.Action != report.Update && twin.Replaced():
		answer.Comparison = q.next.Replacement(twin)
	case traced.Action == report.Update:
		answer.Comparison = q.next.All(twin, traced.Paths)
	default:
		// The provider would not replace it for the value that it now knows, or only knows that this changes.
		answer.Outcome, found.doubt = report.IsGone, cmp.Or(found.doubt, &report.Statement{Kind: report.UpdatedInNewPlan})
	}
	answer.Reads, answer.Anew, answer.Follows = found.reads.Addresses(), found.anew.Addresses(), found.follows
	for _, address := range answer.Anew {
		if result.RanGit && answer.Outcome == report.Stays && mayUseDisk(q.Plan.Find(address)) {
			found.placed = address
		}
	}
	if answer.Doubt = found.doubt; found.placed != "" {
		answer.Doubt = cmp.Or(found.doubt, differsInCopy(found.placed))
	}
	if found.isUnread && answer.Outcome == report.Stays && (answer.Doubt != nil || answer.Comparison.Relation == forecast.Undecided) {
		answer.Outcome, answer.Doubt = "", cmp.Or(answer.Doubt, answer.Comparison.Grounds, differsInCopy(traced.Instance.Address()))
	}
	return answer
}
