package cli

import (
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestPlansRunTogetherAsFarAsTheyFit(t *testing.T) {
	for _, c := range []struct {
		size     int64
		together int32
	}{{0, 4}, {maxBytesAtOnce / 2, 2}, {maxBytesAtOnce * 10, 1}} {
		synctest.Test(t, func(t *testing.T) {
			var running atomic.Int32
			w, plans, together := newWorkers(4), []int{0, 1, 2, 3}, make([]int32, 8)
			// Two folders, each with its own plans, share the cores.
			order := inParallel(w, []int{0, 4}, func(first int) []int {
				return inParallel(w, plans, func(n int) []int {
					defer w.admit(c.size)()
					together[first+n] = running.Add(1)
					defer running.Add(-1)
					// The clock is simulated. The later plans end first.
					time.Sleep(time.Duration(10-first-n) * time.Second)
					return []int{first + n}
				})
			})
			if len(order) != 8 || !slices.IsSorted(order) || slices.Max(together) != c.together {
				t.Errorf("at %d bytes the order is %v, and %d ran together", c.size, order, slices.Max(together))
			}
		})
	}
}

func TestAWorkersPanicReachesTheCommand(t *testing.T) {
	defer func() {
		if fault := fmt.Sprint(recover()); !strings.HasPrefix(fault, "broken") {
			t.Errorf("got %s", fault)
		}
	}()
	inParallel(newWorkers(2), []int{0}, func(int) []int { panic("broken") })
}
