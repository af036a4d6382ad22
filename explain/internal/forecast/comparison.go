package forecast

import (
	"cmp"

	"tfexplain/explain/internal/bootscript"
	"tfexplain/explain/internal/eval"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
)

// Relation is how a value will come out beside the deployed one. Of several values, the greatest holds for all.
type Relation uint8

// The relations.
const (
	Same Relation = iota
	// LikelySame holds provided that some lookups answer as before.
	LikelySame
	// OnlyInForm is for line endings, whitespace and encoding.
	OnlyInForm
	Undecided
	Different
)

// Comparison is a relation and its grounds.
type Comparison struct {
	Relation Relation
	// IsUntouched is true for a part that the plan itself leaves as it is. It needs no grounds.
	IsUntouched bool
	Grounds     *report.Statement
	// Cosmetic says how a value differs in form.
	Cosmetic []bootscript.Cosmetic
	// Remarks are what a value that relies on this comparison must carry.
	Remarks eval.Remarks
	// Texts holds the two scripts, where they were recovered from behind a digest or predicted.
	Texts *Texts
	// NewerFile is a file on which the comparison relies, and that was written after the plan was made.
	NewerFile string
}

// IsSame is true when the value is expected to come out as it is.
func (c Comparison) IsSame() bool { return c.Relation <= LikelySame }

// Texts are the deployed and the coming form of one string. Either may be missing.
type Texts struct {
	Path             planmodel.Path
	Deployed, Coming *string
}

var untouched = Comparison{Relation: Same, IsUntouched: true}

var label = bootscript.Label

// about makes a statement about an instance.
func about(kind report.Kind, instance *planmodel.Instance) *report.Statement {
	return &report.Statement{Kind: kind, Subject: instance.Address()}
}

// aboutPart makes a statement about an attribute of the instance that is being compared.
func aboutPart(kind report.Kind, path planmodel.Path) *report.Statement {
	return &report.Statement{Kind: kind, Attribute: label(path)}
}

func undecided(why *report.Statement) Comparison {
	return Comparison{Relation: Undecided, Grounds: why}
}

func different(why *report.Statement) Comparison {
	return Comparison{Relation: Different, Grounds: why}
}

// and combines the comparisons of two values of one change. The result relies on every lookup that either does.
func (c Comparison) and(other Comparison) Comparison {
	if other.Relation > c.Relation || other.Relation == c.Relation && (c.IsUntouched || c.Remarks.Inherited == "" && other.Remarks.Inherited != "") {
		c, other = other, c
	}
	c.NewerFile = cmp.Or(c.NewerFile, other.NewerFile)
	c.Remarks.Inherited = cmp.Or(c.Remarks.Inherited, other.Remarks.Inherited)
	if assumed := c.Remarks.Assumed.With(other.Remarks.Assumed); c.Relation == LikelySame && assumed != c.Remarks.Assumed {
		grounds := *c.Grounds
		grounds.Names = assumed.Addresses()
		c.Grounds, c.Remarks.Assumed = &grounds, assumed
	}
	return c
}

// doubt is nil for a comparison that is decided.
func (c Comparison) doubt() *report.Statement {
	if c.Relation != Undecided {
		return nil
	}
	return c.Grounds
}
