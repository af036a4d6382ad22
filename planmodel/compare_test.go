package planmodel

import "testing"

func TestComparingValues(t *testing.T) {
	for _, c := range []struct {
		configured, planned string
		identical, agrees   bool
	}{
		{`{"a":[1,"x",null]}`, `{"a":[1.0,"x",null]}`, true, true},
		{"1", `"1"`, false, true},
		{`"true"`, "true", false, true},
		{"1", "2", false, false},
		{"9007199254740993", "9007199254740992", false, false},
		{`"x"`, "1", false, false},
		{"null", `""`, false, true},
		{"[1,2]", "[2,1]", false, true},
		{"[1]", "[1,2]", false, true},
		{"[1,3]", "[1,2]", false, false},
		{`{"a":1}`, `{"a":1,"b":2}`, false, true},
		{`{"a":null}`, `{"b":null}`, false, true},
		{`{"a":1}`, `{"a":2}`, false, false},
		{"[]", "{}", false, true},
	} {
		a, b := DecodeValue([]byte(c.configured)), DecodeValue([]byte(c.planned))
		if Identical(a, b) != c.identical || (Canonical(a) == Canonical(b)) != c.identical || Agrees(a, b) != c.agrees {
			t.Errorf("%s and %s: identical %t, agree %t", c.configured, c.planned, Identical(a, b), Agrees(a, b))
		}
	}
}

func TestVersionsCompareByNumber(t *testing.T) {
	for version, want := range map[Version]bool{"1.8.0": true, "1.10.0": true, "v1.8.1": true, "1.8.0-rc1": true, "2.0.0": true, "": true, "1.7.15": false, "0.15.5": false} {
		if version.AtLeast(1, 8, 0) != want {
			t.Errorf("%q is at least 1.8.0: %t", version, !want)
		}
	}
}
