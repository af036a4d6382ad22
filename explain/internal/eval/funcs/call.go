package funcs

import (
	"errors"
	"fmt"
	"runtime"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"
)

// Call converts the arguments to the types that a function of the Table takes, and calls it.
//
// A panic in a library's function is an error, as it is in Terraform: bad input such as cidrsubnet(net, -20, 1)
// causes even runtime errors there. A panic in a function of this package is a bug, and stays a panic.
func Call(name string, args []cty.Value) (result cty.Value, err error) {
	parameters, converted := parametersOf(name), make([]cty.Value, len(args))
	for n, arg := range args {
		if converted[n], err = Convert(arg, parameters[min(n, len(parameters)-1)].Type); err != nil {
			return cty.NilVal, err
		}
	}
	result, err = CatchRefusal(func() (cty.Value, error) { return Table()[name].Call(converted) })
	if crash, ok := errors.AsType[function.PanicError](err); ok {
		if _, isOurs := crash.Value.(bug); isOurs {
			panic(fmt.Errorf("%s(): %w", name, crash))
		}
	}
	return result, err
}

// bug wraps a panic of one of this package's functions, so that Call can tell it from a library's.
type bug struct{ cause any }

func (b bug) String() string { return fmt.Sprint(b.cause) }

// newFunction is function.New for a function that is written here.
func newFunction(spec function.Spec, compute func(args []cty.Value) (cty.Value, error)) function.Function {
	spec.Impl = func(args []cty.Value, _ cty.Type) (cty.Value, error) {
		defer func() {
			if cause := recover(); cause != nil {
				panic(bug{cause})
			}
		}()
		return compute(args)
	}
	return function.New(&spec)
}

// CatchRefusal makes one call into cty or HCL, which refuse some values by panicking, and returns that as an error.
// A runtime error stays a panic. Keep all other code out of the call, or its bugs will pass for refusals.
func CatchRefusal(call func() (cty.Value, error)) (result cty.Value, err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case runtime.Error:
			panic(cause)
		default:
			result, err = cty.NilVal, fmt.Errorf("%w: %v", errUnsuitable, cause)
		}
	}()
	return call()
}

// Convert is convert.Convert, with an error for each refusal.
func Convert(value cty.Value, want cty.Type) (cty.Value, error) {
	return CatchRefusal(func() (cty.Value, error) { return convert.Convert(value, want) })
}
