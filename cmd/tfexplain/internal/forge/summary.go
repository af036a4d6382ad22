package forge

import (
	"errors"
	"fmt"
	"os"
)

// SummaryLimit is how many bytes of Markdown a GitHub Actions step may put in
// the job summary: 1 MiB, less the blank line that WriteSummary adds.
const SummaryLimit = 1<<20 - len(afterSummary)

const afterSummary = "\n\n"

// WriteSummary appends to the GitHub Actions job summary. Elsewhere it does nothing.
func (t *Target) WriteSummary(markdown string) error {
	if t.summaryPath == "" {
		return nil
	}
	room := int64(SummaryLimit)
	if info, err := os.Stat(t.summaryPath); err == nil {
		room -= info.Size()
	}
	// GitHub drops the step's whole summary when it is too large.
	if int64(len(markdown)) > room {
		return fmt.Errorf("the job summary has room for %d more bytes, not %d", max(room, 0), len(markdown))
	}
	file, err := os.OpenFile(t.summaryPath, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o644)
	if err == nil {
		_, err = file.WriteString(markdown + afterSummary)
		err = errors.Join(err, file.Close())
	}
	if err != nil {
		return fmt.Errorf("writing to GITHUB_STEP_SUMMARY: %w", err)
	}
	return nil
}
