package main

import (
	"fmt"
	"runtime"
	"testing"

	"tfexplain/fixtures"
	"tfexplain/fixtures/synth"
)

func TestManyPlansGiveOneReportOnAnyNumberOfCores(t *testing.T) {
	skipWithoutGit(t)
	t.Chdir(t.TempDir())
	const roots = 6
	check(synth.RootModules(".", roots))
	check(fixtures.Age("."))
	var folders []string
	for n := range roots {
		folders = append(folders, fmt.Sprint("root", n))
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	want := output(t, nil, "--format", "json", ".")
	runtime.GOMAXPROCS(4)
	for _, args := range [][]string{{"."}, folders} {
		if got := output(t, nil, append(args, "--format", "json")...); got != want {
			t.Errorf("%q gives another report on four cores", args)
		}
	}
	if got := findingsOf(t, nil, "."); len(got) != roots {
		t.Errorf("%d findings, want %d", len(got), roots)
	}
}
