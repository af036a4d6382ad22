package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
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
It also finds timestamp() and uuid() in an argument that forces a replacement, and a count or for_each
that a deferral would make fail. It needs no plan, state or credentials, and runs no provider.

Each DIR is searched for root modules. The default is the current folder.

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
	varFiles, err := readVarFiles(l.varFileNames)
	if err != nil {
		return err
	}
	roots, err := findRootModules(dirs, l.env.Getenv)
	if err != nil {
		return err
	}
	if l.fix {
		return l.patch(ctx, roots, dirs, varFiles)
	}
	sections := make([]render.LintSection, len(roots))
	for n, root := range roots {
		sections[n] = render.LintSection{Dir: filepath.ToSlash(root.dir)}
		if sections[n].Err = root.err; root.err == nil {
			sections[n].Lint, sections[n].Err = explain.Lint(ctx, root.source, varFiles)
		}
	}
	if len(roots) == 1 && sections[0].Err != nil {
		return roots[0].failure(sections[0].Err)
	}
	return l.print(sections)
}

func readVarFiles(names []string) (files []explain.VarFile, err error) {
	for _, name := range names {
		content, err := os.ReadFile(name)
		if err != nil {
			return nil, fmt.Errorf("--var-file: %w", err)
		}
		files = append(files, explain.VarFile{Name: name, Content: content})
	}
	return files, nil
}

// print writes the report, and ends with the gate's status.
func (l *linter) print(sections []render.LintSection) (err error) {
	reports := make([]render.Section, len(sections))
	for n, section := range sections {
		reports[n] = render.Section{Name: section.Dir, Err: section.Err}
		if section.Err == nil {
			reports[n].Report = &section.Report
		}
	}
	env, marks := l.env, func() render.Marks { return render.MarkHazards(sections) }
	switch l.format.value {
	case "text":
		err = env.terminal(l.output.verbose).Lint(env.Stdout, sections)
	case "markdown":
		_, err = io.WriteString(env.Stdout, render.LintMarkdown(sections, l.output.verbose))
	case "json":
		env.tellWarnings(reports...)
		err = render.LintJSON(env.Stdout, sections)
	case "sarif":
		env.tellWarnings(reports...)
		err = marks().SARIF(env.Stdout, env.Version)
	case "gitlab":
		env.tellWarnings(reports...)
		err = marks().CodeQuality(env.Stdout)
	}
	if err := cmp.Or(err, l.output.annotate(env, marks)); err != nil {
		return err
	}
	// Without a plan, nothing tells the two verdicts apart.
	if l.fail.has(string(report.Needless)) && !l.fail.has(string(report.LikelyNeedless)) {
		l.fail = append(l.fail, string(report.LikelyNeedless))
	}
	return l.fail.status(env, reports)
}

// patch is for one root module, since the patches of two could clash in a module that they share.
func (l *linter) patch(ctx context.Context, roots []rootModule, dirs []string, varFiles []explain.VarFile) error {
	named := slices.IndexFunc(roots, func(root rootModule) bool { return root.dir == filepath.Clean(dirs[0]) })
	if len(roots) > 1 && (len(dirs) > 1 || named < 0) {
		return fmt.Errorf("--fix patches one root module, and there are %d; name one, such as %s", len(roots), roots[0].dir)
	}
	root := roots[max(named, 0)]
	if root.err != nil {
		return root.failure(root.err)
	}
	lint, patch, err := explain.LintFix(ctx, root.source, varFiles, l.loosenOrder)
	if err != nil {
		return root.failure(err)
	}
	var written []string
	if l.write {
		err = writePatch(ctx, patch)
		for _, file := range patch.Files {
			written = append(written, file.Name)
		}
	} else {
		err = l.env.printPatch(patch)
	}
	if err != nil {
		return err
	}
	return render.Terminal{}.LintFix(l.env.Stderr, lint, patch.PatchSummary, written)
}
