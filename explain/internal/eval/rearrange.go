package eval

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

// rearrange gives each element of a function's output the origin that it had in the arguments.
// It returns false for a function that does more than move elements about.
func rearrange(name string, args []Value, output cty.Value) (Value, bool) {
	if name == "coalesce" || name == "coalescelist" {
		return firstUsable(args, output)
	}
	if !output.IsKnown() || len(args) == 0 {
		return Value{}, false
	}
	var shapes []*Origin
	for _, arg := range args {
		shapes = append(shapes, arg.shapeOrigin())
	}
	if name == "flatten" || name == "zipmap" {
		// Here the elements themselves decide which there are in the result.
		shapes = append(shapes, args[0].caveats())
	}
	var result Value
	switch name {
	case "tolist", "tomap":
		return args[0].convertedTo(output), true
	case "keys":
		return derive(output).dependingOn(args[0].keysOrigin()), true
	case "one":
		result = derive(output)
		if elements := args[0].elements(); len(elements) == 1 {
			result = elements[0]
		}
	case "merge", "zipmap":
		result = Object(mergedMembers(name, args))
	case "values", "concat", "flatten", "reverse", "slice":
		result = Tuple(listedElements(name, args))
		if output.IsNull() || result.Data.LengthInt() != output.LengthInt() {
			return Value{}, false
		}
	default:
		return Value{}, false
	}
	return result.convertedTo(output).dependingOn(join(shapes...)), true
}

// firstUsable leaves out the arguments after the one that decides.
func firstUsable(args []Value, output cty.Value) (Value, bool) {
	decisive := slices.IndexFunc(args, func(arg Value) bool { return !planmodel.IsEmpty(arg.Data) })
	if decisive < 0 {
		return Value{}, false
	}
	if chosen := args[decisive]; !chosen.Data.IsKnown() && !chosen.UnknownToTerraform() {
		return doubted(chosen.Remarks().Doubt, originsOf(args)...), true
	}
	result := args[decisive].convertedTo(output).dependingOn(join(originsOf(args[:decisive])...))
	// An unknown string may turn out empty, and be passed over.
	result.Fragments = nil
	return result, true
}

func mergedMembers(name string, args []Value) map[string]Value {
	members := map[string]Value{}
	if name == "zipmap" {
		values := args[1].elements()
		for n, key := range args[0].elements() {
			members[planmodel.TextOf(key.Data)] = values[n].dependingOn(key.Origin)
		}
		return members
	}
	for _, arg := range args {
		entries, _ := arg.entries()
		for _, entry := range entries {
			members[entry.key.Data.AsString()] = entry.value
		}
	}
	return members
}

func listedElements(name string, args []Value) (elements []Value) {
	switch name {
	case "concat":
		for _, arg := range args {
			elements = append(elements, arg.elements()...)
		}
	case "flatten":
		for _, element := range args[0].elements() {
			if planmodel.IsSequence(element.Data) {
				elements = append(elements, listedElements(name, []Value{element})...)
			} else {
				elements = append(elements, element)
			}
		}
	case "slice":
		from, _ := config.KeyOf(args[1].Data)
		to, _ := config.KeyOf(args[2].Data)
		// A bound that is written as a string leaves the elements untraced.
		if from.Kind == planmodel.IndexKey && to.Kind == planmodel.IndexKey {
			elements = args[0].elements()[from.Index:to.Index]
		}
	default:
		elements = args[0].elements()
		if name == "reverse" {
			slices.Reverse(elements)
		}
	}
	return elements
}
