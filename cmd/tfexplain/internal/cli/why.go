package cli

import (
	"context"
	"errors"
	"io"

	"github.com/spf13/cobra"

	"tfexplain/explain"
	"tfexplain/explain/render"
	"tfexplain/explain/report"
)

func newWhyCommand(env Environment) *cobra.Command {
	input := reader{env: env}
	command := &cobra.Command{
		Use:   "why ADDRESS[.ATTRIBUTE] [PLAN]",
		Short: "Show the whole chain for one resource, data source or output",
		Long: `Show the whole chain for one resource, data source or output, replaced or not.
An address without keys stands for all of its instances.`,
		Example: `  terraform show -json plan | tfexplain why terraform_data.app.input
  tfexplain why 'module.web["blue"].data.template_file.boot' plan.json
  tfexplain why output.script plan.json`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) < 1 || len(args) > 2 {
				return errors.New("why takes an address, and at most one plan: `tfexplain why terraform_data.app plan.json`")
			}
			return nil
		},
	}
	input.register(command)
	format := formatFlag(command, "text", "markdown", "json")
	command.RunE = func(command *cobra.Command, args []string) error {
		var answers []report.Answer
		input.analyse = func(ctx context.Context, evidence explain.Evidence, options explain.Options) (explained *report.Report, err error) {
			explained, answers, err = explain.Why(ctx, evidence, options, args[0])
			return explained, err
		}
		explained, err := input.readOne(command.Context(), args[1:])
		if err != nil {
			return err
		}
		switch format.value {
		case "markdown":
			_, err = io.WriteString(env.Stdout, render.WhyMarkdown(explained, answers))
			return err
		case "json":
			env.tellWarnings(render.Section{Report: explained})
			return render.WhyJSON(env.Stdout, explained, answers)
		}
		return env.terminal(true).Why(env.Stdout, explained, answers)
	}
	return command
}
