package remedy

import (
	"tfexplain/explain/internal/deferral"
	"tfexplain/explain/internal/eval"
	"tfexplain/explain/internal/memo"
	"tfexplain/explain/internal/moves"
	"tfexplain/explain/internal/trace"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

// keptByFixer is what a search works out once. Most fields are named after the method that fills them.
type keptByFixer struct {
	order           memo.Value[*order]
	neighbours      memo.Value[*neighbours]
	foreignCallers  memo.Value[map[string][]string]
	fileWriters     memo.Value[[]fileWriter]
	modulesLike     memo.Value[map[string][]*config.Module]
	readsGovernedBy memo.Value[map[*config.Call][]*config.Resource]

	instancesOf     memo.Map[*config.Resource, []*planmodel.Instance]
	needsOf         memo.Map[*config.Resource, *needs]
	unseenUsesOf    memo.Map[*config.Resource, []*eval.Origin]
	behindProvider  memo.Map[*config.Provider, resourceSet]
	rootsToAdviseOn memo.Map[*trace.Summary, []report.Root]
	rekeyings       memo.Map[*moves.Shift, []*option]

	// These are by the place of a call.
	entriesOf memo.Map[string, []*entry]
	narrow    memo.Map[string, []*option]
	// These are by the text of an expression, a template, or a file.
	parsed          memo.Map[string, *config.Expr]
	inspectTemplate memo.Map[string, templateFacts]
	firstFileWith   memo.Map[string, string]
	// firstCopyOf is by the name of a downloaded file.
	firstCopyOf memo.Map[string, string]
	// firstNeeding is the call before which a lookup is declared.
	firstNeeding memo.Map[declaredAt, *config.Call]
}

// keptByTrial is the same for one trial.
type keptByTrial struct {
	editedFolders        memo.Value[map[string][]*candidate]
	lostBy               memo.Map[[2]*frontier, []*config.Resource]
	readsTooEarly        memo.Map[*config.Resource, bool]
	tradesAbove          memo.Map[deferral.Node, []*candidate]
	givenUpBy            memo.Map[*candidate, resourceSet]
	checkAllHoldDeployed memo.Map[declaredAt, error]
}

// declaredAt names a block, or a part of one, in the same way for all calls of its module.
type declaredAt struct{ module, name string }
