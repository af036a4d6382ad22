package eval_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"pgregory.net/rapid"

	"tfexplain/explain/internal/eval"
	"tfexplain/explain/internal/eval/funcs"
	"tfexplain/explain/report"
	_ "tfexplain/fixtures/seeded"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

// operands holds a value of each type, and null, unknown, empty and extreme ones.
var operands = []string{
	`null`, `true`, `0`, `1`, `-1`, `1.5`, `1e30`, `(1/0)`, `(-1/0)`, `""`, `"a"`, `"1"`, `"%s%d"`, `"10.0.0.0/8"`, `"/(/"`,
	`tostring(null)`, `tonumber(null)`, `tolist(null)`, `toset(null)`, `tomap(null)`, `(true ? null : ["a"])`, `(true ? null : { a = 1 })`,
	`[]`, `[null]`, `[tostring(null)]`, `["a"]`, `["a", 1]`, `[1, null]`, `[1/0, -1/0]`, `[[], ["a"], null]`, `[{ a = 1 }, { b = [] }]`, `range(40)`,
	`tolist([])`, `tolist(["a", null])`, `toset([])`, `toset(["a", "b"])`, `toset([["a"]])`, `[tolist(null)]`,
	`{}`, `{ a = null }`, `{ a = [null] }`, `{ a = ["b"], b = null }`, `{ a = 1, b = "x" }`, `tomap({})`, `tomap({ a = "b" })`,
	`box.a`, `box.a.id`, `box.a.name`, `box.a.zones`, `box.a.tags`, `"x${box.a.id}"`, `(box.a.id == "")`, `(box.a.id + 1)`, `path.cwd`, `abspath(".")`,
	`[box.a.id]`, `["a", timestamp()]`, `{ a = box.a.id }`, `toset(["a", timestamp()])`, `tolist([timestamp()])`, `[abspath("."), 1]`,
}

// forms holds each kind of expression, with a _ for each operand.
func forms() []string {
	all := []string{
		`-_`, `!_`, `_ + _`, `_ - _`, `_ * _`, `_ / _`, `_ % _`, `_ < _`, `_ == _`, `_ && _`, `_ || _`, `_ ? _ : _`, `true ? _ : _`,
		`_[_]`, `_.a`, `_[*]`, `_[*].a`, `_.*.a`, `box.a[_]`, `box.many[_]`, `module.m[_]`, `module.m[_][_]`, `[_, _]`, `{ (_) = _ }`,
		`"a${_}${_}"`, `"%{if _}a%{endif}"`, `"%{for k, v in _}${k}${v}%{endfor}"`, `templatestring("$${a}", _)`,
		`[for k, v in _ : k if _]`, `[for v in _ : v if v]`, `{ for k, v in _ : v => k }`, `{ for v in _ : _ => v... }`,
	}
	for _, constraint := range []string{
		`string`, `number`, `list(any)`, `set(any)`, `map(any)`, `set(string)`, `map(list(string))`, `tuple([any, string])`,
		`object({ a = optional(any, []) })`, `list(object({ a = optional(number, 1), b = optional(any) }))`, `map(object({ a = optional(set(any), []) }))`,
	} {
		all = append(all, `convert(_, `+constraint+`)`)
	}
	return all
}

func functionNames() []string {
	return append(slices.Sorted(maps.Keys(funcs.Table())), strings.Fields(`try can convert issensitive ephemeralasnull sensitive nonsensitive
		lookup element abspath pathexpand file filemd5 fileexists fileset templatefile templatestring timestamp plantimestamp bcrypt absent`)...)
}

func fill(form string, operand func() string) string {
	for range strings.Count(form, "_") {
		form = strings.Replace(form, "_", "("+operand()+")", 1)
	}
	return form
}

// anyExpression draws an expression that parses, with no regard for types.
func anyExpression(t *rapid.T, depth int) string {
	if depth == 0 {
		return rapid.SampledFrom(operands).Draw(t, "operand")
	}
	form := rapid.SampledFrom(functionNames()).Draw(t, "function") + rapid.SampledFrom([]string{"(_)", "(_, _)", "(_, _, _)", "(_...)"}).Draw(t, "arguments")
	if rapid.Bool().Draw(t, "is no call") {
		form = rapid.SampledFrom(forms()).Draw(t, "form")
	}
	return fill(form, func() string { return anyExpression(t, rapid.IntRange(0, depth-1).Draw(t, "depth")) })
}

func wantNoCrash(t rapid.TB, e *eval.Evaluator, it *planmodel.Instance, text string) {
	defer func() {
		if crash := recover(); crash != nil {
			t.Errorf("%s crashes: %v", text, crash)
		}
	}()
	syntax, diags := hclsyntax.ParseExpression([]byte(text), "main.tf", hcl.InitialPos)
	if diags.HasErrors() {
		t.Fatalf("%s: %v", text, diags)
	}
	if e.Expr(it, &config.Expr{Syntax: syntax, Range: syntax.Range()}).Data == cty.NilVal {
		t.Errorf("%s has no value", text)
	}
}

var repeatedBlocks = example{input: "1", beside: `resource "box" "many" { count = 0 }` + "\n" + child("count = 1", constantOutput)}

func TestNoIllTypedExpressionCrashes(t *testing.T) {
	e, it := repeatedBlocks.evaluator(t)
	for _, name := range functionNames() {
		wantNoCrash(t, e, it, name+"()")
		for _, operand := range operands {
			wantNoCrash(t, e, it, name+"("+operand+")")
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		for range 50 {
			wantNoCrash(t, e, it, anyExpression(t, 3))
		}
	})
}

func TestNoIllTypedRepetitionCrashes(t *testing.T) {
	for _, operand := range operands {
		for _, repetition := range []string{"count = local.odd", "for_each = local.odd", enabled("local.odd")} {
			e, it := example{
				input:  `[module.m, try(module.m["a"].o, 0), try(module.m[0].o, 0)]`,
				inside: "dynamic \"part\" {\nfor_each = local.odd\ncontent { size = part.value }\n}",
				beside: "locals { odd = " + operand + " }\n" +
					child(repetition+"\nv = each.value", "variable \"v\" { type = list(any) }\noutput \"o\" { value = var.v }"),
			}.evaluator(t)
			if e.Argument(it, "input").Data == cty.NilVal || e.Argument(it, "part").Data == cty.NilVal {
				t.Errorf("%s gives no value for %s", repetition, operand)
			}
		}
	}
}

func TestWhatCtyPanicsAtIsAFailureThatTryCatches(t *testing.T) {
	for _, input := range []string{
		`distinct()`, `sum([null])`, `sum([1/0, -1/0])`, `transpose({ a = null })`, `transpose({ a = [null] })`,
		`indent(-1, "a")`, `pow(-1, 1.5)`, `merge(null, true)`, `zipmap([null], [1])`, `setunion([null], toset([["a"]]))`,
		`cidrsubnet("10.0.0.0/8", -20, 1)`, `format("%[9223372036854775809]s", 1)`,
	} {
		check(t, []example{
			{about: input, input: input, want: "?", doubt: report.ExpressionFails},
			{about: "try " + input, input: `try(` + input + `, "caught")`, want: `"caught"`},
		})
	}
}

func TestOddArgumentsAreNoFailure(t *testing.T) {
	check(t, []example{
		{about: "a bound in a string", input: `slice(["a", "b"], 1, "2")`, want: `["b"]`},
		{
			about: "a cost that is no number lifts no limit", want: "?", doubt: report.PastStepLimit,
			input: `[can(indent("NaN", "a")), [for a in range(999) : [for b in range(999) : a if a == b]]]`,
		},
	})
}

// faulty is a world with a bug.
type faulty struct {
	eval.Planned
	bug func()
}

func (w faulty) Attribute(instance *planmodel.Instance, name string) eval.Value {
	w.bug()
	return w.Planned.Attribute(instance, name)
}

func TestABugInAWorldStaysAPanic(t *testing.T) {
	var missing *eval.Origin
	for about, bug := range map[string]func(){
		"a nil dereference": func() { missing.Label() },
		"a panic":           func() { panic("unreachable") },
		"a misuse of cty":   func() { cty.True.AsString() },
	} {
		t.Run(about, func(t *testing.T) {
			planned, it := example{input: `try(upper(local.name), "")`, beside: `locals { name = box.a.name }`}.evaluator(t)
			defer func() {
				if recover() == nil {
					t.Error("the bug is hidden")
				}
			}()
			eval.New(planned.Plan, planned.Config, faulty{bug: bug}, eval.Options{}).Argument(it, "input")
		})
	}
}
