package cli

import (
	"context"
	"fmt"
	"runtime/debug"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"
)

// maxBytesAtOnce bounds the plans that are worked on together, by the size of their JSON. A larger one is worked on alone.
const maxBytesAtOnce = 128 << 20

// workers shares the cores and the memory among plans.
type workers struct {
	cores int
	room  *semaphore.Weighted
	// terraform lets one Terraform run at a time, since its providers take hundreds of megabytes.
	terraform sync.Mutex
}

func newWorkers(cores int) *workers {
	return &workers{cores: cores, room: semaphore.NewWeighted(maxBytesAtOnce)}
}

// admit waits until there is a core and room for a plan of that size.
func (w *workers) admit(size int64) (done func()) {
	share := min(max(size, maxBytesAtOnce/int64(w.cores)), maxBytesAtOnce)
	// This context never ends. Work that is cancelled makes room soon enough.
	_ = w.room.Acquire(context.Background(), share)
	return func() { w.room.Release(share) }
}

// inParallel joins what work returns for each item, in the order of the items. A panic is passed on to the caller.
func inParallel[Item, Result any](w *workers, items []Item, work func(Item) []Result) []Result {
	var group errgroup.Group
	group.SetLimit(w.cores)
	results := make([][]Result, len(items))
	for n, item := range items {
		group.Go(func() (err error) {
			defer func() {
				if fault := recover(); fault != nil {
					err = fmt.Errorf("%v\n%s", fault, debug.Stack())
				}
			}()
			results[n] = work(item)
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		panic(err)
	}
	return slices.Concat(results...)
}
