package funcs

import (
	"compress/gzip"
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"hash"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

// Digests maps the names of the hash functions to them. Each has a twin for files, with "file" before its name.
var Digests = map[string]func([]byte) string{
	"md5":          digest(md5.New, hex.EncodeToString),
	"sha1":         digest(sha1.New, hex.EncodeToString),
	"sha256":       digest(sha256.New, hex.EncodeToString),
	"sha512":       digest(sha512.New, hex.EncodeToString),
	"base64sha256": digest(sha256.New, base64.StdEncoding.EncodeToString),
	"base64sha512": digest(sha512.New, base64.StdEncoding.EncodeToString),
}

func digest(newHash func() hash.Hash, encode func([]byte) string) func([]byte) string {
	return func(content []byte) string {
		sum := newHash()
		sum.Write(content)
		return encode(sum.Sum(nil))
	}
}

func partial(compute func(string) (string, error)) function.Function {
	return define(cty.String, func(args []cty.Value) (cty.Value, error) {
		text, err := compute(args[0].AsString())
		return cty.StringVal(text), err
	}, cty.String)
}

func total(compute func(string) string) function.Function {
	return partial(func(text string) (string, error) { return compute(text), nil })
}

func textTest(test func(string, string) bool) function.Function {
	return define(cty.Bool, func(args []cty.Value) (cty.Value, error) {
		return cty.BoolVal(test(args[0].AsString(), args[1].AsString())), nil
	}, cty.String, cty.String)
}

var replace = define(cty.String, func(args []cty.Value) (cty.Value, error) {
	if search := args[1].AsString(); len(search) > 1 && search[0] == '/' && search[len(search)-1] == '/' {
		return stdlib.RegexReplace(args[0], cty.StringVal(search[1:len(search)-1]), args[2])
	}
	return stdlib.Replace(args[0], args[1], args[2])
}, cty.String, cty.String, cty.String)

func base64Decode(text string) (string, error) {
	content, err := base64.StdEncoding.DecodeString(text)
	if err == nil && !utf8.Valid(content) {
		err = errors.New("not UTF-8")
	}
	return string(content), err
}

// maxGunzipBytes bounds what base64gunzip() expands to.
const maxGunzipBytes = 1 << 20

func base64Gunzip(text string) (string, error) {
	reader, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, strings.NewReader(text)))
	if err != nil {
		return "", err
	}
	content, err := io.ReadAll(io.LimitReader(reader, maxGunzipBytes+1))
	if err == nil && (len(content) > maxGunzipBytes || !utf8.Valid(content)) {
		err = errUnsuitable
	}
	return string(content), err
}

var charsets = map[string]encoding.Encoding{
	"utf-8":        unicode.UTF8,
	"utf-16":       unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	"utf-16le":     unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
	"utf-16be":     unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
	"iso-8859-1":   charmap.ISO8859_1,
	"windows-1252": charmap.Windows1252,
}

func transcoder(transcode func(string, encoding.Encoding) (string, error)) function.Function {
	return define(cty.String, func(args []cty.Value) (cty.Value, error) {
		charset := charsets[strings.ToLower(args[1].AsString())]
		if charset == nil {
			return cty.NilVal, errors.New("unsupported character set")
		}
		text, err := transcode(args[0].AsString(), charset)
		return cty.StringVal(text), err
	}, cty.String, cty.String)
}

var textEncode = transcoder(func(text string, charset encoding.Encoding) (string, error) {
	content, err := charset.NewEncoder().Bytes([]byte(text))
	return base64.StdEncoding.EncodeToString(content), err
})

var textDecode = transcoder(func(text string, charset encoding.Encoding) (string, error) {
	content, err := base64.StdEncoding.DecodeString(text)
	if err != nil {
		return "", err
	}
	return charset.NewDecoder().String(string(content))
})
