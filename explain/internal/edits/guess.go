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
func (f *Finder) guesses(instance *planmodel.Instance, part planmodel.Path, reached *reach) (edits []Edit) {
	before, after := readable(instance.Deployed(), part), readable(instance.Planned(), part)
	inSource := reached.literals.Once(func() literals { return f.literalsIn(reached) })
	lines := inSource[after]
	if len(lines) == 0 && !bootscript.IsDigest(before) {
		changed := changedLines(before, after)
		lines = inSource.newIn(changed, before)
		files := inputsOf(configured(f.planned, instance, part)).files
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
		edits = append(edits, Edit{Edit: report.Edit{Location: line, Inferred: true}})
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

// literals holds the lines on which each piece of constant text stands.
type literals map[string][]report.Location

func (l literals) add(text string, start report.Location) {
	for line := range strings.Lines(text) {
		if trimmed := strings.TrimSpace(line); trimmed != "" {
			l[trimmed] = append(l[trimmed], start)
		}
	}
}

// literalsIn covers a reach's expressions, and those that give its variables their values.
func (f *Finder) literalsIn(reached *reach) literals {
	all := literals{}
	add := func(syntax hclsyntax.Expression) {
		// The callback returns no diagnostics.
		_ = hclsyntax.VisitAll(syntax, func(node hclsyntax.Node) hcl.Diagnostics {
			if constant, ok := node.(*hclsyntax.LiteralValueExpr); ok && !config.IsHugeNumber(constant.Val) {
				all.add(planmodel.TextOf(constant.Val), report.At(constant.SrcRange))
			}
			return nil
		})
	}
	for _, expr := range reached.expressions {
		add(expr.Syntax)
	}
	for _, variable := range reached.defaults {
		module, name := variable.module, variable.definition
		given, isSet := f.variableSources().settings[name]
		switch declared := module.Variables[name]; {
		case module.Caller == nil && (f.variableSources().fromOutside[name] || isSet && given.syntax == nil):
		case module.Caller == nil && isSet:
			add(given.syntax)
		case declared != nil && declared.Block != nil && isOwn(module) && declared.Block.Body.Attributes["default"] != nil:
			add(declared.Block.Body.Attributes["default"].Expr)
		}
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
