package render

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"tfexplain/explain/codes"
	"tfexplain/explain/report"
)

// A wording is the sentence for one kind of statement, without its full stop. It may hold:
//
//	{subject} {other} {attribute} {names} {location}   the statement's names, which are kept as text
//	{because} {detail} {count} {total}                 its other fields
//	{count resource}                                   a count and its noun: "1 resource", "3 resources"
//	{count?is:are} {names?answers:answer}              the first form for one, and the second for several
//	<, provided that {names} hold>                     a part that is left out if one of its fields is empty

// style is how a format keeps each sort of text from being taken for anything else.
type style struct {
	// name is for text from the plan or the source, and message for an error that may quote some.
	name, message func(string) string
	// own is for the words of a wording.
	own func(string) string
	// place is for a location.
	place func(report.Location) string
	// maxNames bounds the names that a sentence lists.
	maxNames int
}

func asItIs(text string) string { return text }

var (
	// raw is for JSON, whose encoder does the escaping.
	raw      = newStyle(asItIs, asItIs, asItIs)
	terminal = newStyle(Plain, Plain, asItIs)
	markdown = newStyle(code, prose, codeWords)
)

// maxListed bounds a list of names where a format does not ask for more or fewer.
const maxListed = 12

func newStyle(name, message, own func(string) string) style {
	return style{name, message, own, func(location report.Location) string { return name(place(location)) }, maxListed}
}

// naming returns the style with another bound on the names in a sentence.
func (s style) naming(maxNames int) style {
	s.maxNames = maxNames
	return s
}

// say words a statement, without its full stop.
func (s style) say(statement report.Statement) string {
	text, _ := s.fill(codes.Wordings()[string(statement.Kind)], statement)
	if text == "" {
		return s.name(string(statement.Kind))
	}
	return text
}

// sentence words a statement with its full stop, and says what evidence it wants. The zero statement says nothing.
func (s style) sentence(statement report.Statement) string {
	if statement.Kind == "" {
		return ""
	}
	text := strings.TrimSuffix(s.say(statement), ".") + "."
	if hint := howToGive[statement.Wants]; hint != "" {
		text += " " + s.own(hint)
	}
	return text
}

var howToGive = map[report.Level]string{
	report.Source:    "Run tfexplain in the root module's folder, or give --source DIR or --plan-file FILE.",
	report.SavedPlan: "Give --plan-file FILE.",
}

// fill returns the text of a wording, and whether all of its fields were set.
func (s style) fill(wording string, statement report.Statement) (text string, isWhole bool) {
	at := strings.IndexAny(wording, "<{")
	if at < 0 {
		return s.own(wording), true
	}
	if wording[at] == '<' {
		part, after, _ := strings.Cut(wording[at+1:], ">")
		if optional, ok := s.fill(part, statement); ok {
			text = optional
		}
		rest, isWhole := s.fill(after, statement)
		return s.own(wording[:at]) + text + rest, isWhole
	}
	field, after, _ := strings.Cut(wording[at+1:], "}")
	text = s.field(field, statement)
	rest, isWhole := s.fill(after, statement)
	return s.own(wording[:at]) + text + rest, isWhole && text != ""
}

func (s style) field(field string, statement report.Statement) string {
	countOf := func(name string) int {
		switch name {
		case "names":
			return len(statement.Names)
		case "total":
			return statement.Total
		case "count":
			return statement.Count
		}
		return 0
	}
	if name, forms, ok := strings.Cut(field, "?"); ok {
		one, several, _ := strings.Cut(forms, ":")
		return oneOrMany(countOf(name), one, several)
	}
	switch name, noun, _ := strings.Cut(field, " "); {
	case name == "subject" && statement.Subject != "":
		return s.name(statement.Subject)
	case name == "other" && statement.Other != "":
		return s.name(statement.Other)
	case name == "attribute" && statement.Attribute != "":
		return s.name(statement.Attribute)
	case name == "location" && statement.Location.IsKnown():
		return s.place(statement.Location)
	case name == "names":
		return s.list(statement.Names, s.maxNames)
	case name == "detail":
		return s.message(statement.Detail)
	case name == "because" && statement.Because != nil:
		return s.say(*statement.Because)
	case countOf(name) == 0:
		return ""
	case noun != "":
		return plural(countOf(name), noun)
	}
	return strconv.Itoa(countOf(field))
}

// list names the first few of some names, and counts the rest.
func (s style) list(names []string, limit int) string {
	if len(names)-1 == limit {
		// One more name tells more than its count.
		limit++
	}
	named, rest := cutAt(names, limit)
	return joinWithAnd(withRest(each(named, s.name), len(rest), "%d more"))
}

// withRest adds the count of what is left out, if anything is.
func withRest(texts []string, count int, format string) []string {
	if count > 0 {
		return append(texts, fmt.Sprintf(format, count))
	}
	return texts
}

// AndMore follows a name that stands for others.
func AndMore(name string, others int) string {
	return joinWithAnd(withRest([]string{name}, others, "%d more"))
}

func joinWithAnd(texts []string) string {
	if last := len(texts) - 1; last > 0 {
		return strings.Join(texts[:last], ", ") + " and " + texts[last]
	}
	return cmp.Or(texts...)
}

func plural(count int, noun string) string {
	return strconv.Itoa(count) + " " + oneOrMany(count, noun, noun+"s")
}

func place(location report.Location) string {
	if !location.IsKnown() {
		return ""
	}
	return fmt.Sprintf("%s:%d", location.File, location.Line)
}

// Sentence words a statement for a terminal or a log.
func Sentence(statement report.Statement) string { return terminal.sentence(statement) }
