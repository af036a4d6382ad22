// Package eval evaluates a configuration's expressions, and keeps where each value came from.
// What resources hold is up to a [World], so the same code serves the trace, the verdict and the check of a patch.
//
//   - An [Origin] names the attributes, locals, variables and files that a [Value] was made from.
//     Each part of a list or map has its own, so a member that is not used is not a cause.
//   - [Remarks] are what a verdict must know of a value, such as that it is a secret.
//     They pass from each ingredient to the result.
//   - A value is doubted when Terraform may know it and this package does not. Its data is unknown,
//     like that of a value that is "known after apply", and its Remarks.Doubt says why.
//   - A [Scope] is one instance of a module.
//   - A step is a unit of work: one expression, one element or 16 bytes of text.
//
// The [Evaluator] finds and remembers what has a name, a frame evaluates the expressions of one block,
// a functionCall evaluates one call, and the budget stops work that takes too many steps.
//
// Invalid source gives a doubted value and never a panic, so a panic is a bug and nothing here hides it.
package eval
