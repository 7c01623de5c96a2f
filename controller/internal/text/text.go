// Package text reads what users have saved in a file, such as a Secret's value from `kubectl create secret --from-file`.
package text

import (
	"bytes"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode drops what an editor or a shell adds: a byte order mark, the UTF-16 that one may announce, and the final newline
// with any blank lines after it. Spaces before that newline stay, since a password may end in one.
func Decode(content []byte) string {
	decoded, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), content) // what is invalid becomes U+FFFD, not an error
	end := len(bytes.TrimRight(decoded, " \t\r\n"))
	if newline := bytes.IndexAny(decoded[end:], "\r\n"); newline >= 0 {
		decoded = decoded[:end+newline]
	}
	return string(decoded)
}

// Setting returns a key or an address from a Secret's data, which has no white space around it. It is "" if there is none.
func Setting(data map[string][]byte, key string) string {
	return strings.TrimSpace(Decode(data[key]))
}
