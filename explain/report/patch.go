package report

// PatchSummary says what a patch does, without its text.
type PatchSummary struct {
	// Summaries are the advice that the patch carries out.
	Summaries []Statement
	// Trades are the edits that give some order up. The patch holds them if LoosensOrder is true.
	Trades       []Trade
	LoosensOrder bool
	// AsPlanned counts the replacements in a plan of the patched source. It is nil if none was made.
	AsPlanned *Tally
	// OtherCallers are the files outside the plan's configuration that call a module which the patch edits.
	OtherCallers []string
}

// Trade is an edit that ends findings at the price of some order.
type Trade struct {
	// Location is that of the depends_on.
	Location Location
	Losses   []Loss
}

// Loss says that each of some blocks would stop waiting for each of some others.
type Loss struct {
	Waiters, Targets []string
}

// JustNames is a second list of names, for a statement that needs two.
const JustNames Kind = "just_names"
