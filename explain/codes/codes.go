// Package codes holds the page behind each code in a report: causes, notes, verdicts and fixes.
package codes

import (
	"bytes"
	"embed"
	"io/fs"
	"path"
	"strings"
	"sync"

	"github.com/rogpeppe/go-internal/txtar"
)

// Each file is one code's page, whose first line is its title. Sections such as "-- advice --" may follow.
// Each holds the wording of the statement whose kind is CODE.SECTION. The files in sentences hold those of all other kinds.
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
}

// All returns the pages, family by family.
var All = sync.OnceValue(func() (pages []Page) {
	for _, family := range []string{Causes, Notes, Verdicts, Fixes} {
		// The files are part of the program, so reading them cannot fail.
		names, _ := fs.Glob(files, family+"/*.txtar")
		for _, name := range names {
			page := Page{Code: strings.TrimSuffix(path.Base(name), ".txtar"), Family: family}
			page.Title, page.Body, _ = strings.Cut(string(parse(name).Comment), "\n\n")
			pages = append(pages, page)
		}
	}
	return pages
})

func parse(name string) *txtar.Archive {
	content, _ := files.ReadFile(name)
	return txtar.Parse(bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n")))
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

// Wordings returns the wording of each kind of statement.
var Wordings = sync.OnceValue(func() map[string]string {
	wordings := map[string]string{}
	names, _ := fs.Glob(files, "*/*.txtar")
	for _, name := range names {
		code := strings.TrimSuffix(path.Base(name), "txtar")
		if path.Dir(name) == "sentences" {
			code = ""
		}
		for _, section := range parse(name).Files {
			wordings[code+section.Name] = strings.Join(strings.Fields(string(section.Data)), " ")
		}
	}
	return wordings
})

// Of lists the codes of one family.
func Of(family string) (codes []string) {
	for _, page := range All() {
		if page.Family == family {
			codes = append(codes, page.Code)
		}
	}
	return codes
}
