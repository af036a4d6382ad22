package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// showPlan has Terraform or OpenTofu turn a saved plan into JSON, and hands that to consume as it comes.
func showPlan(ctx context.Context, name string, byOpenTofu bool, source string, consume func(io.Reader)) error {
	tools := []string{"terraform", "tofu"}
	if byOpenTofu {
		tools = []string{"tofu", "terraform"}
	}
	tool := tools[0]
	if _, err := exec.LookPath(tool); err != nil {
		if _, err := exec.LookPath(tools[1]); err != nil {
			return fmt.Errorf("this is a saved plan, and %s is not installed to show it: give its JSON, with --plan-file %s", tool, name)
		}
		tool = tools[1]
	}
	absolute, err := filepath.Abs(name)
	if err != nil {
		return err
	}
	var complaint strings.Builder
	command := exec.CommandContext(ctx, tool, "show", "-json", "-no-color", absolute)
	command.Dir, command.Stderr = initialisedFolder(source, ".", filepath.Dir(name)), &complaint
	command.Env = append(command.Environ(), "CHECKPOINT_DISABLE=1")
	shown, err := command.StdoutPipe()
	if err = errors.Join(err, command.Start()); err != nil {
		return err
	}
	consume(shown)
	_, _ = io.Copy(io.Discard, shown)
	if err := command.Wait(); err != nil {
		const longest = 600
		reason := strings.Join(strings.Fields(complaint.String()), " ")
		return fmt.Errorf("`%s show -json` failed (%w). It needs the version and the initialised folder that made the plan. %.*s", tool, err, longest, reason)
	}
	return nil
}

// initialisedFolder is the first that has providers, since showing a plan needs their schemas.
func initialisedFolder(dirs ...string) string {
	for _, dir := range dirs {
		if _, err := os.Stat(filepath.Join(dir, ".terraform")); dir != "" && err == nil {
			return dir
		}
	}
	return dirs[0]
}
