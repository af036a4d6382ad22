package bootscript

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"fmt"
	"io"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	textunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxDecodedBytes bounds one script, before and after it is decoded.
const MaxDecodedBytes = 16 << 20

const (
	// Past freeExpansion, gzip may expand by maxRatio, so that a small plan cannot ask for much work.
	freeExpansion = 256 << 10
	maxRatio      = 100
	maxLayers     = 8
)

// ErrTooLarge refuses a script past those bounds.
var ErrTooLarge = fmt.Errorf("it is larger than the limit of %d MiB, or its gzip expands to more than %d KiB and %d times its size",
	MaxDecodedBytes>>20, freeExpansion>>10, maxRatio)

// budgetFor is how many bytes the gzip in a value may expand to.
func budgetFor(value string) int {
	return min(max(freeExpansion, maxRatio*len(value)), MaxDecodedBytes)
}

// Script is a value with its encodings taken off.
type Script struct {
	Text string
	// Layers name the encodings, outermost first.
	Layers string
	// encoded holds the value under each of them.
	encoded []string
}

// Decode takes off base64, gzip, a BOM and UTF-16.
func Decode(value string) (Script, error) {
	budget := budgetFor(value)
	return decode(value, &budget)
}

func decode(value string, budget *int) (Script, error) {
	script := Script{Text: value}
	for range maxLayers {
		inner, layer, err := peel([]byte(script.Text), budget)
		if err != nil || layer == "" {
			return script, err
		}
		script = Script{string(inner), script.Layers + layer + " ", append(script.encoded, script.Text)}
	}
	return script, nil
}

// Layers returns a value, and what is left of it as each encoding is taken off. Base64 of binary data counts too.
func Layers(value string) ([]string, error) {
	script, err := Decode(value)
	if err != nil {
		return nil, err
	}
	binary, _ := base64.StdEncoding.DecodeString(script.Text)
	return append(script.encoded, script.Text, string(binary)), nil
}

func isGzip(data []byte) bool { return bytes.HasPrefix(data, []byte{0x1f, 0x8b}) }

func peel(data []byte, budget *int) (inner []byte, layer string, err error) {
	if len(data) > MaxDecodedBytes {
		return nil, "", ErrTooLarge
	}
	if isGzip(data) {
		return gunzip(data, budget)
	}
	if text, ok := fromUnicode(data); ok {
		return text, "unicode", nil
	}
	decoded, err := base64.StdEncoding.DecodeString(string(data))
	if err != nil || len(decoded) == 0 {
		return nil, "", nil
	}
	if _, ok := fromUnicode(decoded); ok || isGzip(decoded) || isText(decoded) {
		return decoded, "base64", nil
	}
	return nil, "", nil
}

func gunzip(data []byte, budget *int) (inner []byte, layer string, err error) {
	reader, err := gzip.NewReader(bytes.NewReader(data))
	if err == nil {
		inner, err = io.ReadAll(io.LimitReader(reader, int64(*budget)+1))
	}
	*budget -= len(inner)
	if *budget < 0 {
		return nil, "", ErrTooLarge
	}
	if err != nil {
		return nil, "", nil
	}
	return inner, "gzip", nil
}

// fromUnicode decodes text that has a BOM, or that is the bare UTF-16 which textencodebase64() makes for PowerShell.
func fromUnicode(data []byte) ([]byte, bool) {
	var fallback transform.Transformer = transform.Nop
	if len(data) >= 4 && data[0] != 0 && data[1] == 0 && data[2] != 0 && data[3] == 0 {
		fallback = textunicode.UTF16(textunicode.LittleEndian, textunicode.IgnoreBOM).NewDecoder()
	}
	text, _, err := transform.Bytes(textunicode.BOMOverride(fallback), data)
	return text, err == nil && !bytes.Equal(text, data) && isText(text)
}

func isText(data []byte) bool {
	return utf8.Valid(data) && !bytes.ContainsFunc(data, func(r rune) bool {
		return r == utf8.RuneError || unicode.IsControl(r) && !strings.ContainsRune("\t\n\r\f\x1b", r)
	})
}

var embeddedGzip = regexp.MustCompile(`H4sI[A-Za-z0-9+/]+=*`)

// byContent spells out the gzip inside a script, whose bytes depend on the program that made it.
func byContent(value string) (Script, error) {
	budget := budgetFor(value)
	script, err := decode(value, &budget)
	for layer := 0; err == nil && layer < maxLayers && strings.Contains(script.Text, "H4sI"); layer++ {
		script.Text = embeddedGzip.ReplaceAllStringFunc(script.Text, func(run string) string {
			inner, innerErr := decode(run, &budget)
			if innerErr != nil {
				err = innerErr
			}
			if inner.Layers == "" {
				return run
			}
			return "\x00" + inner.Layers + "\n" + inner.Text + "\n\x00"
		})
	}
	return script, err
}
