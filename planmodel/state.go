package planmodel

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	tfjson "github.com/hashicorp/terraform-json"

	"tfexplain/planmodel/jsonscan"
)

type stateFile struct {
	Resources []struct {
		Module    string              `json:"module"`
		Mode      tfjson.ResourceMode `json:"mode"`
		Type      string              `json:"type"`
		Name      string              `json:"name"`
		Provider  string              `json:"provider"`
		Instances []stateInstance     `json:"instances"`
	} `json:"resources"`
}

type stateInstance struct {
	Key          Key              `json:"index_key"`
	Deposed      string           `json:"deposed"`
	Attributes   jsontext.Value   `json:"attributes"`
	Sensitive    []jsontext.Value `json:"sensitive_attributes"`
	Status       string           `json:"status"`
	Dependencies jsontext.Value   `json:"dependencies"`
	// Provider is set here where the provider has for_each, and else on the resource.
	Provider string `json:"provider"`
}

func readState(content io.Reader, into *stateFile) error {
	// The decoder's message could quote a value.
	if json.UnmarshalRead(content, into, jsontext.AllowInvalidUTF8(true)) != nil {
		return errors.New("the state in it is damaged")
	}
	return nil
}

// each visits the current objects of a state with their instance in the plan, which may be nil.
func (f *stateFile) each(plan *Plan, visit func(ResourceName, *Instance, stateInstance)) {
	for _, resource := range f.Resources {
		steps, _ := SplitAddress(resource.Module)
		calls, _ := CutModules(steps)
		module, name := plan.ModuleAt(calls), ResourceName{resource.Mode, resource.Type, resource.Name}
		for _, stored := range resource.Instances {
			if stored.Deposed == "" {
				stored.Provider = cmp.Or(stored.Provider, resource.Provider)
				visit(name, module.Instance(name, stored.Key), stored)
			}
		}
	}
}

// asPlanned returns a data source's result as plan JSON has it. The marks of a state have another form, so any of them marks the whole.
func (s stateInstance) asPlanned() (values, sensitive []byte) {
	return withoutTypes(s.Attributes, 0), strconv.AppendBool(nil, len(s.Sensitive) > 0)
}

// withoutTypes unwraps each {"value": …, "type": …}, in which a state keeps what may be of any type.
// No other object has its members in that order, since they are sorted.
func withoutTypes(raw []byte, depth int) []byte {
	if depth == maxValueDepth || !bytes.Contains(raw, []byte(`"type"`)) || raw[0] == '"' {
		return raw
	}
	var parts [][]byte
	var plain []byte
	dec, end := jsonscan.Over(raw), 0
	for _, err := dec.ReadToken(); err == nil && dec.PeekKind() != '}' && dec.PeekKind() != ']'; {
		var part []byte
		part, err = dec.ReadValue()
		parts = append(parts, withoutTypes(part, depth+1))
		plain = append(append(plain, raw[end:int(dec.InputOffset())-len(part)]...), parts[len(parts)-1]...)
		end = int(dec.InputOffset())
	}
	if raw[0] == '{' && len(parts) == 4 && string(parts[0]) == `"value"` && string(parts[2]) == `"type"` {
		return parts[1]
	}
	return append(plain, raw[end:]...)
}

// numbersIn holds true for each path at which objects of a type have a number, and false where they have a string.
// A path is the names on the way, each after a slash.
func (s *SavedPlan) numbersIn(of ResourceType) map[string]bool {
	numbers := map[string]bool{}
	var note func(dec *jsontext.Decoder, path string) error
	note = func(dec *jsontext.Decoder, path string) error {
		switch kind := dec.PeekKind(); kind {
		case '{':
			return jsonscan.Members(dec, func(name []byte) error { return note(dec, path+"/"+string(name)) })
		case '[':
			return jsonscan.Elements(dec, func() error { return note(dec, path) })
		case '0', '"':
			numbers[path] = kind == '0'
		}
		return jsonscan.Skip(dec)
	}
	for _, resource := range slices.Concat(s.previous.Resources, s.refreshed.Resources) {
		for _, stored := range resource.Instances {
			if of == (ResourceType{resource.Mode, resource.Type}) {
				// An object without attributes shows nothing.
				_ = note(jsonscan.Over(stored.Attributes), "")
			}
		}
	}
	return numbers
}
