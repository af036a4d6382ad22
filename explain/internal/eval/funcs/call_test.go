package funcs

import (
	"fmt"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"
)

func panicOf(run func()) (message string) {
	defer func() {
		if cause := recover(); cause != nil {
			message = fmt.Sprint(cause)
		}
	}()
	run()
	return ""
}

func TestABugInOneOfOurFunctionsStaysAPanic(t *testing.T) {
	original := Table()["basename"]
	t.Cleanup(func() { Table()["basename"] = original })
	for says, faulty := range map[string]func(string) string{
		"out of range":  func(text string) string { return strings.Fields(text)[1] },
		"unreachable":   func(string) string { panic("unreachable") },
		"value is null": func(string) string { return cty.NullVal(cty.String).AsString() },
	} {
		Table()["basename"] = total(faulty)
		got := panicOf(func() { _, _ = Call("basename", []cty.Value{cty.StringVal("a")}) })
		if !strings.HasPrefix(got, "basename(): ") || !strings.Contains(got, says) {
			t.Errorf("want a panic that says %q, got %q", says, got)
		}
	}
}

func TestARefusalIsAnErrorAndARuntimeErrorIsNot(t *testing.T) {
	if _, err := CatchRefusal(func() (cty.Value, error) { return cty.ListVal([]cty.Value{cty.True, cty.Zero}), nil }); err == nil {
		t.Error("a list of two types is not refused")
	}
	var missing *cty.Value
	got := panicOf(func() { _, _ = CatchRefusal(func() (cty.Value, error) { return *missing, nil }) })
	if !strings.Contains(got, "nil pointer") {
		t.Errorf("a nil dereference gives %q", got)
	}
}
