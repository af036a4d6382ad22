package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/spf13/cobra"

	"tfexplain/explain"
	"tfexplain/explain/render"
	"tfexplain/explain/report"
)

func newFixCommand(env Environment) *cobra.Command {
	input := reader{env: env, anySource: true}
	var write, loosenOrder bool
	command := &cobra.Command{
		Use:   "fix [PLAN]",
		Short: "Print the patch that stops the needless replacements",
		Long: `Print a unified diff that stops the needless replacements. Each edit is checked first: the read is
no longer deferred, the value equals the deployed one, and whatever waited for something still does.
Where only giving some order up would help, it says what would stop waiting for what.

The diff goes to standard output. What it does, and why a finding has no patch, go to standard error.
The exit status is 0 with or without a patch.`,
		Example: `  terraform show -json plan | tfexplain fix
  tfexplain fix plan | git apply
  tfexplain fix plan --write`,
		Args: cobra.MaximumNArgs(1),
	}
	input.register(command)
	command.Flags().Lookup("show-values").Hidden = true
	command.Flags().BoolVar(&write, "write", false, "apply the patch, to all of its files or none")
	command.Flags().BoolVar(&loosenOrder, "loosen-order", false, "also remove a module's depends_on where that gives some order up, and list what stops waiting")
	command.RunE = func(command *cobra.Command, args []string) error {
		var patch *explain.Patch
		input.analyse = func(ctx context.Context, evidence explain.Evidence, options explain.Options) (explained *report.Report, err error) {
			explained, patch, err = explain.Fix(ctx, evidence, options, loosenOrder)
			return explained, err
		}
		explained, err := input.readOne(command.Context(), args)
		if err != nil {
			return err
		}
		return env.deliver(command.Context(), explained, patch, write)
	}
	return command
}

// deliver prints or writes a patch, and says what it does.
func (env Environment) deliver(ctx context.Context, explained *report.Report, patch *explain.Patch, write bool) (err error) {
	var written []string
	if write {
		// A signal is held back until the files are all written, or all as they were.
		ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
		err = patch.Write(ctx)
		stop()
		for _, file := range patch.Files {
			written = append(written, file.Name)
		}
	} else {
		err = env.printPatch(patch)
	}
	if err != nil {
		return err
	}
	return render.Terminal{Width: env.width()}.Fix(env.Stderr, explained, patch.PatchSummary, written)
}

func (env Environment) printPatch(patch *explain.Patch) error {
	workDir := realPath(".")
	diff, base := patch.Diff(workDir)
	if isTerminal(env.Stdout) {
		diff = render.PlainLines(diff)
	}
	if from, _ := filepath.Rel(workDir, base); from != "." {
		// In a subfolder, Git passes over the files outside it without a word.
		defer env.tell(fmt.Sprintf("the patch's paths start from %s; apply it with `git -C %s apply`, or use --write", from, from))
	}
	_, err := io.WriteString(env.Stdout, diff)
	return err
}
