package funcs

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"tfexplain/planmodel"
)

var (
	formatWidth = regexp.MustCompile(`%[-+# 0]*(\d*)(?:\.(\d+))?`)
	yamlAnchor  = regexp.MustCompile(`(?:^|[\s\[{,])&[\w-]`)
	yamlAlias   = regexp.MustCompile(`(?:^|[\s\[{,])\*[\w-]`)
)

// ReadsNumbers is true for a function that converts a string argument to a number.
func ReadsNumbers(name string) bool {
	switch name {
	case "indent", "substr":
		return false
	case "format", "formatlist", "parseint":
		return true
	}
	return slices.ContainsFunc(parametersOf(name), func(parameter function.Parameter) bool {
		return parameter.Type == cty.Number || parameter.Type.IsListType() && parameter.Type.ElementType() == cty.Number
	})
}

// Cost bounds what a call takes beyond the size of its arguments, so that it can be refused before it runs.
type Cost struct {
	// Growth is the bytes by which the result may outgrow the arguments.
	Growth float64
	// Search is the time that it takes besides, as the bytes that could be copied in that time.
	Search float64
}

// CostOf returns the cost of a call.
func CostOf(name string, args []cty.Value) Cost {
	const bytesPerElement = 16
	if len(args) == 0 {
		return Cost{}
	}
	text := func(n int) string {
		if n >= len(args) {
			return ""
		}
		return planmodel.TextOf(args[n])
	}
	count := func(n int) float64 {
		if n >= len(args) || !planmodel.IsSequence(args[n]) {
			return 1
		}
		return float64(args[n].LengthInt())
	}
	var growth, search float64
	switch name {
	case "indent":
		spaces, _ := strconv.ParseFloat(text(0), 64)
		growth = math.Abs(spaces) * float64(1+strings.Count(text(1), "\n"))
	case "join":
		for n := range args {
			growth += count(n) * float64(len(text(0)))
		}
	case "replace":
		growth, search = replaceCost(text(0), text(1), text(2))
	case "regex", "regexall":
		search = regexCost(text(0), text(1)) + float64(len(text(1))*bytesPerElement*strings.Count(name, "all"))
	case "split":
		growth = float64(strings.Count(text(1), text(0)) * bytesPerElement)
	case "format", "formatlist":
		rows, widest := 1.0, 0
		for n := 1; n < len(args); n++ {
			rows, widest = max(rows, count(n)), max(widest, len(planmodel.Canonical(args[n]))/int(max(1, count(n))))
		}
		growth = rows * (formatGrowth(text(0)) + float64(len(text(0))+strings.Count(text(0), "%[")*widest))
	case "setproduct":
		growth = bytesPerElement * float64(len(args))
		for n := range args {
			growth *= count(n)
		}
	case "distinct", "matchkeys":
		search = count(0) * count(len(args)-1) * bytesPerElement
	case "rsadecrypt":
		search = float64(len(text(1))) * 100
	case "jsondecode", "yamldecode":
		growth, search = aliasGrowth(name, text(0)), nestingCost(text(0))
	}
	if math.IsNaN(growth) {
		// indent("NaN", ...) fails, and a product with an empty set is empty.
		growth = 0
	}
	return Cost{growth, search}
}

func regexCost(pattern, text string) float64 { return float64(len(pattern)) * float64(len(text)) / 16 }

func replaceCost(text, pattern, replacement string) (growth, search float64) {
	if !strings.HasPrefix(pattern, "/") || !strings.HasSuffix(pattern, "/") {
		return float64(strings.Count(text, pattern)) * float64(len(replacement)), 0
	}
	return float64(len(text)+1) * float64(len(replacement)), regexCost(pattern, text)
}

func formatGrowth(format string) (growth float64) {
	for _, verb := range formatWidth.FindAllStringSubmatch(format, -1) {
		width, _ := strconv.ParseFloat(verb[1], 64)
		precision, _ := strconv.ParseFloat(verb[2], 64)
		growth += width + precision
	}
	return growth
}

// nestingCost allows for a decoder that passes over the text once for each level.
func nestingCost(text string) float64 {
	depth, deepest := 0, 0
	for _, char := range text {
		switch char {
		case '[', '{':
			depth++
			deepest = max(deepest, depth)
		case ']', '}':
			depth = max(0, depth-1)
		}
	}
	return float64(len(text)) * float64(deepest)
}

// aliasGrowth allows for YAML's aliases, each of which may repeat all that came before.
func aliasGrowth(name, text string) float64 {
	if name != "yamldecode" {
		return 0
	}
	anchors, aliases := float64(len(yamlAnchor.FindAllStringIndex(text, -1))), float64(len(yamlAlias.FindAllStringIndex(text, -1)))
	if anchors == 0 {
		return 0
	}
	return math.Pow(1+aliases/anchors, anchors) * float64(len(text))
}
