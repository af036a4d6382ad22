package terraform

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"regexp"
	"slices"
	"syscall"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"tfexplain/explain"
	"tfexplain/planmodel"
)

// run is one plan of one copy. All that it writes lies in home, which only its owner can enter.
type run struct {
	explain.Copy
	tool, home string
	folder     *folder
}

// Replan plans a copy, and removes it. Its error is for a signal, or for a copy that is left behind: what else goes wrong is a failure.
// DataDir is the value of TF_DATA_DIR.
func Replan(ctx context.Context, wanted explain.Copy, dataDir string, timeout time.Duration) (result *explain.NewPlan, err error) {
	tool, isInstalled := ToolFor(wanted.Saved)
	if !isInstalled {
		return failed(tool + " is not installed"), nil
	}
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
	defer stop()
	home, err := os.MkdirTemp("", "tfexplain-")
	if err != nil {
		return failed("there is no place for a copy: " + err.Error()), nil
	}
	defer func() { err = errors.Join(removeAll(home), context.Cause(ctx)) }()
	// TMPDIR may be relative, and Terraform runs in another folder.
	if home, err = filepath.Abs(home); err != nil {
		return failed(err.Error()), nil
	}
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	r := &run{wanted, tool, home, &folder{
		top: filepath.Join(home, "copy"), dir: wanted.Dir, dataDir: from(wanted.Dir, cmp.Or(dataDir, ".terraform")),
		entries: map[string]fs.FileInfo{}, links: map[string]string{},
	}}
	if err := r.layOut(limited); err != nil {
		result = failed(fmt.Sprintf("%s cannot be copied: %v", wanted.Top, err))
	} else {
		result = r.plan(limited)
	}
	if limited.Err() != nil {
		return failed(fmt.Sprintf("it took longer than %s. Give it more with --replan-timeout", timeout)), nil
	}
	return result, nil
}

func failed(reason string) *explain.NewPlan {
	return &explain.NewPlan{Failures: []explain.Failure{{Reason: reason}}}
}

func (r *run) in(name string) string { return filepath.Join(r.home, name) }

// module is an entry of modules.json.
type module struct {
	Key, Dir        string
	Source, Version string `json:",omitempty"`
}

// layOut does without `init` what that would do. Only the providers are linked, from a folder that no data source is told of.
func (r *run) layOut(ctx context.Context) error {
	var modules []module
	err := cmp.Or(json.Unmarshal(r.Saved.ModuleManifest, &modules), r.folder.list(ctx, r.Top), r.folder.list(ctx, filepath.Join(r.folder.dataDir, "modules")))
	for n, called := range modules {
		if err = cmp.Or(err, r.folder.list(ctx, called.Dir)); filepath.IsAbs(called.Dir) {
			modules[n].Dir = r.folder.at(called.Dir)
		}
	}
	manifest, manifestErr := json.Marshal(map[string][]module{"Modules": modules})
	variables, variablesErr := ctyjson.SimpleJSONValue{Value: cty.ObjectVal(r.Variables)}.MarshalJSON()
	state, stateErr := stateOf(r.Saved)
	if err := cmp.Or(err, manifestErr, variablesErr, stateErr); err != nil {
		return err
	}
	err = cmp.Or(r.folder.fill(ctx), write(r.in("data/modules/modules.json"), manifest), write(r.in("given.tfvars.json"), variables), write(r.in("state"), state),
		os.Mkdir(r.in("tmp"), 0o700), os.Symlink(filepath.Join(r.folder.dataDir, "providers"), r.in("data/providers")))
	if r.Saved.LockFile != nil {
		err = cmp.Or(err, write(r.folder.at(".terraform.lock.hcl"), r.Saved.LockFile))
	}
	for name, content := range r.Files {
		err = cmp.Or(err, write(r.folder.at(name), content))
	}
	return err
}

// stateOf leaves out the data sources, which a plan reads again. The saved plan has them
// under their new addresses already, and Terraform moves no module to where something is.
func stateOf(saved *planmodel.SavedPlan) ([]byte, error) {
	type resource struct {
		Mode tfjson.ResourceMode `json:"mode"`
		Rest jsontext.Value      `json:",embed"`
	}
	var state struct {
		Resources []resource     `json:"resources"`
		Rest      jsontext.Value `json:",embed"`
	}
	text, err := saved.State()
	// The decoder's message could quote a value.
	if err != nil || json.Unmarshal(text, &state) != nil {
		return nil, errors.New("the state in the saved plan is damaged")
	}
	state.Resources = slices.DeleteFunc(state.Resources, func(r resource) bool { return r.Mode == tfjson.DataResourceMode })
	return json.Marshal(state)
}

func (r *run) plan(ctx context.Context) *explain.NewPlan {
	args := []string{"plan", "-json", "-input=false", "-lock=false", "-refresh=false", "-state=" + r.in("state"), "-var-file=" + r.in("given.tfvars.json"), "-out=" + r.in("plan")}
	for option, addresses := range map[string][]string{"-target=": r.Saved.Targets, "-exclude=": r.Saved.Excludes, "-replace=": r.Saved.Replaces} {
		for _, address := range addresses {
			args = append(args, option+address)
		}
	}
	result := &explain.NewPlan{LeftOut: r.folder.leftOut}
	if printed, err := r.output(ctx, args...); err != nil {
		result.Failures = failuresIn(printed)
	}
	_, err := os.Stat(r.in("git"))
	result.Plan, result.RanGit = r.read(ctx), err == nil
	switch {
	case result.Plan == nil && len(result.Failures) == 0:
		return failed("the new plan cannot be read")
	case result.Plan != nil && result.Plan.Version != r.Version:
		return failed(fmt.Sprintf("it needs version %s of %s, which made the plan", r.Version, r.tool))
	}
	return result
}

// read returns nil if there is no new plan.
func (r *run) read(ctx context.Context) *planmodel.Plan {
	saved, err := planmodel.OpenSavedPlan(r.in("plan"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err == nil {
		if plan, err := saved.Plan(); err == nil {
			return plan
		}
	}
	shown, _ := r.output(ctx, "show", "-json", r.in("plan"))
	for document := range planmodel.Read(bytes.NewReader(shown)) {
		return document.Plan
	}
	return nil
}

// withheld are the variables that would add options, encrypt the new plan, or have something written outside the copy.
var withheld = regexp.MustCompile(`^(TF_(CLI_ARGS|ENCRYPTION|LOG|TEMP_LOG)|GIT_(DIR|WORK_TREE|INDEX_FILE)=)`)

// output runs the tool in the copy, ends all that it has started, and returns all that it has printed.
func (r *run) output(ctx context.Context, args ...string) ([]byte, error) {
	command := newCommand(ctx, r.tool, r.folder.at(r.Dir), args...)
	command.Env = slices.DeleteFunc(command.Env, withheld.MatchString)
	command.Env = append(command.Env, "TF_DATA_DIR="+r.in("data"), "TF_WORKSPACE="+cmp.Or(r.Saved.Workspace, "default"), "TMPDIR="+r.in("tmp"), "GIT_TRACE2="+r.in("git"))
	command.Cancel, command.WaitDelay = detach(command), time.Second
	printed, err := command.CombinedOutput()
	if command.Process != nil {
		_ = command.Cancel()
	}
	if errors.Is(err, exec.ErrWaitDelay) {
		// A program has left a child behind, and the plan is whole all the same.
		err = nil
	}
	return printed, err
}
