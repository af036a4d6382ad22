package offers

import (
	"tfexplain/explain/internal/provider"
	"tfexplain/explain/internal/rules"
	"tfexplain/explain/internal/trace"
	"tfexplain/explain/report"
)

const (
	giveARN          report.Kind = "match_stored_form.arn"
	resolveAlias     report.Kind = "match_stored_form.alias"
	resolveAliasCost report.Kind = "match_stored_form.alias_cost"
	matchCase        report.Kind = "match_stored_form.case"
	matchSpelling    report.Kind = "match_stored_form.spelling"
	matchOrder       report.Kind = "match_stored_form.order"
	matchFilledIn    report.Kind = "match_stored_form.filled"

	moveToArgument  report.Kind = "use_other_argument.advice"
	giveEncoded     report.Kind = "use_other_argument.encoded"
	giveEncodedCost report.Kind = "use_other_argument.encoded_cost"

	keepDeployed     report.Kind = "keep_deployed_value.advice"
	keepToOneOwner   report.Kind = "keep_deployed_value.neighbour"
	keepToOneWay     report.Kind = "keep_deployed_value.inline"
	narrowWindow     report.Kind = "set_renewal.window"
	keepImported     report.Kind = "keep_deployed_value.imported"
	keepUnexplained  report.Kind = "keep_deployed_value.unexplained"
	keepOldDefault   report.Kind = "keep_deployed_value.default"
	startMachine     report.Kind = "keep_deployed_value.stopped"
	keepDeployedCost report.Kind = "keep_deployed_value.cost"

	passContentOn       report.Kind = "same_in_each_checkout.file"
	useRelativePath     report.Kind = "same_in_each_checkout.path"
	useRelativePathCost report.Kind = "same_in_each_checkout.path_cost"
	leaveOutUntracked   report.Kind = "same_in_each_checkout.untracked"
	leaveOutLost        report.Kind = "same_in_each_checkout.lost"
	holdLineEndings     report.Kind = "same_in_each_checkout.line_endings"
	fixFileModes        report.Kind = "same_in_each_checkout.modes"
	fixFileModesCost    report.Kind = "same_in_each_checkout.modes_cost"

	renewWhenDue      report.Kind = "set_renewal.due"
	dropFixedBase     report.Kind = "set_renewal.fixed"
	dropFixedBaseCost report.Kind = "set_renewal.fixed_cost"
)

// quirkAdvice is what to do about each reason for a change that nobody made, and what that costs.
var quirkAdvice = map[provider.Reason]struct{ do, cost report.Kind }{
	provider.NameForARN:      {giveARN, ""},
	provider.AliasResolved:   {resolveAlias, resolveAliasCost},
	provider.LetterCase:      {matchCase, ""},
	provider.OtherSpelling:   {matchSpelling, ""},
	provider.OtherOrder:      {matchOrder, ""},
	provider.FilledIn:        {matchFilledIn, keepDeployedCost},
	provider.WrongArgument:   {moveToArgument, ""},
	provider.StoredDecoded:   {giveEncoded, giveEncodedCost},
	provider.NotReadBack:     {keepDeployed, keepDeployedCost},
	provider.ServiceChanges:  {keepDeployed, keepDeployedCost},
	provider.AlteredNearby:   {keepToOneOwner, keepDeployedCost},
	provider.UndoesNeighbour: {keepToOneWay, ""},
	provider.WindowTooWide:   {narrowWindow, ""},
	provider.NeverEdited:     {keepUnexplained, keepDeployedCost},
	provider.NewDefault:      {keepOldDefault, keepDeployedCost},
	provider.Stopped:         {startMachine, keepDeployedCost},
	provider.NotImported:     {keepImported, keepDeployedCost},
	provider.ImportDiffers:   {keepImported, keepDeployedCost},
	provider.FileMissing:     {passContentOn, ""},
	provider.AbsolutePath:    {useRelativePath, useRelativePathCost},
	provider.UntrackedFile:   {leaveOutUntracked, ""},
	provider.LostFile:        {leaveOutLost, ""},
	provider.FileModes:       {fixFileModes, fixFileModesCost},
	provider.GainedCRLF:      {holdLineEndings, ""},
	provider.RunOut:          {renewWhenDue, ""},
	provider.AlwaysRunOut:    {dropFixedBase, dropFixedBaseCost},
}

func settleQuirk(o *Offerer, _ *rules.Finding, root report.Root, step *trace.Step) []*Offer {
	if step.Quirk == nil {
		return nil
	}
	advice := quirkAdvice[step.Quirk.Reason]
	plain := &Offer{do: o.about(advice.do, root.Address), cost: report.Statement{Kind: advice.cost, Attribute: step.Quirk.Attribute()}}
	plain.do.Attribute, plain.do.Names = step.Quirk.Attribute(), step.Quirk.Names
	if step.Range.Filename != "" && len(step.Quirk.Path) > 0 {
		plain.do.Location = report.At(step.Range)
	}
	return []*Offer{plain}
}
