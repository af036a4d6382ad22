package eval

import (
	"encoding/base64"
	"errors"
	"path"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfexplain/explain/internal/eval/funcs"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
)

var (
	needsFolder     = &report.Statement{Kind: report.FileNotInPlan}
	pathVaries      = &report.Statement{Kind: report.AbsolutePathVaries}
	homeIsNotInPlan = &report.Statement{Kind: report.HomeFolderUnknown}
)

func placeOf(call *hclsyntax.FunctionCallExpr, argument Value, f frame) *Origin {
	return Origin{Kind: Place, Scope: f.scope, Name: functionName(call) + "()", Range: call.NameRange}.from(argument.Origin)
}

// absolutePath gives the path in this checkout. That finds the right file, but the plan may have been made in another.
func (e *Evaluator) absolutePath(call *hclsyntax.FunctionCallExpr, name Value, f frame) Value {
	place := placeOf(call, name, f)
	text, ok := planmodel.Text(name.Data)
	switch {
	case !ok:
		return derive(cty.DynamicVal, Value{Origin: place})
	case e.Config.Tree == nil:
		return doubted(pathVaries, place)
	}
	return Known(cty.StringVal(filepath.ToSlash(e.Config.Tree.Absolute(text))), Remarks{Guessed: pathVaries}, Value{Origin: place})
}

func expandedPath(call *hclsyntax.FunctionCallExpr, name Value, f frame) Value {
	text, ok := planmodel.Text(name.Data)
	switch {
	case !ok:
		return derive(cty.DynamicVal, name)
	case strings.HasPrefix(text, "~"):
		return doubted(homeIsNotInPlan, placeOf(call, name, f))
	}
	return derive(cty.StringVal(text), name)
}

// fileArity is the number of arguments of a function that reads the disk, and zero for any other.
func fileArity(function string) int {
	switch hash, isAboutFile := strings.CutPrefix(function, "file"); {
	case function == "templatefile" || function == "fileset":
		return 2
	case isAboutFile && (hash == "" || hash == "base64" || hash == "exists" || funcs.Digests[hash] != nil):
		return 1
	}
	return 0
}

// fileFunction evaluates a function that reads the disk.
func (e *Evaluator) fileFunction(call *hclsyntax.FunctionCallExpr, args []Value, f frame) (Value, error) {
	function := functionName(call)
	switch {
	case len(args) != fileArity(function):
		return Value{}, errInvalid
	case len(unknownOf(args...)) > 0:
		return e.blocked(derive(cty.DynamicVal, unknownOf(args...)...), func() Value { return derive(cty.DynamicVal, args...) }), nil
	case e.Config.Tree == nil || !f.scope.Module.OnDisk:
		return doubted(needsFolder, originsOf(args)...), nil
	}
	name, err := keyText(args[0])
	if err != nil {
		return Value{}, err
	}
	if err := e.spend(fileSteps); err != nil {
		return Value{}, err
	}
	origin := e.fileOrigin(name, args[0], f)
	var value Value
	switch function {
	case "fileexists":
		var exists bool
		exists, err = e.Config.Tree.Exists(name)
		value = derive(cty.BoolVal(exists), Value{Origin: origin})
	case "fileset":
		value, err = e.fileSet(name, args[1], origin)
	default:
		value, err = e.fileContent(function, name, origin)
	}
	_, isPastLimit := errors.AsType[limitError](err)
	switch {
	case isPastLimit || errors.Is(err, errInvalid):
		return Value{}, err
	case err != nil:
		// The path may be built from a secret, so the place of the call stands for it.
		doubt := &report.Statement{Kind: report.FileUnreadable, Subject: function + "()", Location: report.At(call.NameRange), Detail: err.Error()}
		return doubted(doubt, originsOf(args)...), nil
	case function == "templatefile":
		return e.renderCall(call, value, origin.Name, args[1], f)
	}
	return value, nil
}

// fileOrigin passes on every remark on a file's name, since another name would be another file.
// Only the guess of abspath() is dropped: any checkout has the same file there.
func (e *Evaluator) fileOrigin(name string, named Value, f frame) *Origin {
	origin := Origin{Kind: File, Scope: f.scope, Name: e.Config.Tree.Relative(name)}.from(selecting(named.Origin))
	if origin.Guessed == pathVaries && origin.Inexact == nil && filepath.IsAbs(name) {
		origin.Guessed = nil
	}
	return origin
}

func (e *Evaluator) fileContent(function, name string, origin *Origin) (Value, error) {
	content, err := e.Config.Tree.ReadFile(name)
	if err != nil {
		return Value{}, err
	}
	if err := e.spend(len(content) / bytesPerStep); err != nil {
		return Value{}, err
	}
	if e.options.Rewrite != nil && utf8.Valid(content) {
		content = e.options.Rewrite(content)
	}
	var text string
	switch digest := funcs.Digests[strings.TrimPrefix(function, "file")]; {
	case digest != nil:
		text = digest(content)
	case function == "filebase64":
		text = base64.StdEncoding.EncodeToString(content)
	case utf8.Valid(content):
		text = string(content)
	default:
		return Value{}, errInvalid
	}
	return derive(cty.StringVal(text), Value{Origin: origin}), nil
}

func (e *Evaluator) fileSet(dir string, pattern Value, folder *Origin) (Value, error) {
	var names []cty.Value
	origins := []*Origin{folder, selecting(pattern.Origin)}
	err := e.Config.Tree.Glob(dir, planmodel.TextOf(pattern.Data), func(name string) error {
		names = append(names, cty.StringVal(name))
		origins = append(origins, &Origin{Kind: File, Scope: folder.Scope, Name: path.Join(folder.Name, name)})
		return e.spend(operatorSteps)
	})
	found := cty.SetValEmpty(cty.String)
	if len(names) > 0 {
		found = cty.SetVal(names)
	}
	return derive(found, Value{Origin: join(origins...)}), err
}
