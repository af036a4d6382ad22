package planmodel

import "sync"

// comparer works out, on other cores, how the two sides of each change differ, while the rest of the plan is
// still being read. Every analysis starts from that. Nothing else may touch those values until wait returns.
type comparer struct {
	batch   []*Change
	running sync.WaitGroup
}

func (c *comparer) add(change *Change) {
	const batchSize = 256
	if change.Before == nil || change.After == nil || change.Before == change.After {
		return
	}
	c.batch = append(c.batch, change)
	if len(c.batch) < batchSize {
		return
	}
	batch := c.batch
	c.batch = nil
	c.running.Go(func() {
		for _, change := range batch {
			Differences(change.Before, change.After)
		}
	})
}

// wait leaves a last, short batch to be compared when it is asked for.
func (c *comparer) wait() { c.running.Wait() }
