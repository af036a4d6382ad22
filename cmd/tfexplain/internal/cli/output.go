package cli

import (
	"cmp"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strconv"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"tfexplain/explain/render"
	"tfexplain/planmodel/config"
	"tfexplain/planmodel/history"
)

// outputFlags say how much a command prints.
type outputFlags struct {
	verbose, noAnnotations bool
}

func (f *outputFlags) register(command *cobra.Command) {
	flags := command.Flags()
	flags.BoolVarP(&f.verbose, "verbose", "v", false, "fold nothing away: print every finding with its whole chain")
	flags.BoolVar(&f.noAnnotations, "no-annotations", false, "in GitHub Actions, do not mark the lines that cause the findings")
}

// writeMarks does what all reports share: the formats that are only marks, the warnings for a program's user, and annotations.
func (f *outputFlags) writeMarks(env Environment, format string, sections []render.Section) (err error) {
	if format != "text" && format != "markdown" {
		env.tellWarnings(sections...)
	}
	switch format {
	case "sarif":
		err = render.MarkFindings(sections).SARIF(env.Stdout, env.Version)
	case "gitlab":
		err = render.MarkFindings(sections).CodeQuality(env.Stdout)
	}
	return cmp.Or(err, f.annotate(env, sections))
}

// annotate marks lines in GitHub Actions. The runner reads standard error too, so the output stays as it is.
func (f outputFlags) annotate(env Environment, sections []render.Section) error {
	if f.noAnnotations || env.Getenv("GITHUB_ACTIONS") == "" {
		return nil
	}
	// GitHub shows annotations on the request's own commit, and not on the trial merge that it checks out.
	lineOf, done := env.linesIn((*history.Repository).MergedRequest)
	defer done()
	return render.MarkFindings(sections).Annotations(env.Stderr, lineOf)
}

// linesIn returns a function that gives the number which a line of the current checkout has in a commit, or 0 if
// it is not there. Where the clone lacks the commit, each line keeps its number.
func (env Environment) linesIn(revision func(*history.Repository) string) (lineOf func(repoPath string, line int) int, done func()) {
	same := func(_ string, line int) int { return line }
	tree, err := config.OpenTree(".")
	if err != nil || tree.Repository == "" {
		return same, func() {}
	}
	repository, err := history.Open(tree.Repository, env.Getenv)
	if err != nil {
		return same, func() {}
	}
	commit, err := repository.Resolve(revision(repository))
	if err != nil {
		return same, repository.Close
	}
	files := map[string]map[int]int{}
	return func(repoPath string, line int) int {
		if _, isRead := files[repoPath]; !isRead {
			files[repoPath] = nil
			if planned, err := tree.ReadFile(filepath.Join(tree.Repository, repoPath)); err == nil {
				files[repoPath] = commit.LinesOf(repoPath, planned)
			}
		}
		return files[repoPath][line]
	}, repository.Close
}

// terminal describes where the text report goes.
func (env Environment) terminal(verbose bool) render.Terminal {
	colour := isTerminal(env.Stdout) && env.Getenv("NO_COLOR") == "" && env.Getenv("TERM") != "dumb"
	return render.Terminal{Colour: colour, Width: env.width(), Verbose: verbose, Shell: env.shell()}
}

// shell says what will read the commands of the stages. Git's own shell on Windows sets MSYSTEM.
func (env Environment) shell() render.Shell {
	switch {
	case env.Getenv("ATLANTIS_TERRAFORM_VERSION") == "":
		return render.Shell{IsPowerShell: runtime.GOOS == "windows" && env.Getenv("MSYSTEM") == ""}
	case env.Getenv("PROJECT_NAME") != "":
		return render.Shell{Atlantis: []string{"-p", env.Getenv("PROJECT_NAME")}}
	}
	return render.Shell{Atlantis: []string{"-d", cmp.Or(env.Getenv("REPO_REL_DIR"), "."), "-w", cmp.Or(env.Getenv("WORKSPACE"), "default")}}
}

// width is 0 where it is not known.
func (env Environment) width() int {
	if file, ok := env.Stdout.(*os.File); ok {
		if columns, _, err := term.GetSize(int(file.Fd())); err == nil && columns > 0 {
			return columns
		}
	}
	columns, _ := strconv.Atoi(env.Getenv("COLUMNS"))
	return max(columns, 0)
}

func isTerminal(stream io.Writer) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// tellWarnings is for output that no person reads.
func (env Environment) tellWarnings(plans ...render.Section) {
	for _, plan := range plans {
		if plan.Err == nil {
			for _, warning := range plan.Warnings {
				env.tell("warning: " + render.Sentence(warning))
			}
		}
	}
}
