package main

import (
	"bytes"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"tfexplain/fixtures/lab"
	"tfexplain/planmodel"
)

// Each folder of testdata/replan has a scenario, the source and the saved plan that it comes to,
// and in new/ the plan and the errors that real Terraform gave for each copy of it.

// recordingWrapper takes the tool's place on the PATH, and keeps what it makes.
const recordingWrapper = `#!/bin/bash
set -o pipefail
name=$RECORDINGS/$(ls "$RECORDINGS" | grep -c tfplan)
"$TF" "$@" | tee "$name.errors"
status=$?
sed -i '/"@level":"error"/!d' "$name.errors"
[ -s "$name.errors" ] || rm "$name.errors"
for arg; do [[ $arg != -out=* ]] || cp "${arg#-out=}" "$name.tfplan"; done
exit $status
`

// TestRecordReplans is needed after a change to how a copy's source is written. It needs the lab of fixtures/README.md.
func TestRecordReplans(t *testing.T) {
	name := os.Getenv("RECORD_REPLAN")
	if name == "" {
		t.Skip("RECORD_REPLAN names the folder of testdata/replan to record again")
	}
	dir, bin := replanCase(name), t.TempDir()
	scenario := must(lab.ReadScenario(dir))
	workspace := must(lab.Open(t.Context(), scenario))
	defer workspace.Close()
	must(workspace.Plan(t.Context()))
	check(os.RemoveAll(filepath.Join(dir, "new")))
	check(os.Mkdir(filepath.Join(dir, "new"), 0o755))
	write(t, filepath.Join(dir, lab.SavedPlan), must(os.ReadFile(filepath.Join(workspace.Dir, lab.SavedPlan))))
	check(os.WriteFile(filepath.Join(bin, "terraform"), []byte(recordingWrapper), 0o755))
	command := "tfexplain"
	if name == "patch" {
		command = "tfexplain fix"
	}
	script := fmt.Sprintf("RECORDINGS=%q PATH=%q:$PATH %s plan.tfplan --replan", filepath.Join(dir, "new"), bin, command)
	t.Logf("%s", must(workspace.Run(t.Context(), "bash", "-ec", script)))
}

var replanCases = must(filepath.Abs("testdata/replan"))

func replanCase(name string) string { return filepath.Join(replanCases, name) }

// sighting is what the stand-in has seen of one run.
type sighting struct {
	Args, Env []string
	Dir       string
	// Mode is that of the folder that holds the state.
	Mode fs.FileMode
	// Files holds the text of each file in that folder, and Links where each link leads, by their paths.
	Files, Links map[string]string
}

func (s sighting) option(name string) string {
	at := slices.IndexFunc(s.Args, func(arg string) bool { return strings.HasPrefix(arg, name+"=") })
	return strings.TrimPrefix(s.Args[at], name+"=")
}

func (s sighting) home() string { return filepath.Dir(s.option("-state")) }

// planAsRecorded stands in for `terraform plan`. It notes what it sees in $SIGHTINGS, does what $STAND_IN
// says, and gives the plan in $RECORDINGS that Terraform made of the very same source.
func planAsRecorded() {
	action, operand, _ := strings.Cut(os.Getenv("STAND_IN"), " ")
	if action == "sleep" {
		fmt.Print("!")
		time.Sleep(20 * time.Second)
		fmt.Print("nothing has ended me")
		return
	}
	seen := look()
	noted := must(os.OpenFile(os.Getenv("SIGHTINGS"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600))
	must(fmt.Fprintf(noted, "%s\n", must(json.Marshal(seen))))
	recordings := must(filepath.Glob(filepath.Join(os.Getenv("RECORDINGS"), "*.tfplan")))
	recording := slices.IndexFunc(recordings, isOfThisSource)
	switch action {
	case "write":
		for _, name := range strings.Fields(operand) {
			check(os.WriteFile(name, []byte("written by a data source"), 0o644))
		}
	case "git":
		check(os.WriteFile(os.Getenv("GIT_TRACE2"), nil, 0o644))
	case "fail":
		fmt.Println(operand)
		os.Exit(1)
	case "hang":
		// The child holds a pipe open for as long as it lives.
		child := exec.Command(os.Args[0], "plan")
		child.Env, child.Stdout = append(os.Environ(), "STAND_IN=sleep"), must(os.OpenFile(operand, os.O_WRONLY, 0))
		check(child.Run())
	case "patched":
		// Source in which the template's wait has moved gets another plan than its own.
		if strings.Contains(seen.Files[filepath.Join(seen.Dir, "main.tf")], "rendered\n\n  depends_on") {
			recordings, recording = []string{operand}, 0
		}
	}
	if recording < 0 {
		log.Fatal("no plan of this source is recorded: see TestRecordReplans")
	}
	check(os.WriteFile(seen.option("-out"), must(os.ReadFile(recordings[recording])), 0o644))
	if errors, err := os.ReadFile(strings.TrimSuffix(recordings[recording], "tfplan") + "errors"); err == nil {
		fmt.Printf("%s", errors)
		os.Exit(1)
	}
}

func look() sighting {
	seen := sighting{Args: os.Args[1:], Env: os.Environ(), Dir: must(os.Getwd()), Files: map[string]string{}, Links: map[string]string{}}
	seen.Mode = must(os.Stat(seen.home())).Mode().Perm()
	check(filepath.WalkDir(seen.home(), func(name string, entry fs.DirEntry, err error) error {
		if entry.Type().IsRegular() {
			seen.Files[name] = strings.ToValidUTF8(string(must(os.ReadFile(name))), "")
		} else if !entry.IsDir() {
			seen.Links[name] = must(os.Readlink(name))
		}
		return err
	}))
	return seen
}

func isOfThisSource(recording string) bool {
	for module, files := range must(planmodel.OpenSavedPlan(recording)).Source {
		for name, planned := range files {
			// Each module of these cases lies in a folder of its name.
			if content, _ := os.ReadFile(filepath.Join(module, name)); !bytes.Equal(content, planned) {
				return false
			}
		}
	}
	return true
}
