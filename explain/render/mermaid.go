package render

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"

	"tfexplain/explain/report"
)

// The picture stays small: past these it says no more than the list beside it.
const (
	maxPictured      = 8
	maxLabelLength   = 60
	maxPictureRoutes = 6
)

// picture draws a story from its cause to its entries, as a Mermaid flowchart. It is empty for a single chain.
func (st *story) picture() string {
	routes, _ := cutAt(st.routes(), maxPictureRoutes)
	nodes, chains := map[*entry]string{}, 0
	var body strings.Builder
	for n, r := range routes {
		via := []string{r.link.Other}
		if len(r.reads) > 2 {
			via = []string{r.reads[0], fmt.Sprintf("and %d more", len(r.reads)-1)}
		} else if len(r.reads) > 0 {
			via = r.reads
		}
		arrow := "-->"
		if where := st.report.Own(r.link.Location); where.IsKnown() && r.link.IsWait() {
			arrow += "|" + mermaidLabel(place(where)) + "|"
		}
		fmt.Fprintf(&body, "  cause %s via%d[%s]\n", arrow, n, mermaidLabel(via...))
		for _, e := range r.entries {
			if nodes[e] == "" && len(nodes) < maxPictured {
				nodes[e] = fmt.Sprintf("resource%d", len(nodes))
				fmt.Fprintf(&body, "  %s(%s)\n", nodes[e], mermaidLabel(e.label(raw), verdictWords(e.Verdict)))
			}
			if nodes[e] != "" {
				chains++
				fmt.Fprintf(&body, "  via%d --> %s\n", n, nodes[e])
			}
		}
	}
	if chains < 2 {
		return ""
	}
	return fmt.Sprintf("flowchart LR\n  cause([%s])\n%s", mermaidLabel(st.causeLabel()), body.String())
}

func (st *story) causeLabel() string {
	if edits := editsOf(st.origins); len(edits) > 0 {
		return editPlaces(edits, 1, raw)
	}
	return cmp.Or(subjectsOf(st.origins, raw), string(report.Untraced))
}

// mermaidLabel quotes lines of text. All but letters, digits and a few marks become entity codes,
// so that nothing from a plan can close the label, or be taken for HTML, Markdown or a directive.
func mermaidLabel(lines ...string) string {
	var label strings.Builder
	for n, line := range lines {
		if n > 0 && line != "" {
			label.WriteString("<br>")
		}
		// Mermaid takes text between $$ for mathematics, even if they are written as entities.
		runes := []rune(strings.ReplaceAll(Plain(line), "$", `\u0024`))
		if len(runes) > maxLabelLength {
			runes = append([]rune("..."), runes[len(runes)-maxLabelLength:]...)
		}
		for _, r := range runes {
			if r <= unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(" .", r)) {
				label.WriteRune(r)
			} else {
				fmt.Fprintf(&label, "#%d;", r)
			}
		}
	}
	return `"` + label.String() + `"`
}
