package provider

// Harm says what is at stake when a resource of some types is destroyed. A type without a row is neither feared nor folded away.
type Harm struct {
	TypeRow
	Harm Stake `json:"harm"`
}

// Stake is what the loss of a resource costs.
type Stake string

// The stakes.
const (
	// HoldsData is for databases, disks, buckets, queues, keys, registries and the like.
	HoldsData Stake = "data"
	// MayHoldAnything is for stacks, releases and manifests, which take with them whatever they have made.
	MayHoldAnything Stake = "anything"
	// Serves is for machines, clusters and what their traffic passes through.
	Serves Stake = "outage"
	// Disposable is for what is replaced in the normal course of things.
	Disposable Stake = "routine"
)

var harms = tableByType[Harm]("harm.json")

// StakeOf returns "" for a type that is not listed.
func StakeOf(resourceType string) Stake {
	row, _ := first(harms(resourceType))
	return row.Harm
}
