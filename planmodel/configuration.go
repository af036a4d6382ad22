package planmodel

import (
	"unique"

	"github.com/go-json-experiment/json/jsontext"
	tfjson "github.com/hashicorp/terraform-json"
)

// Configuration is that member of a plan's JSON. The types of terraform-json drop single and map blocks.
type Configuration struct {
	Root      ModuleJSON `json:"root_module"`
	Providers map[string]struct {
		Name        string     `json:"name"`
		FullName    string     `json:"full_name"`
		Alias       string     `json:"alias"`
		Module      string     `json:"module_address"`
		Expressions SharedJSON `json:"expressions"`
	} `json:"provider_config"`
}

// ModuleJSON is one module of a Configuration.
type ModuleJSON struct {
	Resources []struct {
		BlockJSON
		Mode         tfjson.ResourceMode `json:"mode"`
		Type         string              `json:"type"`
		Name         string              `json:"name"`
		Provider     string              `json:"provider_config_key"`
		Provisioners []struct {
			Type string `json:"type"`
		} `json:"provisioners"`
	} `json:"resources"`
	Calls map[string]struct {
		BlockJSON
		Source string     `json:"source"`
		Module SharedJSON `json:"module"`
	} `json:"module_calls"`
	Variables map[string]struct {
		Default   jsontext.Value `json:"default"`
		Sensitive bool           `json:"sensitive"`
	} `json:"variables"`
	Outputs map[string]struct {
		Expression jsontext.Value `json:"expression"`
		Sensitive  bool           `json:"sensitive"`
		DependsOn  []string       `json:"depends_on"`
	} `json:"outputs"`
}

// BlockJSON is what resources and module calls have in common.
type BlockJSON struct {
	Expressions SharedJSON     `json:"expressions"`
	Count       jsontext.Value `json:"count_expression"`
	ForEach     jsontext.Value `json:"for_each_expression"`
	DependsOn   []string       `json:"depends_on"`
}

// SharedJSON is undecoded JSON of which equal copies share their text. A plan repeats a module for every call of it.
type SharedJSON struct{ text unique.Handle[string] }

// UnmarshalJSON keeps the text.
func (s *SharedJSON) UnmarshalJSON(raw []byte) error {
	s.text = unique.Make(string(raw))
	return nil
}

// Text is null for a member that is absent.
func (s SharedJSON) Text() []byte {
	if s == (SharedJSON{}) {
		return []byte("null")
	}
	return []byte(s.text.Value())
}
