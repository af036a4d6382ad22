package edits

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/zclconf/go-cty/cty"

	"tfexplain/explain/internal/eval"
	"tfexplain/explain/internal/eval/funcs"
	"tfexplain/explain/internal/provider"
	"tfexplain/planmodel"
)

// maxArchiveBytes bounds the content of an archive that is made again.
const maxArchiveBytes = 32 << 20

// archiveDigests gives the function behind each digest that the data source returns.
var archiveDigests = map[string]string{
	"id": "sha1", "output_sha": "sha1", "output_md5": "md5", "output_sha256": "sha256", "output_sha512": "sha512",
	"output_base64sha256": "base64sha256", "output_base64sha512": "base64sha512",
}

// member is a file in an archive. One whose content is given in the source has no mode.
type member struct {
	name    string
	content []byte
	mode    fs.FileMode
}

// archive is what an archive holds in one variant.
type archive struct {
	members []member
	// contentID is the same for two archives with the same members. It is empty if they are not known.
	contentID   string
	ingredients []eval.Value
}

// archived works out an archive's digest. It is false for any other attribute or data source.
func (v *variant) archived(read *planmodel.Instance, name string) (eval.Value, bool) {
	digest := funcs.Digests[archiveDigests[name]]
	if digest == nil || len(provider.Archives(read.Resource.Type)) == 0 {
		return eval.Value{}, false
	}
	made := v.archive(read)
	data := cty.DynamicVal
	switch {
	case made.contentID == "":
	case !read.Deferred() && made.contentID == v.finder.asPlanned().archive(read).contentID:
		data = read.Planned().Get(name)
	case v.isWhole || v.isFresh || v.finder.zips[made.contentID] != nil:
		// Zipping is slow, and what is only partly undone was never deployed.
		data = cty.StringVal(digest(v.finder.zips.Once(made.contentID, made.zip)))
	}
	return eval.Known(data, eval.Remarks{}, made.ingredients...), true
}

func (v *variant) archive(read *planmodel.Instance) *archive {
	return v.archives.Once(read, func() *archive {
		made, arguments := &archive{}, map[string]cty.Value{}
		for _, name := range v.evaluator().Resource(read).Body.Names() {
			if argument := v.evaluator().Argument(read, name); name != "output_path" {
				arguments[name], made.ingredients = argument.Data, append(made.ingredients, argument)
			}
		}
		if all := cty.ObjectVal(arguments); all.IsWhollyKnown() && v.fill(made, all) == nil {
			sum := sha256.New()
			for _, m := range made.members {
				fmt.Fprintf(sum, "%q %o %x\n", m.name, m.mode, sha256.Sum256(m.content))
			}
			made.contentID = planmodel.TextOf(planmodel.Member(all, "type")) + string(sum.Sum(nil))
		}
		return made
	})
}

func (v *variant) fill(made *archive, arguments cty.Value) error {
	text := func(object cty.Value, name string) string { return planmodel.TextOf(planmodel.Member(object, name)) }
	size := 0
	addFile := func(inArchive, name string) error {
		name = v.finder.config.Tree.Relative(name)
		content, err := v.ReadFile(name)
		size += len(content)
		if size > maxArchiveBytes {
			return errors.New("the archive is too large")
		}
		made.members = append(made.members, member{inArchive, content, v.finder.modeOf(name, text(arguments, "output_file_mode"))})
		made.ingredients = append(made.ingredients, fileInput(name))
		return err
	}
	var err error
	switch dir, file := text(arguments, "source_dir"), text(arguments, "source_file"); {
	case file != "":
		err = addFile(path.Base(file), file)
	case dir != "":
		dir = v.finder.config.Tree.Relative(dir)
		made.ingredients = append(made.ingredients, fileInput(dir))
		excludes := planmodel.Elements(planmodel.Member(arguments, "excludes"))
		err = v.globExcept(dir, "**", func(name string) bool { return isExcluded(name, excludes) },
			func(name string) error { return addFile(name, path.Join(dir, name)) })
		// The provider walks the folder, and so has "a/b" before "a.b".
		slices.SortFunc(made.members, func(a, b member) int { return slices.Compare(strings.Split(a.name, "/"), strings.Split(b.name, "/")) })
	case text(arguments, "source_content_filename") != "":
		made.members = []member{{name: text(arguments, "source_content_filename"), content: []byte(text(arguments, "source_content"))}}
	default:
		for _, source := range planmodel.Elements(planmodel.Member(arguments, "source")) {
			made.members = append(made.members, member{name: text(source, "filename"), content: []byte(text(source, "content"))})
		}
		slices.SortFunc(made.members, func(a, b member) int { return strings.Compare(a.name, b.name) })
	}
	return err
}

// isExcluded is true when a pattern matches the file, or a folder that it is in.
func isExcluded(name string, excludes []cty.Value) bool {
	for ; name != "."; name = path.Dir(name) {
		if slices.ContainsFunc(excludes, func(pattern cty.Value) bool {
			matches, _ := doublestar.Match(planmodel.TextOf(pattern), name)
			return matches
		}) {
			return true
		}
	}
	return false
}

// modeOf returns the mode that an archive records for a file: the configured one, or else the file's own.
func (f *Finder) modeOf(name, configured string) fs.FileMode {
	if mode, err := strconv.ParseUint(configured, 0, 32); err == nil {
		return fs.FileMode(mode)
	}
	if resolved, err := f.config.Tree.Resolve(name); err == nil {
		if info, err := os.Stat(resolved); err == nil {
			return info.Mode()
		}
	}
	return 0o644
}

// zip writes the bytes that the provider does. Where it fails to, no revision is found to be the deployed one.
func (a *archive) zip() []byte {
	// These are how the provider's zero time comes out in a zip file: 1 January 2049.
	const date, clock = 69<<9 | 1<<5 | 1, 0
	var zipped bytes.Buffer
	writer := zip.NewWriter(&zipped)
	for _, m := range a.members {
		header := &zip.FileHeader{Name: m.name, Method: zip.Deflate}
		if m.mode != 0 {
			header.SetMode(m.mode)
			header.ModifiedDate, header.ModifiedTime = date, clock //nolint:staticcheck // The newer field would add a record that the provider's lacks.
		}
		// A write to a buffer does not fail.
		if entry, err := writer.CreateHeader(header); err == nil {
			_, _ = entry.Write(m.content)
		}
	}
	_ = writer.Close()
	return zipped.Bytes()
}
