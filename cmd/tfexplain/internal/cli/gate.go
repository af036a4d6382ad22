package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"tfexplain/explain/accept"
	"tfexplain/explain/codes"
	"tfexplain/explain/render"
	"tfexplain/explain/report"
)

// failOn is the words of --fail-on: what makes the exit status 2.
type failOn []string

// The words that are neither a verdict nor a note.
const (
	anyFinding   = "any"
	onlyDeferred = "deferred"
	applyFails   = "apply_fails"
)

func failOnWords() []string {
	words := []string{anyFinding, onlyDeferred, applyFails}
	for _, verdict := range report.Verdicts {
		words = append(words, string(verdict))
	}
	return append(words, codes.Of(codes.Notes)...)
}

func (f *failOn) String() string { return strings.Join(*f, ",") }
func (f *failOn) Type() string   { return "LIST" }

func (f *failOn) Set(list string) error {
	words := strings.FieldsFunc(list, func(r rune) bool { return r == ',' || r == ' ' })
	if len(words) == 0 {
		// An unset variable in a pipeline must not turn the gate off.
		return errors.New("the list is empty, so nothing could fail; name what should, or leave the flag out")
	}
	for _, word := range words {
		if !slices.Contains(failOnWords(), word) {
			return fmt.Errorf("%s is not one of %s", word, strings.Join(failOnWords(), ", "))
		}
	}
	*f = append(*f, words...)
	return nil
}

func (f *failOn) register(command *cobra.Command) {
	command.Flags().Var(f, "fail-on", "exit 2 if a finding that is not accepted matches one of: "+strings.Join(failOnWords(), ", "))
	_ = command.RegisterFlagCompletionFunc("fail-on", cobra.FixedCompletions(failOnWords(), cobra.ShellCompDirectiveNoFileComp))
}

func (f failOn) has(word string) bool { return slices.Contains(f, word) }

// needsSource is true when a word could match a finding once its source is read.
func (f failOn) needsSource() bool {
	return f.has(onlyDeferred) || slices.ContainsFunc(report.Verdicts, func(verdict report.Verdict) bool { return f.has(string(verdict)) })
}

// judge counts the matches in a report, or says why it cannot be judged.
func (f failOn) judge(r *report.Report) (matched int, err error) {
	if r.Errored {
		return 0, errors.New("the plan errored, so it may lack changes")
	}
	var undecided, unknownTypes []string
	for n, finding := range r.Everything() {
		isFinding := n < len(r.Findings)
		switch {
		case finding.Accepted != nil:
		case slices.ContainsFunc(f, finding.HasNote), f.has(applyFails) && finding.EndangersApply(),
			isFinding && (f.has(anyFinding) || f.has(string(finding.Verdict)) || f.has(onlyDeferred) && finding.IsOnlyDeferred):
			matched++
		case isFinding && f.needsSource() && (finding.LacksSource || lacksFile(finding)):
			undecided = append(undecided, finding.Address)
		case f.has(report.DataLoss) && finding.MayLoseData && !slices.Contains(unknownTypes, finding.Type):
			unknownTypes = append(unknownTypes, finding.Type)
		}
	}
	switch {
	case len(undecided) > 0:
		return 0, errSourceWanted(undecided)
	case matched > 0:
		return matched, nil
	case len(unknownTypes) > 0:
		return 0, fmt.Errorf("it is not known whether %s holds data. List it in %s, as in resource_types { hold_data = [%q] } or under hold_no_data",
			strings.Join(unknownTypes, " or "), accept.FileName, unknownTypes[0])
	case hasWarning(r, report.ActionsMissing):
		return 0, errors.New("the plan has a change without actions, which may be anything")
	}
	return 0, nil
}

// lacksFile is true when a verdict is unknown for want of a template or another file, which no saved plan holds.
func lacksFile(finding *report.Finding) bool {
	if finding.Verdict != report.Unknown {
		return false
	}
	for doubt := &finding.Grounds; doubt != nil; doubt = doubt.Because {
		if doubt.Kind == report.FileNotInPlan || doubt.Kind == report.FileUnreadable && doubt.Detail == fs.ErrNotExist.Error() {
			return true
		}
	}
	return false
}

func errSourceWanted(addresses []string) error {
	return fmt.Errorf("the verdict on %s needs source that is missing or is not what was planned. "+
		"Run tfexplain in the initialised root module's folder, or give --source DIR", render.AndMore(addresses[0], len(addresses)-1))
}

func hasWarning(r *report.Report, kind report.Kind) bool {
	return slices.ContainsFunc(r.Warnings, func(warning report.Statement) bool { return warning.Kind == kind })
}

// status ends a command that has written its report. A plan that was not read or judged outranks a match.
func (f failOn) status(env Environment, sections []render.Section) (status error) {
	total := 0
	for _, section := range sections {
		if section.Err != nil {
			env.tell(section.Name + ": " + section.Err.Error())
			status = exitError
		} else if len(f) > 0 {
			matched, err := f.judge(section.Report)
			if err != nil {
				env.tell(fmt.Sprintf("--fail-on %s cannot judge %s: %v", f.String(), section.Name, err))
				status = exitError
			}
			total += matched
		}
	}
	if status == nil && total > 0 {
		env.tell(fmt.Sprintf("--fail-on %s matches %d of the findings", f.String(), total))
		return exitMatched
	}
	return status
}
