// Package archive packs files as a data source of the provider table does, so that its digests can be worked out for other content.
package archive

import (
	"archive/zip"
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/zclconf/go-cty/cty"

	"tfexplain/explain/internal/provider"
	"tfexplain/planmodel"
)

// maxBytes bounds the content of an archive.
const maxBytes = 32 << 20

// Disk gives the files that are packed.
type Disk interface {
	// Read returns a file's content and mode.
	Read(name string) ([]byte, fs.FileMode, error)
	// Walk visits all the files below a folder that are not left out, by their paths from it.
	Walk(dir string, isLeftOut func(string) bool, visit func(string) error) error
}

// Archive is the files of an archive, in order.
type Archive struct {
	format  string
	members []member
}

// member is a file in an archive. One whose content is given in the source has no mode.
type member struct {
	name    string
	content []byte
	mode    fs.FileMode
}

// Gather reads what a data source with these arguments packs.
func Gather(row provider.Archive, arguments cty.Value, disk Disk) (*Archive, error) {
	text := func(object cty.Value, name string) string { return planmodel.TextOf(planmodel.Member(object, name)) }
	a, size := &Archive{format: text(arguments, row.Format)}, 0
	configuredMode, _ := strconv.ParseUint(text(arguments, row.Mode), 0, 32)
	addFile := func(inArchive, name string) error {
		content, mode, err := disk.Read(name)
		if size += len(content); size > maxBytes {
			return errors.New("the archive is too large")
		}
		a.members = append(a.members, member{inArchive, content, cmp.Or(fs.FileMode(configuredMode), mode)})
		return err
	}
	var err error
	switch dir, file := text(arguments, row.Folder), text(arguments, row.File); {
	case file != "":
		err = addFile(path.Base(file), file)
	case dir != "":
		excludes := planmodel.Elements(planmodel.Member(arguments, row.Excludes))
		err = disk.Walk(dir, func(name string) bool { return isExcluded(name, excludes) }, func(name string) error { return addFile(name, path.Join(dir, name)) })
		// The provider walks the folder, and so has "a/b" before "a.b".
		slices.SortFunc(a.members, func(a, b member) int { return slices.Compare(strings.Split(a.name, "/"), strings.Split(b.name, "/")) })
	case text(arguments, row.Inline.Name) != "":
		a.members = []member{{name: text(arguments, row.Inline.Name), content: []byte(text(arguments, row.Inline.Content))}}
	default:
		for _, block := range planmodel.Elements(planmodel.Member(arguments, row.Blocks.Type)) {
			a.members = append(a.members, member{name: text(block, row.Blocks.Name), content: []byte(text(block, row.Blocks.Content))})
		}
		slices.SortFunc(a.members, func(a, b member) int { return strings.Compare(a.name, b.name) })
	}
	return a, err
}

// isExcluded is true when a pattern matches the file, or a folder that it is in.
func isExcluded(name string, excludes []cty.Value) bool {
	return name != "." && (isExcluded(path.Dir(name), excludes) || slices.ContainsFunc(excludes, func(pattern cty.Value) bool {
		matches, _ := doublestar.Match(planmodel.TextOf(pattern), name)
		return matches
	}))
}

// ContentID is the same for two archives that give the same bytes, and much quicker to work out than those.
func (a *Archive) ContentID() string {
	sum := sha256.New()
	for _, m := range a.members {
		fmt.Fprintf(sum, "%q %o %x\n", m.name, m.mode, sha256.Sum256(m.content))
	}
	return a.format + string(sum.Sum(nil))
}

// Zip writes the bytes that the provider does. Where it fails to, their digest is that of no deployed archive.
func (a *Archive) Zip() []byte {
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
