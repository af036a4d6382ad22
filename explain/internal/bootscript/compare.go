package bootscript

import (
	"encoding/base64"
	"slices"
	"strings"

	"tfexplain/explain/internal/eval/funcs"
	"tfexplain/explain/report"
)

// Cosmetic is a way in which two scripts can differ in form alone. BehaveAlike says whether that is harmless.
type Cosmetic = report.RootKind

// The differences of form.
const (
	LineEndings = report.LineEndings
	Whitespace  = report.Whitespace
	Encoding    = report.Encoding
)

var cosmeticNames = map[Cosmetic]report.Kind{LineEndings: report.InLineEndings, Whitespace: report.InWhitespace, Encoding: report.InEncoding}

// Name is the statement that lists some differences of form.
func Name(kinds []Cosmetic) *report.Statement {
	if len(kinds) == 0 {
		return nil
	}
	return &report.Statement{Kind: cosmeticNames[kinds[0]], Because: Name(kinds[1:])}
}

// Difference is how two unequal values differ.
type Difference struct {
	// Cosmetic is empty when the content differs.
	Cosmetic []Cosmetic
	// OnlyGzip is true when the same content was compressed to other bytes.
	OnlyGzip bool
	// Shape says where the content of a script of several lines differs.
	Shape *report.Statement
}

// ToLF gives text Unix line endings.
func ToLF(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }

// ToCRLF gives text Windows line endings.
func ToCRLF(text string) string { return strings.ReplaceAll(ToLF(text), "\n", "\r\n") }

func withoutTrailingSpace(text string, keepBlankLines bool) string {
	var kept strings.Builder
	for line := range strings.Lines(text) {
		content := strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")
		if trimmed := strings.TrimRight(content, " \t"); trimmed != "" || keepBlankLines {
			kept.WriteString(trimmed)
			kept.WriteString(line[len(content):])
		}
	}
	return kept.String()
}

func trimLines(text string) string { return withoutTrailingSpace(text, true) }

// Squeeze removes trailing spaces and blank lines, and keeps indentation.
func Squeeze(text string) string { return strings.TrimRight(withoutTrailingSpace(text, false), "\r\n") }

// Compare tells how two values differ once they are decoded.
func Compare(deployed, planned string) (Difference, error) {
	before, err := byContent(deployed)
	if err != nil {
		return Difference{}, err
	}
	after, err := byContent(planned)
	if err != nil {
		return Difference{}, err
	}
	if before.Text == after.Text {
		return Difference{Cosmetic: []Cosmetic{Encoding}, OnlyGzip: before.Layers == after.Layers && strings.Contains(before.Layers+before.Text, "gzip")}, nil
	}
	if Squeeze(ToLF(before.Text)) != Squeeze(ToLF(after.Text)) {
		return Difference{Shape: shape(before.Text, after.Text)}, nil
	}
	var kinds []Cosmetic
	sameAsLF := ToLF(before.Text) == ToLF(after.Text)
	if sameAsLF || Squeeze(before.Text) != Squeeze(after.Text) {
		kinds = append(kinds, LineEndings)
	}
	if !sameAsLF {
		kinds = append(kinds, Whitespace)
	}
	if before.Layers != after.Layers {
		kinds = append(kinds, Encoding)
	}
	return Difference{Cosmetic: kinds}, nil
}

func linesOf(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(ToLF(text), "\n"), "\n")
}

func shape(before, after string) *report.Statement {
	old, planned := linesOf(before), linesOf(after)
	head, tail, shorter := 0, 0, min(len(old), len(planned))
	for head < shorter && old[head] == planned[head] {
		head++
	}
	for tail < shorter-head && old[len(old)-1-tail] == planned[len(planned)-1-tail] {
		tail++
	}
	removed, added := len(old)-head-tail, len(planned)-head-tail
	switch {
	case len(old) <= 1 && len(planned) <= 1:
		return nil
	case removed == 0:
		return &report.Statement{Kind: report.LinesAdded, Count: added, Total: head + 1}
	case added == 0:
		return &report.Statement{Kind: report.LinesRemoved, Count: removed, Total: head + 1}
	case added == 1:
		return &report.Statement{Kind: report.LineDiffers, Count: head + 1, Total: len(planned)}
	}
	return &report.Statement{Kind: report.LinesDiffer, Count: head + 1, Total: head + added}
}

// Respellings are the rewrites by which a checkout or an editor turns a text into one that says the same.
var Respellings = func() (all []func(string) string) {
	same := func(text string) string { return text }
	spacing := []func(string) string{
		same, trimLines, Squeeze,
		func(text string) string { return text + "\n" },
		func(text string) string { return strings.TrimSuffix(text, "\n") },
		func(text string) string { return strings.TrimRight(text, "\n") + "\n" },
		func(text string) string { return strings.TrimRight(trimLines(text), "\n") + "\n" },
		func(text string) string { return Squeeze(text) + "\n" },
	}
	for _, space := range spacing {
		for _, ending := range []func(string) string{same, ToCRLF} {
			for _, mark := range []string{"", "\ufeff"} {
				all = append(all, func(text string) string { return mark + ending(space(ToLF(strings.TrimPrefix(text, "\ufeff")))) })
			}
		}
	}
	return all
}()

// Unhash looks for the script behind a digest among the respellings of another.
func Unhash(stored string, hash Hash, script string) (string, bool) {
	decoded, err := Decode(script)
	if err != nil {
		return "", false
	}
	candidates := []string{script, decoded.Text}
	for _, respell := range Respellings {
		candidates = append(candidates, respell(decoded.Text))
	}
	candidates = append(candidates, funcs.Base64Gzip(decoded.Text), base64.StdEncoding.EncodeToString(funcs.Gzip([]byte(decoded.Text))))
	for _, text := range slices.Compact(candidates) {
		forms := []string{text, base64.StdEncoding.EncodeToString([]byte(text))}
		if strings.HasPrefix(decoded.Layers, "base64 ") {
			slices.Reverse(forms)
		}
		for _, form := range forms {
			if hash(form) == stored {
				return form, true
			}
		}
	}
	return "", false
}
