package planmodel

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"
)

// KeyKind tells how an instance is told from its siblings.
type KeyKind uint8

// The kinds of instance key.
const (
	NoKey KeyKind = iota
	IndexKey
	NameKey
)

// Key is the count index or for_each key of a resource or module instance.
type Key struct {
	Kind  KeyKind
	Index int
	Name  string
}

var (
	escapeTemplate   = strings.NewReplacer("${", "$${", "%{", "%%{")
	unescapeTemplate = strings.NewReplacer("$${", "${", "%%{", "%{")
)

// String gives the key as it stands in an address, brackets included.
func (k Key) String() string {
	switch k.Kind {
	case IndexKey:
		return "[" + strconv.Itoa(k.Index) + "]"
	case NameKey:
		return "[" + escapeTemplate.Replace(strconv.Quote(k.Name)) + "]"
	default:
		return ""
	}
}

// Compare orders indexes by number and names by text.
func (k Key) Compare(other Key) int {
	return cmp.Or(cmp.Compare(k.Kind, other.Kind), cmp.Compare(k.Index, other.Index), cmp.Compare(k.Name, other.Name))
}

// EphemeralMode is the mode of resources that are opened on each run and never stored.
const EphemeralMode tfjson.ResourceMode = "ephemeral"

// ResourceName names a resource block within its module.
type ResourceName struct {
	Mode tfjson.ResourceMode
	Type string
	Name string
}

func (r ResourceName) String() string {
	if r.IsManaged() {
		return r.Type + "." + r.Name
	}
	return string(r.Mode) + "." + r.Type + "." + r.Name
}

// IsManaged is true for a resource block.
func (r ResourceName) IsManaged() bool { return r.Mode == tfjson.ManagedResourceMode }

// IsData is true for a data block.
func (r ResourceName) IsData() bool { return r.Mode == tfjson.DataResourceMode }

// Step is one dotted part of an address, with its key.
type Step struct {
	Name string
	Key  Key
}

// SplitAddress cuts an address or a reference at its dots, leaving those inside keys alone.
// A second key in a row gets a step without a name.
func SplitAddress(text string) ([]Step, error) {
	steps := make([]Step, 0, 6)
	for rest := text; ; {
		end := strings.IndexAny(rest, ".[")
		if end < 0 {
			end = len(rest)
		}
		step := Step{Name: rest[:end]}
		rest = rest[end:]
		if strings.HasPrefix(rest, "[") {
			var ok bool
			if step.Key, rest, ok = cutKey(rest[1:]); !ok {
				return nil, fmt.Errorf("%q is not an address: a key must be a number or a quoted string", text)
			}
		}
		if step == (Step{}) {
			return nil, fmt.Errorf("%q is not an address", text)
		}
		steps = append(steps, step)
		if rest == "" {
			return steps, nil
		}
		rest = strings.TrimPrefix(rest, ".")
	}
}

func cutKey(text string) (key Key, rest string, ok bool) {
	if quoted, err := strconv.QuotedPrefix(text); err == nil {
		name, _ := strconv.Unquote(quoted)
		rest, ok = strings.CutPrefix(text[len(quoted):], "]")
		return Key{Kind: NameKey, Name: unescapeTemplate.Replace(name)}, rest, ok
	}
	digits, rest, ok := strings.Cut(text, "]")
	index, err := strconv.Atoi(digits)
	return Key{Kind: IndexKey, Index: index}, rest, ok && err == nil
}

// CutModules splits the leading module steps, each a call's name and key, from the rest.
func CutModules(steps []Step) (modules, rest []Step) {
	for len(steps) >= 2 && steps[0] == (Step{Name: "module"}) {
		modules, steps = append(modules, steps[1]), steps[2:]
	}
	return modules, steps
}

// CutResource splits a leading resource and its key from the rest.
func CutResource(steps []Step) (name ResourceName, key Key, rest []Step, ok bool) {
	name.Mode = tfjson.ManagedResourceMode
	if len(steps) >= 3 {
		switch first := steps[0].Name; first {
		case "data", "ephemeral":
			name.Mode, steps = tfjson.ResourceMode(first), steps[1:]
		case "resource":
			steps = steps[1:]
		}
	}
	if len(steps) < 2 {
		return name, key, nil, false
	}
	name.Type, name.Name = steps[0].Name, steps[1].Name
	return name, steps[1].Key, steps[2:], true
}

// SplitInstance takes the address of a resource instance apart.
func SplitInstance(address string) (modules []Step, name ResourceName, key Key, err error) {
	steps, err := SplitAddress(address)
	modules, steps = CutModules(steps)
	name, key, rest, ok := CutResource(steps)
	if err == nil && (!ok || len(rest) > 0) {
		err = fmt.Errorf("%q is not a resource's address", address)
	}
	return modules, name, key, err
}

// Within prefixes a name with the address or path of its module.
func Within(module, name string) string {
	if module == "" {
		return name
	}
	return module + "." + name
}
