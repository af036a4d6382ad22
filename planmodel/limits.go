package planmodel

// Limits on input. docs/limits.md lists them.
const (
	// MaxInputBytes bounds one file or stream of plan JSON.
	MaxInputBytes = 2 << 30
	// MaxModuleDepth bounds how deep modules are nested.
	MaxModuleDepth = 100
	// MaxSourceFileBytes bounds one configuration file or template.
	MaxSourceFileBytes = 8 << 20
	// MaxSavedPlanBytes bounds what a saved plan expands to.
	MaxSavedPlanBytes = 160 << 20
	// maxValueDepth is the nesting below which a value is compared as text.
	maxValueDepth = 100
	// maxNesting is the JSON decoder's own limit.
	maxNesting = 10000
)
