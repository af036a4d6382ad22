// Package codes holds the page behind each code in a report: causes, notes, verdicts and fixes.
package codes

import (
	"embed"
	"slices"
	"strings"
	"sync"

	"github.com/rogpeppe/go-internal/txtar"
)

// Each file is an archive with one page for each code. A page's first line is its title.
//
//go:embed *.txtar
var archives embed.FS

// Page explains one code.
type Page struct {
	Code string
	// Family is "causes", "notes", "verdicts" or "fixes".
	Family      string
	Title, Body string
}

// All returns the pages, family by family.
var All = sync.OnceValue(func() (pages []Page) {
	for _, family := range []string{"causes", "notes", "verdicts", "fixes"} {
		// The files are part of the program.
		content, _ := archives.ReadFile(family + ".txtar")
		for _, file := range txtar.Parse([]byte(strings.ReplaceAll(string(content), "\r\n", "\n"))).Files {
			title, body, _ := strings.Cut(string(file.Data), "\n\n")
			pages = append(pages, Page{file.Name, family, title, body})
		}
	}
	return pages
})

// Find looks a code up. Hyphens and spaces do for underscores.
func Find(code string) (Page, bool) {
	code = strings.NewReplacer("-", "_", " ", "_").Replace(strings.ToLower(code))
	at := slices.IndexFunc(All(), func(page Page) bool { return page.Code == code })
	if at < 0 {
		return Page{}, false
	}
	return All()[at], true
}
