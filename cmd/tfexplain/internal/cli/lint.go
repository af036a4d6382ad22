package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/spf13/cobra"

	"tfexplain/explain"
	"tfexplain/explain/render"
	"tfexplain/explain/report"
)

// linter is the lint command, with its flags.
type linter struct {
	env                     Environment
	varFileNames            []string
	fix, write, loosenOrder bool
	format                  *choice
	fail                    failOn
	output                  outputFlags
}

func newLintCommand(env Environment) *cobra.Command {
	l := &linter{env: env}
	command := &cobra.Command{
		Use:   "lint [DIR...]",
		Short: "Find, from the source alone, what would be replaced if something else changed",
		Long: `Find the resources that a harmless change to another would replace, because it defers a data source.
It also finds timestamp() and uuid() in an argument that forces a replacement, and a count, for_each or
provider block that a deferral would leave unknown. It needs no plan, state or credentials, and runs no provider.

Each DIR is searched for root modules and Terragrunt units. The default is the current folder.

The exit status is 0 when done, 1 on an error, and 2 when --fail-on matched. A .tfexplain.hcl file
accepts known hazards.`,
		Example: `  tfexplain lint
  tfexplain lint envs/prod --var-file prod.tfvars --fail-on any
  tfexplain lint --fix`,
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		RunE:              func(command *cobra.Command, dirs []string) error { return l.run(command.Context(), dirs) },
	}
	flags := command.Flags()
	flags.StringArrayVar(&l.varFileNames, "var-file", nil, "a `FILE` of values for the root module's variables; may be repeated")
	flags.BoolVar(&l.fix, "fix", false, "in place of the report, print the patch that can be shown to be safe without a plan")
	flags.BoolVar(&l.write, "write", false, "with --fix, apply the patch, to all of its files or none")
	flags.BoolVar(&l.loosenOrder, "loosen-order", false, "with --fix, also remove a module's depends_on where that gives some order up, and list what stops waiting")
	l.format = formatFlag(command, "text", "markdown", "json", "sarif", "gitlab")
	l.fail.register(command)
	l.output.register(command)
	command.MarkFlagsMutuallyExclusive("fix", "format")
	command.MarkFlagsMutuallyExclusive("fix", "fail-on")
	return command
}

func (l *linter) run(ctx context.Context, dirs []string) error {
	if (l.write || l.loosenOrder) && !l.fix {
		return errors.New("--write and --loosen-order are for the patch; give --fix too")
	}
	if len(dirs) == 0 {
		dirs = []string{"."}
	}
	options := explain.LintOptions{ForPatch: l.fix, LoosenOrder: l.loosenOrder, Repositories: &explain.Repositories{}}
	for _, name := range l.varFileNames {
		content, err := os.ReadFile(name)
		if err != nil {
			return fmt.Errorf("--var-file: %w", err)
		}
		options.VarFiles = append(options.VarFiles, explain.VarFile{Name: name, Content: content})
	}
	workers := newWorkers(runtime.GOMAXPROCS(0))
	roots, err := findRootModules(workers, dirs, l.env.Getenv)
	if err != nil {
		return err
	}
	if l.fix {
		return l.patch(ctx, roots, dirs, options)
	}
	sections := inParallel(workers, roots, func(root rootModule) []render.LintSection {
		section, _ := root.lint(ctx, options)
		return []render.LintSection{section}
	})
	if len(sections) == 1 && sections[0].Err != nil {
		return notLinted(sections[0])
	}
	return l.print(sections)
}

func notLinted(section render.LintSection) error {
	if section.Dir == "." {
		return fmt.Errorf("the current folder cannot be linted: %w", section.Err)
	}
	return fmt.Errorf("%s cannot be linted: %w", section.Dir, section.Err)
}

// print writes the report, and ends with the gate's status.
func (l *linter) print(sections []render.LintSection) (err error) {
	reports := make([]render.Section, len(sections))
	for n, section := range sections {
		// Outside a repository, a mark names its file from the current folder.
		section.RepositoryDir = cmp.Or(section.RepositoryDir, section.Dir)
		reports[n] = render.Section{Name: section.Dir, Report: &section.Report, Err: section.Err}
	}
	switch l.format.value {
	case "text":
		err = l.env.terminal(l.output.verbose).Lint(l.env.Stdout, sections)
	case "markdown":
		_, err = io.WriteString(l.env.Stdout, render.LintMarkdown(sections, l.output.verbose))
	case "json":
		err = render.LintJSON(l.env.Stdout, sections)
	}
	if err := cmp.Or(err, l.output.writeMarks(l.env, l.format.value, reports)); err != nil {
		return err
	}
	// Without a plan, nothing tells the two verdicts apart.
	if l.fail.has(string(report.Needless)) && !l.fail.has(string(report.LikelyNeedless)) {
		l.fail = append(l.fail, string(report.LikelyNeedless))
	}
	return l.fail.status(l.env, reports)
}

// patch is for one root module, since the patches of two could clash in a module that they share.
func (l *linter) patch(ctx context.Context, roots []rootModule, dirs []string, options explain.LintOptions) error {
	named := slices.IndexFunc(roots, func(root rootModule) bool { return root.dir == filepath.Clean(dirs[0]) })
	if len(roots) > 1 && (len(dirs) > 1 || named < 0) {
		return fmt.Errorf("--fix patches one root module, and there are %d; name one, such as %s", len(roots), roots[0].dir)
	}
	section, patch := roots[max(named, 0)].lint(ctx, options)
	if section.Err != nil {
		return notLinted(section)
	}
	return l.env.deliver(ctx, &section.Report, patch, l.write)
}
