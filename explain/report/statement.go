package report

import "github.com/hashicorp/hcl/v2"

// Kind identifies what a Statement says. The render package has one wording for each.
type Kind string

// Statement is one thing that a report says: its kind, and the names that fill it in. It never holds a value.
// Each kind uses the few fields that its wording needs.
type Statement struct {
	Kind Kind
	// Subject is the address that the statement is about, and Other a second address or name.
	Subject, Other string
	// Attribute is an argument or attribute, or a path into one.
	Attribute    string
	Names        []string
	Count, Total int
	Location     Location
	// Because is a further statement that this one rests on.
	Because *Statement
	// Detail is the message of an error from the disk or a parser.
	Detail string
	// Wants is the evidence that would settle a doubt. It is empty if none would.
	Wants Level
}

// Location is a line of a file. The zero value means that the place is not known.
type Location struct {
	// File is relative to the root module's folder, with forward slashes.
	File string `json:"file"`
	Line int    `json:"line"`
}

// At returns where a piece of source starts.
func At(where hcl.Range) Location {
	if where.Filename == "" {
		return Location{}
	}
	return Location{File: where.Filename, Line: where.Start.Line}
}

// IsKnown is false for the zero Location.
func (l Location) IsKnown() bool { return l.File != "" }
