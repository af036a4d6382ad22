package render

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"tfexplain/explain/report"
)

// Shell is what will read the commands of a report's stages. The zero value is a POSIX shell.
type Shell struct {
	IsPowerShell bool
	// Atlantis takes its commands from comments. It holds the arguments that name the project, and is nil elsewhere.
	Atlantis []string
	// width is the length past which a command goes on in the next line. Zero is for no limit.
	width int
}

var (
	needsNoQuotes = regexp.MustCompile(`^[\w.=/-]+$`)
	singleQuote   = regexp.MustCompile(`['‘’‚‛]`)
)

// arguments quotes each, with a space before it.
func (sh Shell) arguments(all ...string) string {
	var text strings.Builder
	column, goesOn := len("terragrunt apply"), map[bool]string{false: " \\\n ", true: " `\n "}[sh.IsPowerShell]
	for _, argument := range all {
		switch {
		case sh.IsPowerShell:
			// PowerShell splits a bare -target=a.b at the dot, and takes curly quotes for straight ones.
			argument = "'" + singleQuote.ReplaceAllString(argument, "$0$0") + "'"
		case !needsNoQuotes.MatchString(argument):
			argument = "'" + strings.ReplaceAll(argument, "'", `'\''`) + "'"
		}
		if column += 1 + len(argument); sh.width > 0 && sh.Atlantis == nil && column > sh.width && text.Len() > 0 {
			text.WriteString(goesOn)
			column = 2 + len(argument)
		}
		text.WriteString(" " + argument)
	}
	return text.String()
}

// commands returns the lines that apply one stage, or everything if there are no targets.
func (sh Shell) commands(r *report.Report, targets []string) string {
	options := sh.arguments(each(targets, func(target string) string { return "-target=" + target })...)
	if sh.Atlantis == nil {
		return r.Program + " apply" + options
	}
	if options != "" {
		options = " --" + options
	}
	return "atlantis plan" + sh.arguments(sh.Atlantis...) + options + "\natlantis apply" + sh.arguments(sh.Atlantis...)
}

// today says how to apply the plan as it is, with nothing needlessly replaced, or why that cannot be done.
func (sh Shell) today(r *report.Report, s style) (remarks []remark) {
	if len(r.Stages) > 0 {
		one := remark{label: "Today:", language: "sh", text: fmt.Sprintf("apply in %d steps, with the options that you planned with.", len(r.Stages)+1)}
		one.text += gains(r)
		for n, stage := range r.Stages {
			one.snippet += sh.commands(r, stage.Targets) + "\n"
			if len(stage.Strands) > 0 {
				one.text += fmt.Sprintf(" From step %d until the last, %s still %s what is gone.", n+1, s.list(stage.Strands, s.maxNames), oneOrMany(len(stage.Strands), "uses", "use"))
			}
		}
		one.snippet += sh.commands(r, nil)
		remarks = append(remarks, one)
	}
	if r.WhyNoStages != nil {
		remarks = append(remarks, remark{label: oneOrMany(min(len(r.Stages), 1), "No stages for the rest:", "No stages:"), text: s.sentence(*r.WhyNoStages)})
	}
	return remarks
}

// gains says what the stages do for the findings, and what they do not.
func gains(r *report.Report) (text string) {
	counts := countBy(r.Findings, func(finding *report.Finding) report.AfterStages { return finding.AfterStages })
	unhelped := len(only(r.Findings, func(finding *report.Finding) bool { return finding.AfterStages == "" && finding.Verdict.IsNeedless() }))
	if slices.ContainsFunc(r.Failures, func(failure *report.Finding) bool { return failure.AfterStages != "" }) {
		text += " The last plan will know what this one does not."
	}
	switch gone, decided := counts[report.Gone], counts[report.Decided]; {
	case gone > 0 && decided > 0:
		text += fmt.Sprintf(" That spares %d, and the last plan decides %d more.", gone, decided)
	case gone > 0:
		text += " That spares " + plural(gone, "needless change") + "."
	case decided > 0:
		text += fmt.Sprintf(" The last plan shows whether %s %s needed.", plural(decided, "change"), oneOrMany(decided, "is", "are"))
	}
	if unhelped > 0 {
		text += fmt.Sprintf(" It still makes %s: fix %s first.", plural(unhelped, "needless change"), oneOrMany(unhelped, "that", "those"))
	}
	return text
}
