package skipper

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"strconv"
	"strings"
)

const (
	// maxLineBytes is room for the largest route that Ballast writes, up to its first endpoint.
	maxLineBytes = 1 << 20
	// maxNumberBytes is room for the longest number that Skipper prints.
	maxNumberBytes = 320
)

// EachLine reads a support listener's text. It cuts lines that are too long, since their length is up to any route's author.
// A line lasts only until use returns.
func EachLine(text io.Reader, use func(line []byte) error) error {
	reader := bufio.NewReader(text)
	var line []byte
	for {
		part, err := reader.ReadSlice('\n')
		line = append(line, part[:min(len(part), maxLineBytes-len(line))]...)
		switch {
		case errors.Is(err, bufio.ErrBufferFull):
			continue
		case err == io.EOF && len(line) == 0:
			return nil
		case err != nil && err != io.EOF:
			return err
		}
		if err := use(bytes.TrimSuffix(line, []byte("\n"))); err != nil {
			return err
		}
		line = line[:0]
	}
}

// scanRoute takes what it can from a line such as
//
//	r1: Host(/^a$/) && Traffic(0.2) -> comment("b") -> <random, "http://10.0.0.1:80">;
//
// It never fails. Skipper's own parser would, on some of what Skipper prints: +Inf, 1e-05, or /\\[/.
func scanRoute(line string) route {
	id, rest, _ := strings.Cut(line, ": ")
	r := route{id: strings.Clone(id)}
	rest, inFilters := strings.CutPrefix(rest, "* -> ")
	for rest != "" && rest[0] != '"' && rest[0] != '<' {
		var name string
		var args []any
		name, rest, _ = strings.Cut(rest, "(")
		if args, rest = scanArgs(rest); inFilters {
			r.addFilter(name, args)
		} else {
			r.addPredicate(name, args)
		}
		inFilters = inFilters || strings.HasPrefix(rest, " -> ")
		rest = rest[min(len(rest), len(" -> ")):] // or " && "
	}
	_, address, _ := strings.Cut(rest, `"`)
	address, _, _ = strings.Cut(address, `"`)
	r.setBackend(address)
	return r
}

// scanArgs reads up to and including the closing bracket. An argument that is no short string or number is nil.
func scanArgs(text string) (args []any, rest string) {
	for text != "" && text[0] != ')' {
		end := argumentLength(text)
		var arg any
		if text[0] == '"' && end <= maxMarkerBytes {
			if unquoted, err := strconv.Unquote(text[:end]); err == nil {
				arg = unquoted
			}
		} else if number, err := strconv.ParseFloat(text[:min(end, maxNumberBytes)], 64); err == nil {
			arg = number
		}
		args, text = append(args, arg), strings.TrimPrefix(text[end:], ", ")
	}
	return args, strings.TrimPrefix(text, ")")
}

func argumentLength(text string) int {
	quote := text[0]
	quoted := quote == '"' || quote == '/'
	for i := 1; i < len(text); i++ {
		switch c := text[i]; {
		case quoted && c == '\\':
			i++
		case quoted && c == quote:
			return i + 1
		case !quoted && (c == ',' || c == ')'):
			return i
		}
	}
	return len(text)
}
