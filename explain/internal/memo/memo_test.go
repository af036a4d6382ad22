package memo

import (
	"strconv"
	"testing"

	"pgregory.net/rapid"

	_ "tfexplain/fixtures/seeded"
	"tfexplain/planmodel"
)

func TestTablesKeepEachValueInItsPlace(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var named Named[int]
		var byInstance ByInstance[int]
		root, instances := planmodel.NewMadeUp().Root, make([]*planmodel.Instance, 101)
		for n := range instances {
			instances[n] = root.NewStandIn(planmodel.ResourceName{})
		}
		// A caller holds on to a place while it asks for others, so a place must never move.
		places, counts := map[int][2]*int{}, map[int]int{}
		for _, key := range rapid.SliceOfN(rapid.IntRange(0, 100), 0, 200).Draw(t, "keys") {
			byName, isNew := named.Entry(strconv.Itoa(key))
			place := [2]*int{byName, byInstance.Of(instances[key])}
			if isNew != (counts[key] == 0) || !isNew && place != places[key] || *place[0] != counts[key] || *place[1] != counts[key] {
				t.Fatalf("%d was asked for %d times, and holds %d and %d", key, counts[key], *place[0], *place[1])
			}
			counts[key]++
			places[key], *place[0], *place[1] = place, counts[key], counts[key]
		}
	})
}
