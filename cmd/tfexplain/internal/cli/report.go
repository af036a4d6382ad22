package cli

import (
	"cmp"
	"io"

	"github.com/spf13/cobra"

	"tfexplain/explain"
	"tfexplain/explain/render"
)

func newReportCommand(env Environment) *cobra.Command {
	input := reader{env: env, analyse: explain.Explain}
	var fail failOn
	var output outputFlags
	command := &cobra.Command{
		Use:   "tfexplain [PLAN...]",
		Short: "Explain why a Terraform or OpenTofu plan replaces resources",
		Long: `tfexplain traces each replacement in a plan to the change that started it, says whether it is
needless, and gives the fix. It prints no value unless you ask.

A PLAN is the output of ` + "`terraform show -json`" + `, a saved plan, or a folder with plans below it. With
none, it is read from standard input. Run in the root module's folder, or give --source, for the exact
trace and a verdict.

The exit status is 0 when done, 1 on an error, and 2 when --fail-on matched. A plan that --fail-on
cannot judge is an error. A .tfexplain.hcl file accepts known findings.`,
		Example: `  terraform plan -out=plan
  terraform show -json plan | tfexplain
  tfexplain plan
  tfexplain live/
  tfexplain plan.json --plan-file plan --fail-on needless,likely_needless`,
		Args: cobra.ArbitraryArgs,
	}
	input.register(command)
	fail.register(command)
	output.register(command)
	format := formatFlag(command, "text", "markdown", "json", "sarif", "gitlab")
	command.Flags().BoolVar(&input.options.AuditReads, "audit-reads", false, "add to the JSON report what the deferral rule says of each data source")
	command.Flags().Lookup("audit-reads").Hidden = true
	command.RunE = func(command *cobra.Command, args []string) error {
		sections, err := input.read(command.Context(), args)
		if err != nil {
			return err
		}
		switch format.value {
		case "text":
			err = env.terminal(output.verbose).Report(env.Stdout, sections)
		case "markdown":
			_, err = io.WriteString(env.Stdout, render.Markdown(sections, render.MarkdownOptions{Verbose: output.verbose, Shell: env.shell()}))
		case "json":
			err = render.JSON(env.Stdout, sections)
		}
		if err := cmp.Or(err, output.writeMarks(env, format.value, sections)); err != nil {
			return err
		}
		return fail.status(env, sections)
	}
	return command
}
