package edits

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfexplain/explain/internal/bootscript"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

// maxGuesses is how many lines are still of use as a guess.
const maxGuesses = 3

// guesses follows a changed value out to the user's own lines, without a history. The likeliest are those that hold what
// is new in the value. Where the plan does not show that, they are the arguments through which it enters a module.
func (f *Finder) guesses(instance *planmodel.Instance, part planmodel.Path, reached *reach) (edits []report.Edit) {
	before, after := readable(instance.Deployed(), part), readable(instance.Planned(), part)
	if reached.literals == nil {
		reached.literals = f.literalsIn(reached)
	}
	lines := reached.literals[after]
	if len(lines) == 0 && !bootscript.IsDigest(before) {
		changed := changedLines(before, after)
		lines = reached.literals.newIn(changed, before)
		files := f.inputsOf(f.configured(f.planned, instance, part).Origin).files
		for _, name := range files[:min(len(files), maxGuesses)] {
			lines = append(lines, f.literalsInFile(name).newIn(changed, before)...)
		}
	}
	if len(lines) == 0 || len(lines) > maxGuesses {
		lines = nil
		for _, argument := range reached.arguments {
			lines = append(lines, report.At(argument.Range))
		}
	}
	lines = slices.Compact(slices.SortedFunc(slices.Values(lines), compareLines))
	if len(lines) > maxGuesses {
		return nil
	}
	for _, line := range lines {
		edits = append(edits, report.Edit{Location: line, Inferred: true})
	}
	return edits
}

// maxSearchedLiterals bounds the pieces of text that are searched for in one value.
const maxSearchedLiterals = 500

// readable is a value as text, and a script without its encoding.
func readable(values *planmodel.Values, part planmodel.Path) string {
	text, ok := planmodel.Text(values.At(part))
	if !ok {
		return planmodel.Canonical(values.At(part))
	}
	if script, err := bootscript.Decode(text); err == nil && strings.Contains(script.Text, "\n") {
		return script.Text
	}
	return text
}

// sourcesOf adds to a reach's expressions those that give its variables their values.
func (f *Finder) sourcesOf(reached *reach) []*config.Expr {
	sources := slices.Clip(reached.expressions)
	for _, variable := range reached.defaults {
		var syntax hclsyntax.Expression
		if declared := variable.module.Variables[variable.name]; declared != nil && declared.Block != nil && isOwn(variable.module) {
			if given := declared.Block.Body.Attributes["default"]; given != nil {
				syntax = given.Expr
			}
		}
		if variable.module.Caller == nil {
			if f.variableSources().fromOutside[variable.name] {
				continue
			}
			if given, isSet := f.variableSources().settings[variable.name]; isSet {
				syntax = given.syntax
			}
		}
		if syntax != nil {
			sources = append(sources, &config.Expr{Syntax: syntax, Range: syntax.Range()})
		}
	}
	return sources
}

// literals holds the lines on which each piece of constant text stands.
type literals map[string][]report.Location

func (l literals) add(text string, start report.Location) {
	for line := range strings.Lines(text) {
		if trimmed := strings.TrimSpace(line); trimmed != "" {
			l[trimmed] = append(l[trimmed], start)
		}
	}
}

func (f *Finder) literalsIn(reached *reach) literals {
	all := literals{}
	for _, expr := range f.sourcesOf(reached) {
		// The callback returns no diagnostics.
		_ = hclsyntax.VisitAll(expr.Syntax, func(node hclsyntax.Node) hcl.Diagnostics {
			if constant, ok := node.(*hclsyntax.LiteralValueExpr); ok && !config.IsHugeNumber(constant.Val) {
				all.add(planmodel.TextOf(constant.Val), report.At(constant.SrcRange))
			}
			return nil
		})
	}
	return all
}

func (f *Finder) literalsInFile(name string) literals {
	return f.linesOf.Once(name, func() literals {
		all := literals{}
		content, _ := f.readPlanned(name)
		if lines := strings.SplitN(string(content), "\n", maxSearchedLiterals+1); len(lines) <= maxSearchedLiterals && !f.config.IsDownloaded(name) {
			for n, line := range lines {
				all.add(line, report.Location{File: name, Line: n + 1})
			}
		}
		return all
	})
}

// newIn returns the lines of the pieces that are in what has changed, and were not in the old text.
func (l literals) newIn(changed, old string) (lines []report.Location) {
	if len(l) > maxSearchedLiterals {
		return nil
	}
	for text, places := range l {
		// A letter or two is found anywhere by chance.
		if len(text) > 2 && strings.Contains(changed, text) && !strings.Contains(old, text) {
			lines = append(lines, places...)
		}
	}
	return lines
}

// changedLines returns the lines of a text that the old one does not have.
func changedLines(old, text string) string {
	wasThere := map[string]bool{}
	for line := range strings.Lines(old) {
		wasThere[line] = true
	}
	return strings.Join(slices.DeleteFunc(slices.Collect(strings.Lines(text)), func(line string) bool { return wasThere[line] }), "")
}

func compareLines(a, b report.Location) int {
	return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line)
}
