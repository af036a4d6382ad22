package cli

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"tfexplain/explain"
)

// evidenceFlags say where the evidence is, and whether values may be shown.
type evidenceFlags struct {
	source, planFile, base string
	options                explain.Options
	replan                 bool
	replanTimeout          time.Duration
}

// Marking a flag fails only if it is not declared, which the tests of completion would show.
func (f *evidenceFlags) register(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&f.source, "source", "", "the root module's `DIR` (default: the plan's or the current one, if it matches the plan)")
	flags.StringVar(&f.planFile, "plan-file", "", "the saved plan `FILE` that the JSON came from (default: one in those folders that is this very plan)")
	flags.StringVar(&f.base, "base", "", "the Git `REF` that is deployed (default: found in the history)")
	flags.BoolVar(&f.options.ShowValues, "show-values", false, "also print values and script diffs; what is sensitive stays hidden")
	flags.BoolVar(&f.replan, "replan", false, "have Terraform plan a copy, to decide more; it runs the source's providers and programs with your credentials")
	flags.DurationVar(&f.replanTimeout, "replan-timeout", 10*time.Minute, "how long each plan of a copy may take")
	_ = command.MarkFlagDirname("source")
}

// choice is a flag that takes one of a few words.
type choice struct {
	value   string
	allowed []string
}

func (c *choice) String() string { return c.value }
func (c *choice) Type() string   { return strings.Join(c.allowed, "|") }

func (c *choice) Set(value string) error {
	if !slices.Contains(c.allowed, value) {
		return fmt.Errorf("it must be one of %s", strings.Join(c.allowed, ", "))
	}
	c.value = value
	return nil
}

func formatFlag(command *cobra.Command, formats ...string) *choice {
	format := &choice{formats[0], formats}
	command.Flags().Var(format, "format", "the form of the output")
	_ = command.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(formats, cobra.ShellCompDirectiveNoFileComp))
	return format
}
