// Package codes holds the page behind each code in a report: causes, notes, verdicts and fixes.
package codes

import (
	"embed"
	"io/fs"
	"path"
	"strings"
	"sync"

	"github.com/rogpeppe/go-internal/txtar"
)

// Each file is one code's page, whose first line is its title. Sections such as "-- advice --" may follow.
// Each holds the wording of the statement whose kind is CODE.SECTION.
//
//go:embed */*.txtar
var files embed.FS

// The families of codes.
const (
	Causes   = "causes"
	Notes    = "notes"
	Verdicts = "verdicts"
	Fixes    = "fixes"
)

// Page explains one code.
type Page struct {
	Code, Family string
	Title, Body  string
	// Wordings are those of the code's statements, by kind.
	Wordings map[string]string
}

// All returns the pages, family by family.
var All = sync.OnceValue(func() (pages []Page) {
	for _, family := range []string{Causes, Notes, Verdicts, Fixes} {
		// The files are part of the program, so reading them cannot fail.
		names, _ := fs.Glob(files, family+"/*.txtar")
		for _, name := range names {
			content, _ := files.ReadFile(name)
			pages = append(pages, parse(family, strings.TrimSuffix(path.Base(name), ".txtar"), string(content)))
		}
	}
	return pages
})

func parse(family, code, content string) Page {
	archive := txtar.Parse([]byte(strings.ReplaceAll(content, "\r\n", "\n")))
	page := Page{Code: code, Family: family, Wordings: map[string]string{}}
	page.Title, page.Body, _ = strings.Cut(string(archive.Comment), "\n\n")
	for _, section := range archive.Files {
		page.Wordings[code+"."+section.Name] = strings.Join(strings.Fields(string(section.Data)), " ")
	}
	return page
}

// Find looks a code up. Hyphens and spaces do for underscores.
func Find(code string) (Page, bool) {
	code = strings.ReplaceAll(strings.ReplaceAll(strings.ToLower(code), "-", "_"), " ", "_")
	for _, page := range All() {
		if page.Code == code {
			return page, true
		}
	}
	return Page{}, false
}

// Wording returns the wording that a page gives for a kind of statement, or "".
func Wording(kind string) string {
	code, _, _ := strings.Cut(kind, ".")
	page, _ := Find(code)
	return page.Wordings[kind]
}

// Of lists the codes of one family.
func Of(family string) (codes []string) {
	for _, page := range All() {
		if page.Family == family {
			codes = append(codes, page.Code)
		}
	}
	return codes
}
