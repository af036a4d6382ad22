package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"tfexplain/explain"
	"tfexplain/explain/render"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
)

const standardInput = "standard input"

var errNothingPiped = errors.New("nothing is piped in: run `terraform show -json plan | tfexplain`, or name a plan file; see `tfexplain --help`")

// reader turns a command's arguments into reports.
type reader struct {
	env Environment
	evidenceFlags
	// anySource makes a --source that does not match the plan a warning and not an error.
	anySource bool
	// analyse is what the command does with each plan.
	analyse func(context.Context, explain.Evidence, explain.Options) (*report.Report, error)

	progress *progress
	finder   *savedPlanFinder
	workers  *workers
	// abort ends the work on every plan.
	abort context.CancelCauseFunc
	// saved is the plan that --plan-file names.
	saved *planmodel.SavedPlan
}

// origin is where a stream of plan JSON comes from.
type origin struct {
	name string
	// folder holds the file. It is empty for a pipe.
	folder  string
	written time.Time
	// saved is the saved plan that the JSON is known to come from, if any.
	saved *planmodel.SavedPlan
	// seen, if set, is given each plan that is read.
	seen func(*planmodel.Plan)
}

// read explains each plan. One that cannot be read does not stop the others, but a lone one is an error.
func (r reader) read(ctx context.Context, names []string) (plans []render.Section, err error) {
	r.progress, r.finder = startProgress(r.env.Stderr), &savedPlanFinder{byTime: oncePerFolder(savedPlansByTime), copiesBelow: oncePerFolder(terragruntCopies)}
	r.options.Progress, r.options.Repositories = r.progress.tracing, &explain.Repositories{}
	defer r.progress.stop()
	ctx, r.abort = context.WithCancelCause(ctx)
	defer r.abort(nil)
	r.workers = cmp.Or(r.workers, newWorkers(runtime.GOMAXPROCS(0)))
	if r.source != "" && !isFolder(r.source) {
		return nil, fmt.Errorf("--source %s is not a folder", r.source)
	}
	if len(names) == 0 {
		names = []string{"-"}
	}
	if r.planFile != "" {
		if len(names) > 1 || isFolder(names[0]) {
			return nil, errors.New("--plan-file goes with one plan; for several, give the saved plans as the arguments")
		}
		r.progress.set("Reading the saved plan")
		if r.saved, err = planmodel.OpenSavedPlan(r.planFile); err != nil {
			return nil, fmt.Errorf("--plan-file %s: %w", r.planFile, withoutPath(err))
		}
	}
	plans = inParallel(r.workers, names, func(name string) []render.Section {
		switch {
		case name == "-":
			return r.readPipe(ctx)
		case isFolder(name):
			return r.readFolder(ctx, name)
		}
		return r.readFile(ctx, name, nil)
	})
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	if lone := plans[0]; len(plans) == 1 && lone.Err != nil {
		if lone.Name != standardInput {
			return nil, fmt.Errorf("%s: %w", lone.Name, lone.Err)
		}
		return nil, lone.Err
	}
	numberNamesakes(plans)
	return plans, nil
}

// readOne is for the commands that work on a single plan.
func (r reader) readOne(ctx context.Context, names []string) (*report.Report, error) {
	// Those commands keep more of an analysis than its report, each in one place.
	r.workers = newWorkers(1)
	plans, err := r.read(ctx, names)
	if err != nil {
		return nil, err
	}
	if len(plans) > 1 {
		return nil, fmt.Errorf("the input holds %d plans, and this command takes one", len(plans))
	}
	return plans[0].Report, nil
}

func (r reader) readPipe(ctx context.Context) []render.Section {
	if file, ok := r.env.Stdin.(*os.File); ok && isTerminal(file) {
		return unreadable(standardInput, errNothingPiped)
	}
	defer r.workers.admit(maxBytesAtOnce)()
	return r.readStream(ctx, r.env.Stdin, origin{name: standardInput, saved: r.saved})
}

func (r reader) readFile(ctx context.Context, name string, seen func(*planmodel.Plan)) []render.Section {
	from := origin{name: nameOfPlan(name), folder: filepath.Dir(name), saved: r.saved, seen: seen}
	file, err := os.Open(name)
	if err != nil {
		return unreadable(from.name, err)
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return unreadable(from.name, err)
	}
	isRemote := planmodel.KindOfFile(name) == planmodel.RemoteFile
	if !isRemote && !planmodel.IsSavedPlan(file) {
		defer r.workers.admit(info.Size())()
		return r.readStream(ctx, file, from)
	}
	// The JSON of a saved plan is about this many times its size.
	const compression = 30
	defer r.workers.admit(info.Size() * compression)()
	if from.written = info.ModTime(); !isRemote {
		r.progress.set("Reading the saved plan")
		if from.saved, err = planmodel.OpenSavedPlan(name); err != nil {
			return unreadable(from.name, err)
		}
	}
	return r.readSaved(ctx, name, from)
}

func (r reader) readStream(ctx context.Context, stream io.Reader, from origin) (plans []render.Section) {
	if file, ok := stream.(*os.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			if info.Size() > planmodel.MaxInputBytes {
				return unreadable(from.name, planmodel.ErrTooLarge)
			}
			from.written = info.ModTime()
		}
	}
	var prefixes []string
	uses := map[string]int{}
	for document := range planmodel.Read(&countingReader{Reader: stream, progress: r.progress}) {
		plan := render.Section{Name: from.name, Err: withoutPath(document.Err)}
		if plan.Err == nil {
			plan = r.explain(ctx, document, from)
		}
		if plan.Err == nil && from.seen != nil {
			from.seen(document.Plan)
		}
		plans, prefixes = append(plans, plan), append(prefixes, document.Unit)
		uses[document.Unit]++
	}
	for n, prefix := range prefixes {
		// A log prefix that does not tell the plans apart is no name.
		if len(plans) > 1 && prefix != "" && uses[prefix] == 1 {
			plans[n].Name = prefix
		}
	}
	return plans
}

// numberNamesakes tells apart the plans that have the same name.
func numberNamesakes(plans []render.Section) {
	total, numbered := map[string]int{}, map[string]int{}
	for _, plan := range plans {
		total[plan.Name]++
	}
	for n, plan := range plans {
		if total[plan.Name] > 1 {
			numbered[plan.Name]++
			plans[n].Name = fmt.Sprintf("%s, plan %d", plan.Name, numbered[plan.Name])
		}
	}
}

func unreadable(name string, err error) []render.Section {
	return []render.Section{{Name: name, Err: withoutPath(err)}}
}

func withoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

func isFolder(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.IsDir()
}
