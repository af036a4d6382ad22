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
	why  report.Kind
	// outlook says whether applying ends the change.
	outlook report.Kind
	// isReal is true where the resource does end up with something else, though nobody asked for that.
	isReal bool
}

var meanings = map[provider.Reason]meaning{
	provider.NameForARN:      {report.Mismatch, report.StoresARN, report.ComesBack, false},
	provider.AliasResolved:   {report.Mismatch, report.StoresTarget, report.ComesBack, false},
	provider.LetterCase:      {report.Mismatch, report.StoresOtherCase, report.ComesBack, false},
	provider.OtherSpelling:   {report.Mismatch, report.StoresOtherSpelling, report.ComesBack, false},
	provider.OtherOrder:      {report.Mismatch, report.StoresOtherOrder, report.ComesBack, false},
	provider.WrongArgument:   {report.Mismatch, report.StoresElsewhere, report.ComesBack, false},
	provider.StoredDecoded:   {report.Mismatch, report.StoresDecoded, report.ComesBack, false},
	provider.FilledIn:        {report.Mismatch, report.ServiceFillsIn, report.ComesBack, false},
	provider.NotReadBack:     {report.Mismatch, report.DoesNotReadBack, report.ComesBack, false},
	provider.AlteredNearby:   {report.Mismatch, report.NeighbourAlters, report.ComesBack, false},
	provider.UndoesNeighbour: {report.Mismatch, report.UndoesNeighbour, report.ComesBack, false},
	provider.WindowTooWide:   {report.Expired, report.WindowIsTooWide, report.ComesBack, true},
	provider.ServiceChanges:  {report.Mismatch, report.ChangesInUse, report.ComesBack, false},
	provider.NeverEdited:     {report.Mismatch, report.NoRevisionDiffers, report.MayComeBack, false},
	provider.NewDefault:      {report.Mismatch, report.HasNewDefault, report.EndsByReplacing, false},
	provider.Stopped:         {report.Drift, report.IsStopped, report.EndsByReplacing, false},
	provider.NotImported:     {report.Imported, report.ImportDidNotRead, report.EndsByReplacing, false},
	provider.ImportDiffers:   {report.Imported, report.ImportReadOther, report.EndsByReplacing, true},
	provider.FileMissing:     {report.Environment, report.FileIsMissing, report.ComesBackElsewhere, true},
	provider.AbsolutePath:    {report.Environment, report.HoldsAbsolutePath, report.ComesBackElsewhere, true},
	provider.UntrackedFile:   {report.Environment, report.ReadsUntracked, report.ComesBackElsewhere, true},
	provider.LostFile:        {report.Environment, report.ReadLostFile, report.ComesBackElsewhere, true},
	provider.FileModes:       {report.Environment, report.ArchivesFileModes, report.ComesBackElsewhere, true},
	provider.GainedCRLF:      {report.LineEndings, report.NowEndsInCRLF, report.MayBreakIt, true},
	provider.RunOut:          {report.Expired, report.HasRunOut, report.EndsUntilNextTime, true},
	provider.AlwaysRunOut:    {report.Expired, report.IsAlwaysRunOut, report.ComesBack, true},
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

// Statement says why the plan shows the change, and whether applying it will end that.
func (m *Match) Statement(subject string) report.Statement {
	meaning := meanings[m.Reason]
	why := &report.Statement{Kind: meaning.why, Subject: subject, Attribute: m.Attribute(), Names: m.Names}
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
