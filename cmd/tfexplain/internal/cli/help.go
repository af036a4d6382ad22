package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"tfexplain/explain/codes"
)

func newHelpCommand(root *cobra.Command) *cobra.Command {
	return &cobra.Command{
		Use:   "help [COMMAND | CODE]",
		Short: "Explain a command, or a cause, note, verdict or fix; `help codes` lists them",
		ValidArgsFunction: func(_ *cobra.Command, args []string, _ string) (words []cobra.Completion, _ cobra.ShellCompDirective) {
			if len(args) == 0 {
				for _, command := range root.Commands() {
					if command.IsAvailableCommand() {
						words = append(words, cobra.CompletionWithDesc(command.Name(), command.Short))
					}
				}
				for _, page := range codes.All() {
					words = append(words, cobra.CompletionWithDesc(page.Code, page.Title))
				}
			}
			return words, cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(command *cobra.Command, args []string) (err error) {
			topic := strings.Join(args, " ")
			if page, ok := codes.Find(topic); ok {
				_, err = fmt.Fprintf(command.OutOrStdout(), "%s: %s\n\n%s", page.Code, page.Title, page.Body)
				return err
			}
			if topic == "codes" {
				_, err = fmt.Fprint(command.OutOrStdout(), listCodes())
				return err
			}
			subject, rest, err := root.Find(args)
			if err != nil || len(rest) > 0 {
				return fmt.Errorf("%q is neither a command nor a code; `tfexplain help codes` lists the codes", topic)
			}
			subject.InitDefaultHelpFlag()
			subject.InitDefaultVersionFlag()
			return subject.Help()
		},
	}
}

func listCodes() string {
	var list strings.Builder
	family := ""
	for _, page := range codes.All() {
		if page.Family != family {
			family = page.Family
			fmt.Fprintf(&list, "\n%s%s:\n", strings.ToUpper(family[:1]), family[1:])
		}
		fmt.Fprintf(&list, "  %-24s %s\n", page.Code, page.Title)
	}
	return "`tfexplain help CODE` shows a code's page.\n" + list.String()
}
