package trace

import (
	"regexp"
	"strings"
	"time"

	"github.com/zclconf/go-cty/cty"

	"tfexplain/planmodel"
)

// This file tells a change that plantimestamp() makes from an edit of the value around it.

var (
	planTime = regexp.MustCompile(`\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ`)
	token    = regexp.MustCompile(`\d+|\pL+|[^\d\pL]+`)
)

// onlyTimeDiffers is true when a planned value holds the plan's time, and is otherwise the earlier one. It needs no source.
func onlyTimeDiffers(earlier, planned cty.Value, timestamp string) bool {
	old, coming := planmodel.Canonical(earlier), planmodel.Canonical(planned)
	return timestamp != "" && strings.Contains(coming, timestamp) && planTime.ReplaceAllString(old, "") == planTime.ReplaceAllString(coming, "")
}

// byClockOrEdit says how well each of the two accounts for a difference, however the time is formatted.
func (t *Tracer) byClockOrEdit(owner *planmodel.Instance, path planmodel.Path, earlier cty.Value) (clock, edit certainty) {
	// Every field of a date differs after this long, the day of the week included.
	const muchLater = 410*24*time.Hour + 13*time.Hour + time.Minute + time.Second
	now, later := t.Planned.ArgumentAt(owner, path).Data, t.Later(muchLater).ArgumentAt(owner, path).Data
	if !now.IsWhollyKnown() || planmodel.Identical(now, later) {
		return suggested, suggested
	}
	// A provider may store a number as text.
	tokensOf := func(value cty.Value) []string {
		return token.FindAllString(strings.ReplaceAll(planmodel.Canonical(value), `"`, ""), -1)
	}
	old, coming, afterwards := tokensOf(earlier), tokensOf(now), tokensOf(later)
	if len(old) != len(coming) || len(afterwards) != len(coming) {
		// The time may be hashed or encoded. If each second changes the value, no edit is needed to explain it.
		if planmodel.Identical(now, t.Later(time.Second).ArgumentAt(owner, path).Data) {
			return suggested, suggested
		}
		return established, 0
	}
	for n := range coming {
		if old[n] != coming[n] && afterwards[n] != coming[n] {
			clock = established
		} else if old[n] != coming[n] {
			edit = established
		}
	}
	return clock, edit
}
