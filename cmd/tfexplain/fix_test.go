package main

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"tfexplain/fixtures/synth"
)

// stackWithUnsoundEdits gives each server a template of its own, whose depends_on could move. Where
// isUnsound, the template gives the name of a file, which would then be read too early.
// With isJoined, a last server takes every template.
func stackWithUnsoundEdits(isUnsound []bool, isJoined bool) *synth.Stack {
	stack := synth.NewStack()
	var scripts []string
	for n, unsound := range isUnsound {
		name := fmt.Sprintf("s%04d", n)
		script := stack.Template(name, map[bool]string{false: synth.Script, true: "boot.sh"}[unsound])
		if unsound {
			script = stack.Local(name, "file("+script+")")
		}
		if scripts = append(scripts, script); !unsound || !isJoined {
			stack.Server(name, script)
		}
	}
	if isJoined {
		stack.ServerWith("joined", `join("", [`+strings.Join(scripts, ", ")+"])", strings.Repeat(synth.Script, len(scripts)))
	}
	stack.File = "boot.sh"
	stack.Write(synth.Script)
	return stack
}

func withoutPatch(t *testing.T, stack *synth.Stack) (addresses []string) {
	for _, finding := range findingsOf(t, enter(t, stack)) {
		if !finding.Patch.Available {
			addresses = append(addresses, finding.Address)
		}
	}
	return addresses
}

func TestOneUnsoundEditCostsNoOtherItsPatch(t *testing.T) {
	isUnsound := make([]bool, 2001)
	isUnsound[700] = true
	if got := withoutPatch(t, stackWithUnsoundEdits(isUnsound, false)); !slices.Equal(got, []string{"aws_instance.s0700"}) {
		t.Errorf("%d findings have no patch: %.200s", len(got), fmt.Sprint(got))
	}
}

func TestAPatchDoesNotDependOnTheFindingsAroundIt(t *testing.T) {
	rapid.Check(t, func(random *rapid.T) {
		isUnsound := rapid.SliceOfN(rapid.Bool(), 1, 12).Draw(random, "unsound")
		var want []string
		for n, unsound := range isUnsound {
			if unsound {
				want = append(want, fmt.Sprintf("aws_instance.s%04d", n))
			}
		}
		if got := withoutPatch(t, stackWithUnsoundEdits(isUnsound, false)); !slices.Equal(got, want) {
			random.Fatalf("no patch for %v, want %v", got, want)
		}
	})
}

func TestAUserOfManyReadsCostsTheSoundOnesNoPatch(t *testing.T) {
	isUnsound := make([]bool, 64)
	isUnsound[0], isUnsound[41] = true, true
	if got := withoutPatch(t, stackWithUnsoundEdits(isUnsound, true)); !slices.Equal(got, []string{"aws_instance.joined"}) {
		t.Errorf("%d findings have no patch: %.200s", len(got), fmt.Sprint(got))
	}
}
