package analysis

import (
	"encoding/base64"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// Redacted stands where a secret's value was or would be.
const Redacted = "*****"

// MaxSecretBytes is the longest value that a secret argument may have.
const MaxSecretBytes = 16 << 10

const (
	maxMessageBytes = 512
	maxValueBytes   = 256
	// A longer secret is recognised by its start, and hides all the text after that. This keeps the pattern
	// small, and covers a server that quotes only so much of a token.
	recognisedBytes = 64
)

// secretPattern matches, at the start of a text, any of the secrets in any spelling that an error or an echoed
// reply is likely to give it. It is nil without secrets.
func secretPattern(secrets []string) *regexp.Regexp {
	var patterns []string
	for _, secret := range secrets {
		if secret = strings.TrimSpace(secret); secret == "" {
			continue
		}
		for _, form := range append(base64Forms(secret), secret) {
			var pattern strings.Builder
			for i, r := range form {
				if i >= recognisedBytes {
					pattern.WriteString(`(?s:.*)`)
					break
				}
				pattern.WriteString(spellings(r))
			}
			patterns = append(patterns, pattern.String())
		}
	}
	if patterns == nil {
		return nil
	}
	pattern, err := regexp.Compile(`^(?i:` + strings.Join(patterns, "|") + `)`)
	if err != nil {
		return regexp.MustCompile(`^(?s:.+)`) // too large to look for, so hide everything
	}
	pattern.Longest()
	return pattern
}

// base64Forms returns what the secret leaves in the base64 of a longer text, at each of the three alignments.
func base64Forms(secret string) (forms []string) {
	for offset := range 3 {
		encoded := base64.RawStdEncoding.EncodeToString(append(make([]byte, offset), secret...))
		// A character holds 6 bits. Those at the edges depend on the neighbours too.
		if from, to := (offset*8+5)/6, (offset+len(secret))*8/6; to-from >= 4 {
			forms = append(forms, encoded[from:to], strings.NewReplacer("+", "-", "/", "_").Replace(encoded[from:to]))
		}
	}
	return forms
}

// spellings matches a character as itself, or as a URL, JSON, Go or HTML escapes it, once or twice.
func spellings(r rune) string {
	if r < utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsDigit(r)) {
		return string(r)
	}
	var percent, backslash string
	for _, b := range []byte(string(r)) {
		percent += fmt.Sprintf(`%%(?:25)?%02x`, b)
	}
	for _, unit := range utf16.AppendRune(nil, r) {
		backslash += fmt.Sprintf(`\\{1,2}u%04x`, unit)
	}
	quoted := strconv.Quote(string(r))
	forms := []string{`\\{0,3}` + regexp.QuoteMeta(string(r)), `\\?` + regexp.QuoteMeta(quoted[1:len(quoted)-1]), percent, backslash, `&#?\w{1,7};`}
	switch r {
	case ' ':
		forms = append(forms, `\+|%2b`)
	case '+':
		forms = append(forms, ` `)
	}
	return `(?:` + strings.Join(forms, "|") + `)`
}

// redact hides secrets before it cuts, so that a cut never leaves the start of one. It also replaces control
// characters, since the text comes from a server and ends up in terminals.
func redact(text string, secret *regexp.Regexp, limit int) string {
	var out strings.Builder
	for text != "" && out.Len() <= limit {
		if secret != nil {
			if match := secret.FindString(text); match != "" {
				out.WriteString(Redacted)
				text = text[len(match):]
				continue
			}
		}
		r, size := utf8.DecodeRuneInString(text)
		if !unicode.IsPrint(r) {
			r = ' '
		}
		out.WriteRune(r)
		text = text[size:]
	}
	return clip(out.String(), limit)
}

func clip(text string, limit int) string {
	const ellipsis = "..."
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit-len(ellipsis)], "") + ellipsis
}
