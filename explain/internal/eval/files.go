package eval

import (
	"encoding/base64"
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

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

// absolutePath gives the path in this checkout. That finds the right file, but the plan may have been made in another.
func (c functionCall) absolutePath(name Value) Value {
	place := c.origin(Place).from(name.Origin)
	text, ok := planmodel.Text(name.Data)
	switch {
	case !ok:
		return derive(cty.DynamicVal, Value{Origin: place})
	case c.f.e.Config.Tree == nil:
		return doubted(pathVaries, place)
	}
	return Known(cty.StringVal(filepath.ToSlash(c.f.e.Config.Tree.Absolute(text))), Remarks{Guessed: pathVaries}, Value{Origin: place})
}

func (c functionCall) expandedPath(name Value) Value {
	text, ok := planmodel.Text(name.Data)
	switch {
	case !ok:
		return derive(cty.DynamicVal, name)
	case strings.HasPrefix(text, "~"):
		return doubted(homeIsNotInPlan, c.origin(Place).from(name.Origin))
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
func (c functionCall) fileFunction(args []Value) (Value, error) {
	switch {
	case len(args) != fileArity(c.name):
		return Value{}, errInvalid
	case slices.ContainsFunc(args, func(arg Value) bool { return !arg.Data.IsKnown() }):
		return blockedByUnknown(args...), nil
	case c.f.e.Config.Tree == nil || !c.f.scope.Module.OnDisk:
		return doubted(needsFolder, originsOf(args)...), nil
	}
	name, err := keyText(args[0])
	if err != nil {
		return Value{}, err
	}
	if err := c.f.spend(fileSteps); err != nil {
		return Value{}, err
	}
	origin := c.fileOrigin(name, args[0])
	var value Value
	switch c.name {
	case "fileexists":
		var exists bool
		exists, err = c.f.e.Config.Tree.Exists(name)
		value = derive(cty.BoolVal(exists), Value{Origin: origin})
	case "fileset":
		value, err = c.fileSet(name, args[1], origin)
	default:
		value, err = c.fileContent(name, origin)
	}
	switch {
	case limitBehind(err) != nil || errors.Is(err, errInvalid):
		return Value{}, err
	case err != nil:
		// The path may be built from a secret, so the place of the call stands for it.
		doubt := c.statement(report.FileUnreadable)
		doubt.Detail = err.Error()
		return doubted(doubt, append(originsOf(args), origin)...), nil
	case c.name == "templatefile":
		return c.renderCall(value, origin.Name, args[1])
	}
	return value, nil
}

// fileOrigin passes on every remark on a file's name, since another name would be another file.
// Only the guess of abspath() is dropped: any checkout has the same file there.
func (c functionCall) fileOrigin(name string, named Value) *Origin {
	origin := Origin{Kind: File, Scope: c.f.scope, Name: c.f.e.Config.Tree.Relative(name)}.from(asSelector(named.Origin))
	if origin.Guessed == pathVaries && origin.Inexact == nil && filepath.IsAbs(name) {
		origin.Guessed = nil
	}
	return origin
}

func (c functionCall) fileContent(name string, origin *Origin) (Value, error) {
	content, err := c.f.e.Config.Tree.ReadFile(name)
	if err != nil {
		return Value{}, err
	}
	if err := c.f.spend(len(content) / bytesPerStep); err != nil {
		return Value{}, err
	}
	if c.f.e.options.Rewrite != nil && utf8.Valid(content) {
		content = c.f.e.options.Rewrite(content)
	}
	var text string
	switch digest := funcs.Digests[strings.TrimPrefix(c.name, "file")]; {
	case digest != nil:
		text = digest(content)
	case c.name == "filebase64":
		text = base64.StdEncoding.EncodeToString(content)
	case utf8.Valid(content):
		text = string(content)
	default:
		return Value{}, errInvalid
	}
	return derive(cty.StringVal(text), Value{Origin: origin}), nil
}

func (c functionCall) fileSet(dir string, pattern Value, folder *Origin) (Value, error) {
	var names []cty.Value
	origins := []*Origin{folder, asSelector(pattern.Origin)}
	err := c.f.e.Config.Tree.Glob(dir, planmodel.TextOf(pattern.Data), func(name string) error {
		names = append(names, cty.StringVal(name))
		origins = append(origins, &Origin{Kind: File, Scope: folder.Scope, Name: path.Join(folder.Name, name)})
		return c.f.spend(operatorSteps)
	})
	found := cty.SetValEmpty(cty.String)
	if len(names) > 0 {
		found = cty.SetVal(names)
	}
	return derive(found, Value{Origin: join(origins...)}), err
}
