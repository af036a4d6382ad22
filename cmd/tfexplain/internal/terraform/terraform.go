// Package terraform is the one place that runs Terraform or OpenTofu. It shows saved plans, and plans copies.
package terraform

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"

	"tfexplain/planmodel"
)

// ToolFor prefers the tool that made the plan, which may be nil.
func ToolFor(saved *planmodel.SavedPlan) (tool string, isInstalled bool) {
	tools := []string{"terraform", "tofu"}
	if saved != nil && saved.ByOpenTofu {
		tools = []string{"tofu", "terraform"}
	}
	for _, tool := range tools {
		if _, err := exec.LookPath(tool); err == nil {
			return tool, true
		}
	}
	return tools[0], false
}

func newCommand(ctx context.Context, tool, dir string, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, tool, args...)
	command.Dir = dir
	// The wrappers of setup-terraform and setup-opentofu copy all that is printed, secrets included, to GITHUB_OUTPUT.
	command.Env = append(command.Environ(), "CHECKPOINT_DISABLE=1", "GITHUB_OUTPUT="+os.DevNull)
	return command
}

// Show turns a plan file into JSON, and hands that to consume as it comes. Its error says that the tool needs something.
func Show(ctx context.Context, tool, dir, file, needs string, consume func(io.Reader)) error {
	var complaint strings.Builder
	command := newCommand(ctx, tool, dir, "show", "-json", "-no-color", file)
	command.Stderr = &complaint
	shown, err := command.StdoutPipe()
	if err = errors.Join(err, command.Start()); err != nil {
		return err
	}
	consume(shown)
	_, _ = io.Copy(io.Discard, shown)
	if err := command.Wait(); err != nil {
		const longest = 600
		reason := strings.Join(strings.Fields(complaint.String()), " ")
		return fmt.Errorf("`%s show -json` failed (%w). It needs %s. %.*s", tool, err, needs, longest, reason)
	}
	return nil
}
