package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"tfexplain/cmd/tfexplain/internal/forge"
	"tfexplain/explain"
	"tfexplain/explain/render"
	"tfexplain/explain/report"
	"tfexplain/planmodel/history"
)

func newCommentCommand(env Environment) *cobra.Command {
	input := reader{env: env, analyse: explain.Explain}
	var fail failOn
	var options forge.Options
	var output outputFlags
	var dryRun bool
	command := &cobra.Command{
		Use:   "comment [PLAN...]",
		Short: "Keep one comment on the pull or merge request",
		Long: `Create or update one comment on a pull or merge request of GitHub, GitLab, Azure DevOps, Bitbucket
Cloud, Gitea or Forgejo. Nothing is posted for a clean plan, and an earlier comment is then marked as resolved.

The CI's own variables say where to post, and flags override them. The token comes from GITHUB_TOKEN,
GITLAB_TOKEN, SYSTEM_ACCESSTOKEN, BITBUCKET_TOKEN or GITEA_TOKEN.`,
		Example: `  terraform show -json plan | tfexplain comment
  tfexplain comment plan --key production --fail-on needless
  tfexplain comment plan --dry-run`,
	}
	input.register(command)
	fail.register(command)
	output.register(command)
	flags := command.Flags()
	flags.BoolVar(&dryRun, "dry-run", false, "print the comment, and post nothing")
	flags.StringVar(&options.Key, "key", "", "a `NAME` that keeps this job's comment apart from those of other jobs")
	flags.StringVar(&options.Forge, "forge", "", "the kind of server, `"+strings.Join(forge.Kinds(), "|")+"`")
	_ = command.RegisterFlagCompletionFunc("forge", cobra.FixedCompletions(forge.Kinds(), cobra.ShellCompDirectiveNoFileComp))
	flags.StringVar(&options.ServerURL, "server-url", "", "the server's `URL`")
	flags.StringVar(&options.APIURL, "api-url", "", "the `URL` of the server's API")
	flags.StringVar(&options.Repo, "repo", "", "the repository, as `OWNER/NAME`, Azure's PROJECT/NAME or a GitLab project's id")
	flags.IntVar(&options.Request, "request", 0, "the pull or merge request's `NUMBER`")
	flags.StringVar(&options.Commit, "commit", "", "the `SHA` that locations link to")
	command.RunE = func(command *cobra.Command, args []string) error {
		target, err := forge.Detect(options, env.Getenv)
		if err != nil {
			return err
		}
		sections, err := input.read(command.Context(), args)
		if err != nil {
			return err
		}
		c := commenter{env: env, target: target, sections: sections, key: options.Key, verbose: output.verbose}
		if dryRun {
			_, err = io.WriteString(env.Stdout, target.Body(c.comment().Markdown))
		} else {
			err = c.post(command.Context())
		}
		if err := cmp.Or(err, output.annotate(env, sections)); err != nil {
			return err
		}
		return fail.status(env, sections)
	}
	return command
}

// commenter takes a report to a request.
type commenter struct {
	env      Environment
	target   *forge.Target
	sections []render.Section
	key      string
	verbose  bool
}

const resolved = "\nWhat an earlier plan showed here is resolved.\n"

func (c commenter) comment() forge.Comment {
	comment := forge.Comment{Markdown: c.markdown(c.target.BodyLimit() - len(resolved)), Clean: !slices.ContainsFunc(c.sections, needsComment)}
	if comment.Clean {
		comment.Markdown += resolved
	}
	return comment
}

// needsComment is also true for a plan that was not wholly read, which may hide what an earlier comment reported.
func needsComment(section render.Section) bool {
	return section.Err != nil || section.Errored || len(section.Everything()) > 0 ||
		hasWarning(section.Report, report.ActionsMissing) || hasWarning(section.Report, report.AcceptFileChanged)
}

func (c commenter) markdown(limit int) string {
	// Bitbucket and Atlantis plan a merge that only they have, so a line may be elsewhere in the linked commit.
	lineOf, done := c.env.linesIn(func(*history.Repository) string { return c.target.Commit() })
	defer done()
	link := func(repoPath string, line int) string {
		// Line 0 stands for the whole file.
		if linked := lineOf(repoPath, line); linked > 0 || line == 0 {
			return c.target.Link(repoPath, linked)
		}
		return ""
	}
	return render.Markdown(c.sections, render.MarkdownOptions{
		Name: c.key, Limit: limit, Link: link, NoHTML: c.target.ShowsHTML(), Verbose: c.verbose, Shell: c.env.shell(),
	})
}

// post falls back on the log and the job summary, so that the report is not lost.
func (c commenter) post(ctx context.Context) error {
	progress := startProgress(c.env.Stderr)
	progress.set("Posting the comment")
	outcome, failure := c.target.Post(ctx, c.comment())
	progress.stop()
	if failure == nil {
		c.env.tell("comment: " + string(outcome))
		return nil
	}
	if err := c.env.terminal(c.verbose).Report(c.env.Stdout, c.sections); err != nil {
		return err
	}
	if err := c.target.WriteSummary(c.markdown(forge.SummaryLimit)); err != nil {
		c.env.tell("warning: " + err.Error())
	}
	if !c.target.Excuses(failure) {
		return failure
	}
	c.env.tell(fmt.Sprintf("no comment was posted, and the report is above instead: %v", failure))
	return nil
}
