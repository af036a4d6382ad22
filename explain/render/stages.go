package render

import (
	"cmp"
	"regexp"
	"strings"

	"tfexplain/explain/report"
)

// Shell is what will read the commands of a report's stages.
type Shell uint8

// The shells. Atlantis takes its commands from comments.
const (
	POSIX Shell = iota
	PowerShell
	Atlantis
)

var needsNoQuotes = regexp.MustCompile(`^[\w.=/-]+$`)

// quote makes one argument of some text.
func (s Shell) quote(text string) string {
	switch {
	case s == PowerShell:
		// PowerShell splits a bare -target=a.b at the dot.
		return "'" + strings.ReplaceAll(text, "'", "''") + "'"
	case needsNoQuotes.MatchString(text):
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// commands returns what applies one stage, or everything if it has no targets.
func (s Shell) commands(r *report.Report, targets []string) []string {
	var options string
	for _, target := range targets {
		options += " " + s.quote("-target="+target)
	}
	if s != Atlantis {
		return []string{r.Program + " apply" + options}
	}
	if options != "" {
		options = " --" + options
	}
	project := " -d " + s.quote(cmp.Or(r.RepositoryDir, "."))
	return []string{"atlantis plan" + project + options, "atlantis apply" + project}
}
