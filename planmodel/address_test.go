package planmodel

import (
	"slices"
	"testing"
	"unicode/utf8"
)

func FuzzKeySurvivesAnAddress(f *testing.F) {
	for _, name := range []string{"a.b[0]", `"]`, `\`, "${x}", "%{x}", "$${x}", "\n\t\x1b", "é👩", ""} {
		f.Add(name)
	}
	f.Fuzz(func(t *testing.T, name string) {
		if !utf8.ValidString(name) {
			t.Skip("JSON cannot hold it")
		}
		key := Key{Kind: NameKey, Name: name}
		steps, err := SplitAddress("module.a" + key.String() + ".b")
		if want := []Step{{Name: "module"}, {"a", key}, {Name: "b"}}; err != nil || !slices.Equal(steps, want) {
			t.Errorf("%s gives %+v, %v", key, steps, err)
		}
	})
}

func FuzzSplitAddress(f *testing.F) {
	for _, address := range []string{`module.a["x"].data.b.c[1]`, `a.b[`, `a["\u12`, `a..b`, `[0][1]`} {
		f.Add(address)
	}
	f.Fuzz(func(t *testing.T, address string) {
		if steps, err := SplitAddress(address); err == nil && len(steps) == 0 {
			t.Errorf("%q gives neither steps nor an error", address)
		}
	})
}
