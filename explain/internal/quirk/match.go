// Package quirk recognises the changes that nobody made: a value that the provider holds in another form,
// one that an import did not read, a file that this checkout lacks, and a resource that has run out.
package quirk

import (
	"tfexplain/explain/internal/bootscript"
	"tfexplain/explain/internal/provider"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
)

// Match is the reason for one such change.
type Match struct {
	Reason provider.Reason
	// Path leads to the value that changes. It is empty where the whole resource is made again.
	Path planmodel.Path
	// Names are what the reason is about: the argument to use instead, another resource, or files.
	Names []string
	// Settings are the arguments that say when a resource runs out.
	Settings []string
	// Inferred is true when an edit is not ruled out.
	Inferred bool

	isFromRow bool
}

// meaning is what follows from a reason.
type meaning struct {
	root report.RootKind
	// outlook says whether applying ends the change.
	outlook report.Kind
	// isReal is true where the resource does end up with something else, though nobody asked for that.
	isReal bool
	// advice and cost are sections of the page of a fix. Cost is empty if there is none.
	advice, cost report.Kind
}

var meanings = map[provider.Reason]meaning{
	provider.NameForARN:      {report.Mismatch, report.ComesBack, false, "match_stored_form.arn", ""},
	provider.AliasResolved:   {report.Mismatch, report.ComesBack, false, "match_stored_form.alias", "match_stored_form.alias_cost"},
	provider.LetterCase:      {report.Mismatch, report.ComesBack, false, "match_stored_form.case", ""},
	provider.OtherSpelling:   {report.Mismatch, report.ComesBack, false, "match_stored_form.spelling", ""},
	provider.OtherOrder:      {report.Mismatch, report.ComesBack, false, "match_stored_form.order", ""},
	provider.WrongArgument:   {report.Mismatch, report.ComesBack, false, "use_other_argument.advice", ""},
	provider.StoredDecoded:   {report.Mismatch, report.ComesBack, false, "use_other_argument.encoded", "use_other_argument.encoded_cost"},
	provider.FilledIn:        {report.Mismatch, report.ComesBack, false, "match_stored_form.filled", "keep_deployed_value.cost"},
	provider.NotReadBack:     {report.Mismatch, report.ComesBack, false, "keep_deployed_value.advice", "keep_deployed_value.cost"},
	provider.AlteredNearby:   {report.Mismatch, report.ComesBack, false, "keep_deployed_value.neighbour", "keep_deployed_value.cost"},
	provider.UndoesNeighbour: {report.Mismatch, report.ComesBack, false, "keep_deployed_value.inline", ""},
	provider.WindowTooWide:   {report.Expired, report.ComesBack, true, "set_renewal.window", ""},
	provider.ServiceChanges:  {report.Mismatch, report.ComesBack, false, "keep_deployed_value.advice", "keep_deployed_value.cost"},
	provider.NeverEdited:     {report.Mismatch, report.MayComeBack, false, "keep_deployed_value.unexplained", "keep_deployed_value.cost"},
	provider.NewDefault:      {report.Mismatch, report.EndsByReplacing, false, "keep_deployed_value.default", "keep_deployed_value.cost"},
	provider.Stopped:         {report.Drift, report.EndsByReplacing, false, "keep_deployed_value.stopped", "keep_deployed_value.cost"},
	provider.NotImported:     {report.Imported, report.EndsByReplacing, false, "keep_deployed_value.imported", "keep_deployed_value.cost"},
	provider.ImportDiffers:   {report.Imported, report.EndsByReplacing, true, "keep_deployed_value.imported", "keep_deployed_value.cost"},
	provider.FileMissing:     {report.Environment, report.ComesBackElsewhere, true, "same_in_each_checkout.file", ""},
	provider.AbsolutePath:    {report.Environment, report.ComesBackElsewhere, true, "same_in_each_checkout.path", "same_in_each_checkout.path_cost"},
	provider.UntrackedFile:   {report.Environment, report.ComesBackElsewhere, true, "same_in_each_checkout.untracked", ""},
	provider.LostFile:        {report.Environment, report.ComesBackElsewhere, true, "same_in_each_checkout.lost", ""},
	provider.FileModes:       {report.Environment, report.ComesBackElsewhere, true, "same_in_each_checkout.modes", "same_in_each_checkout.modes_cost"},
	provider.GainedCRLF:      {report.LineEndings, report.MayBreakIt, true, "same_in_each_checkout.line_endings", ""},
	provider.RunOut:          {report.Expired, report.EndsUntilNextTime, true, "set_renewal.due", ""},
	provider.AlwaysRunOut:    {report.Expired, report.ComesBack, true, "set_renewal.fixed", "set_renewal.fixed_cost"},
}

// Attribute names the value that changes, as far as a report may.
func (m *Match) Attribute() string {
	if len(m.Path) == 0 {
		return ""
	}
	// The arguments of a block are names in the schema, where the keys of a map are data.
	if m.isFromRow && isThroughBlocks(m.Path) {
		return m.Path.String()
	}
	return bootscript.Label(m.Path)
}

func isThroughBlocks(path planmodel.Path) bool {
	return len(path) == 1 || len(path) > 2 && path[1].Kind == planmodel.IndexKey && path[2].Kind == planmodel.NameKey && isThroughBlocks(path[2:])
}

// Root is the kind of root cause.
func (m *Match) Root() report.RootKind { return meanings[m.Reason].root }

// IsReal is false where the difference in the plan is no proof that the resource would be any different.
func (m *Match) IsReal() bool { return meanings[m.Reason].isReal }

// Advice gives the kinds of statement that say what to do, and what that costs.
func (m *Match) Advice() (do, cost report.Kind) {
	return meanings[m.Reason].advice, meanings[m.Reason].cost
}

// Statement says why the plan shows the change, and whether applying it will end that.
func (m *Match) Statement(subject string) report.Statement {
	meaning := meanings[m.Reason]
	why := &report.Statement{Kind: report.Kind(m.Reason), Subject: subject, Attribute: m.Attribute(), Names: m.Names}
	if m.Inferred {
		why = &report.Statement{Kind: report.Probably, Because: why}
		// If it is an edit after all, applying ends it.
		if meaning.outlook == report.ComesBack {
			meaning.outlook = report.MayComeBack
		}
	}
	statement := report.Statement{Kind: meaning.outlook, Because: why}
	if len(m.Path) == 0 || meaning.root == report.Expired {
		statement.Subject = subject
	}
	return statement
}
