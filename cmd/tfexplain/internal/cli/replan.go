package cli

import (
	"context"

	"tfexplain/cmd/tfexplain/internal/terraform"
	"tfexplain/explain"
)

// planner is nil without --replan, which nothing but the command line can give.
func (r reader) planner() explain.Planner {
	if !r.replan {
		return nil
	}
	return func(ctx context.Context, wanted explain.Copy) (*explain.NewPlan, error) {
		r.workers.terraform.Lock()
		defer r.workers.terraform.Unlock()
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		if r.progress.set("Planning a copy"); !isTerminal(r.env.Stderr) {
			r.env.tell("planning a copy")
		}
		result, err := terraform.Replan(ctx, wanted, r.env.Getenv("TF_DATA_DIR"), r.replanTimeout)
		if err != nil {
			r.abort(err)
		}
		return result, err
	}
}
