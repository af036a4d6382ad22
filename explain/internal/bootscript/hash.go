package bootscript

import (
	"crypto/sha1"
	"encoding/base64"
	"encoding/hex"
	"strings"

	"tfexplain/explain/internal/provider"
)

// Hash turns a configured script into the digest that a provider stores.
type Hash func(script string) string

var hashes = map[provider.Digest]Hash{
	provider.SHA1OfText:       sha1OfText,
	provider.SHA1OfDecoded:    sha1OfDecoded,
	provider.SHA1OfEncoded:    sha1OfEncoded,
	provider.Base64SHA1OfText: base64SHA1OfText,
}

// IsDigest is true for text in the shape of a stored SHA-1. It tells the AWS provider's
// versions apart, since an instance's user_data is a digest up to 5 and text from 6 on.
func IsDigest(stored string) bool {
	const hexLength, base64Length = 40, 28
	switch len(stored) {
	case hexLength:
		return strings.Trim(stored, "0123456789abcdef") == ""
	case base64Length:
		sum, err := base64.StdEncoding.DecodeString(stored)
		return err == nil && len(sum) == sha1.Size
	}
	return false
}

func sha1OfText(script string) string {
	sum := sha1.Sum([]byte(script))
	return hex.EncodeToString(sum[:])
}

func base64SHA1OfText(script string) string {
	sum := sha1.Sum([]byte(script))
	return base64.StdEncoding.EncodeToString(sum[:])
}

func sha1OfDecoded(script string) string {
	if decoded, err := base64.StdEncoding.DecodeString(script); err == nil {
		script = string(decoded)
	}
	return sha1OfText(script)
}

// sha1OfEncoded leaves a script that is base64 already as it is.
func sha1OfEncoded(script string) string {
	if _, err := base64.StdEncoding.DecodeString(script); err != nil {
		script = base64.StdEncoding.EncodeToString([]byte(script))
	}
	return sha1OfText(script)
}
