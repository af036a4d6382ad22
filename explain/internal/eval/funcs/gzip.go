package funcs

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
)

// Gzip compresses as the cloud-init providers do.
func Gzip(content []byte) []byte { return compress(content, false) }

// Base64Gzip compresses as Terraform's function does, which flushes before it closes.
func Base64Gzip(text string) string {
	return base64.StdEncoding.EncodeToString(compress([]byte(text), true))
}

func compress(content []byte, flushes bool) []byte {
	var compressed bytes.Buffer
	writer := gzip.NewWriter(&compressed)
	// Writing to memory cannot fail.
	_, _ = writer.Write(content)
	if flushes {
		_ = writer.Flush()
	}
	_ = writer.Close()
	return compressed.Bytes()
}
