package analysis

import (
	"context"
	"fmt"
	"reflect"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/ast"
)

// The limits of one measurement's expressions. The library's own budget counts a value once, however
// often a list holds it, but printing or comparing that list costs the whole.
const (
	maxIterations = 100_000
	// maxSize is for all the values that they compute, in list items and bytes of text.
	maxSize = 4_000_000
)

// No expression can name these itself.
const (
	iterateFunction = "(iterate)"
	weighFunction   = "(weigh)"
	compareFunction = "(compare)"
	jsonFunction    = "(json)"
	patternFunction = "(pattern)"
	valuesFunction  = "(values)"
	pairsFunction   = "(pairs)"
	indentFunction  = "(indent)"
)

// argumentChecks are for the library's functions of which one call can take far more memory or time than its largest
// argument. Weighing what they return would come too late.
var argumentChecks = map[string]string{
	"concat": weighFunction, "median": weighFunction, "fromJSON": jsonFunction, "uniq": pairsFunction, "toJSON": indentFunction,
}

// instrument makes an expression report each turn of a loop, each value that it builds and each that it compares.
func instrument(node *ast.Node) {
	call := func(name string, args ...ast.Node) ast.Node {
		return &ast.CallNode{Callee: &ast.IdentifierNode{Value: name}, Arguments: args}
	}
	switch n := (*node).(type) {
	case *ast.PredicateNode:
		n.Node = &ast.SequenceNode{Nodes: []ast.Node{call(iterateFunction), call(weighFunction, n.Node)}}
	case *ast.BuiltinNode:
		if check := argumentChecks[n.Name]; check != "" {
			for i, argument := range n.Arguments {
				n.Arguments[i] = call(check, argument)
			}
		}
		*node = call(weighFunction, n)
	case *ast.MemberNode:
		if isValues(n) {
			*node = call(valuesFunction, n)
		}
	case *ast.CallNode, *ast.ArrayNode, *ast.MapNode:
		*node = call(weighFunction, n)
	case *ast.BinaryNode:
		switch n.Operator {
		case "<", "<=", ">", ">=", "==", "!=":
			n.Left, n.Right = call(compareFunction, n.Left), call(compareFunction, n.Right)
		case "in":
			n.Left = call(compareFunction, n.Left)
		case "matches":
			if _, checked := n.Right.(*ast.StringNode); !checked {
				n.Right = call(patternFunction, n.Right)
			}
		case "+":
			*node = call(weighFunction, n)
		}
	}
}

// limits returns the functions that instrument calls.
func (e *evaluation) limits() []expr.Option {
	return []expr.Option{
		expr.Function(iterateFunction, e.iterate, new(func() bool)),
		expr.Function(weighFunction, e.weigh, new(func(any) any)),
		expr.Function(compareFunction, func(args ...any) (any, error) { return e.note(args[0]), nil }, new(func(any) any)),
		expr.Function(valuesFunction, func(args ...any) (any, error) { return e.noteValues(args[0]), nil }, new(func(any) any)),
		expr.Function(pairsFunction, e.weighPairs, new(func(any) any)),
		expr.Function(indentFunction, e.weighIndented, new(func(any) any)),
		expr.Function(jsonFunction, e.weighJSON, new(func(any) any)),
		expr.Function(patternFunction, func(args ...any) (any, error) {
			pattern, _ := args[0].(string)
			return args[0], checkPattern(pattern)
		}, new(func(any) any)),
	}
}

func (e *evaluation) iterate(...any) (any, error) {
	if e.iterations++; e.iterations > maxIterations {
		return nil, fmt.Errorf("it loops more than the limit of %d times", maxIterations)
	}
	return true, context.Cause(e.ctx)
}

func (e *evaluation) weigh(args ...any) (any, error) {
	e.addSize(reflect.ValueOf(args[0]))
	return args[0], e.checkSize()
}

func (e *evaluation) checkSize() error {
	if e.size > maxSize {
		return fmt.Errorf("it computes more than the limit of %d items and characters", maxSize)
	}
	return e.checkMemory()
}

// weighPairs counts a list once for every second item, since uniq compares each with all before it.
func (e *evaluation) weighPairs(args ...any) (any, error) {
	list, before := reflect.ValueOf(args[0]), e.size
	if e.addSize(list); list.Kind() == reflect.Slice {
		e.size += (e.size - before) * (list.Len() / 2)
	}
	return args[0], e.checkSize()
}

// weighIndented counts the text that toJSON will make. It indents each line by its depth, and may write a character as six.
func (e *evaluation) weighIndented(args ...any) (any, error) {
	var own evaluation
	own.addSize(reflect.ValueOf(args[0]))
	e.size, e.bytes = e.size+own.size, e.bytes+own.bytes+own.size*(6+4*own.deepest)
	return args[0], e.checkSize()
}

// addSize stops counting at the limit.
func (e *evaluation) addSize(value reflect.Value) {
	e.depth++
	e.deepest = max(e.deepest, e.depth)
	defer func() { e.depth-- }()
	switch value.Kind() {
	case reflect.Interface:
		e.addSize(value.Elem())
	case reflect.String:
		e.size += value.Len()
		e.bytes += value.Len()
	case reflect.Slice, reflect.Array:
		e.size += value.Len()
		e.bytes += value.Len() * itemBytes
		for i := 0; i < value.Len() && e.size <= maxSize; i++ {
			e.addSize(value.Index(i))
		}
	case reflect.Struct:
		for i := range value.NumField() {
			e.addSize(value.Field(i))
		}
	case reflect.Map:
		e.size += value.Len()
		e.bytes += mapBytes + value.Len()*entryBytes
		for entry := value.MapRange(); entry.Next() && e.size <= maxSize; {
			e.addSize(entry.Key())
			e.addSize(entry.Value())
		}
	}
}
