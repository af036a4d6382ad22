package planmodel

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Version is the release of Terraform or OpenTofu that made a plan, or "" if the plan does not say.
type Version string

// AtLeast is true for that release or a later one. A plan without a version counts as recent.
func (v Version) AtLeast(major, minor, patch int) bool {
	var have [3]int
	if _, err := fmt.Sscanf(strings.TrimPrefix(string(v), "v"), "%d.%d.%d", &have[0], &have[1], &have[2]); err != nil {
		return true
	}
	return slices.Compare(have[:], []int{major, minor, patch}) >= 0
}

func checkFormatVersion(version string) error {
	major, _, _ := strings.Cut(version, ".")
	if n, err := strconv.Atoi(major); err != nil || n > 1 {
		return fmt.Errorf("the plan has format_version %q, and this tfexplain reads 0.x and 1.x: upgrade tfexplain", version)
	}
	return nil
}
