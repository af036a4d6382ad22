package eval

import (
	"errors"

	"tfexplain/explain/report"
	"tfexplain/planmodel/config"
)

// Limits on evaluation. docs/limits.md lists them. Past one, a value is doubted and the rest goes on.
const (
	// A step is one expression, one element, or bytesPerStep of text.
	bytesPerStep = 16
	// An operator or a function takes about as long as operatorSteps, and opening a file as fileSteps.
	operatorSteps = 12
	fileSteps     = 200

	// Any value may take freeSteps, so that costly source does not spoil the ordinary values beside it.
	freeSteps = 10_000
	// One value may take baseSteps, and stepsPerResource more for each instance in the plan, up to maxSteps.
	baseSteps        = 2_000_000
	stepsPerResource = 10_000
	maxSteps         = 100_000_000
	// maxBlockSteps is shared equally by the instances of one expression, so that equal instances fare alike.
	maxBlockSteps = 1_000_000_000
	// After maxOverruns evaluations have used up their steps, the source counts as hostile, and each value gets only its freeSteps.
	maxOverruns = 5

	// maxSize bounds the size of a value, in steps.
	maxSize = 4 << 20
	// maxTemplateDepth bounds templates that render templates.
	maxTemplateDepth = 64
	// maxReferenceDepth bounds a chain of locals, variables, outputs and reads.
	maxReferenceDepth = 20_000
	// maxInstances bounds the count of a module call.
	maxInstances = 100_000
)

// limitError names the limit that an evaluation ran into. try() and can() do not catch it.
type limitError struct {
	kind  report.Kind
	limit int
}

func (e limitError) Error() string { return string(e.kind) }

// limitBehind names the limit that an error stands for, or is nil for any other error.
func limitBehind(err error) *report.Statement {
	if e, ok := errors.AsType[limitError](err); ok {
		return &report.Statement{Kind: e.kind, Count: e.limit}
	}
	return nil
}

var (
	errTooLarge     = limitError{report.PastSizeLimit, maxSize * bytesPerStep >> 20}
	errHugeNumber   = limitError{report.PastNumberLimit, config.MaxNumberBits}
	errTooRecursive = limitError{report.PastTemplateDepth, maxTemplateDepth}
	errTooIndirect  = limitError{report.PastReferenceDepth, maxReferenceDepth}
)
