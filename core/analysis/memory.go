package analysis

import (
	"fmt"
	"regexp/syntax"
	"strings"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/parser"
)

const (
	// conditionBytes is the memory for all the values that one measurement's conditions compute.
	conditionBytes = 32 << 20
	// periodBytes is less because a period is computed in every Plan, where nothing limits how many are at once.
	periodBytes = 1 << 20

	// What Go takes for a list item in an interface, a map's first group of entries, and each entry.
	itemBytes, mapBytes, entryBytes = 32, 336, 64

	maxPatternSize = 10_000
)

func (e *evaluation) checkMemory() error {
	if e.bytes > e.maxBytes {
		return fmt.Errorf("it computes more than the limit of %d MiB", e.maxBytes>>20)
	}
	return nil
}

// weighJSON counts what a text will decode to, before it is decoded.
func (e *evaluation) weighJSON(args ...any) (any, error) {
	text, _ := args[0].(string)
	e.bytes += strings.Count(text, "{")*mapBytes + strings.Count(text, ":")*entryBytes + (strings.Count(text, "[")+strings.Count(text, ","))*itemBytes
	return args[0], e.checkMemory()
}

// checkWrittenPatterns comes before the compiler, which compiles each pattern that is a literal.
func checkWrittenPatterns(source string) (err error) {
	tree, syntaxErr := parser.Parse(source)
	if syntaxErr != nil {
		return syntaxErr
	}
	ast.Walk(&tree.Node, visitor(func(node *ast.Node) {
		if n, ok := (*node).(*ast.BinaryNode); ok && n.Operator == "matches" && err == nil {
			if pattern, ok := n.Right.(*ast.StringNode); ok {
				err = checkPattern(pattern.Value)
			}
		}
	}))
	return err
}

var errLargePattern = fmt.Errorf("a pattern is longer than the limit of %d characters, with its repetitions written out", maxPatternSize)

// checkPattern refuses a regular expression that compiles to too much. The library's own limit is 128 MiB.
func checkPattern(pattern string) error {
	if len(pattern) > maxPatternSize {
		return errLargePattern
	}
	// An invalid one is for the library to report.
	if parsed, err := syntax.Parse(pattern, syntax.Perl); err == nil && patternSize(parsed) > maxPatternSize {
		return errLargePattern
	}
	return nil
}

func patternSize(pattern *syntax.Regexp) int {
	size := 0
	if pattern.Op == syntax.OpLiteral {
		size = len(pattern.Rune)
	}
	for _, sub := range pattern.Sub {
		size += patternSize(sub)
	}
	if pattern.Op == syntax.OpRepeat {
		return size * max(pattern.Min, pattern.Max, 1)
	}
	if pattern.Op == syntax.OpLiteral || pattern.Op == syntax.OpConcat {
		return size
	}
	return size + 1
}
