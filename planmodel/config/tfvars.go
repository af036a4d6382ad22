package config

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"
	"github.com/zclconf/go-cty/cty"
)

// AutomaticVarFiles picks the files of values that Terraform reads unasked, in the order in which it does.
func AutomaticVarFiles(names []string) (files []string) {
	for _, name := range []string{"terraform.tfvars", "terraform.tfvars.json"} {
		if slices.Contains(names, name) {
			files = append(files, name)
		}
	}
	for _, name := range slices.Sorted(slices.Values(names)) {
		if strings.HasSuffix(strings.TrimSuffix(name, ".json"), ".auto.tfvars") {
			files = append(files, name)
		}
	}
	return files
}

// ParseVarFile returns the values in a .tfvars file. One that is computed is unknown. An error quotes no value.
func ParseVarFile(name string, content []byte) (map[string]cty.Value, error) {
	if err := CheckParsable(content, hclsyntax.LexConfig); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	var file *hcl.File
	var diags hcl.Diagnostics
	if strings.HasSuffix(name, ".json") {
		file, diags = hcljson.Parse(content, name)
	} else {
		file, diags = hclsyntax.ParseConfig(content, name, hcl.InitialPos)
	}
	attributes, more := file.Body.JustAttributes()
	if err := firstError(name, append(diags, more...)); err != nil {
		return nil, err
	}
	values := map[string]cty.Value{}
	for variable, attribute := range attributes {
		if native, ok := attribute.Expr.(hclsyntax.Expression); ok {
			values[variable] = literal(&Expr{Syntax: native})
		} else {
			// With no context, JSON is taken literally, which cannot fail.
			values[variable], _ = attribute.Expr.Value(nil)
		}
	}
	return values, nil
}
