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

// unbounded are the library's functions of which a single call can take quadratic time or memory.
var unbounded = []string{"uniq", "toJSON"}

// No expression can name these itself.
const (
	iterateFunction = "(iterate)"
	weighFunction   = "(weigh)"
	compareFunction = "(compare)"
	jsonFunction    = "(json)"
	patternFunction = "(pattern)"
)

// argumentChecks are for the library's functions of which one call can take far more memory than its largest
// argument. Weighing what they return would come too late.
var argumentChecks = map[string]string{"concat": weighFunction, "median": weighFunction, "fromJSON": jsonFunction}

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

// limits returns the functions that instrument calls, and takes away those that it could not stop.
func (e *evaluation) limits() []expr.Option {
	options := []expr.Option{
		expr.Function(iterateFunction, e.iterate, new(func() bool)),
		expr.Function(weighFunction, e.weigh, new(func(any) any)),
		expr.Function(compareFunction, func(args ...any) (any, error) { return e.note(args[0]), nil }, new(func(any) any)),
		expr.Function(jsonFunction, e.weighJSON, new(func(any) any)),
		expr.Function(patternFunction, func(args ...any) (any, error) {
			pattern, _ := args[0].(string)
			return args[0], checkPattern(pattern)
		}, new(func(any) any)),
	}
	for _, name := range unbounded {
		options = append(options, expr.DisableBuiltin(name))
	}
	return options
}

func (e *evaluation) iterate(...any) (any, error) {
	if e.iterations++; e.iterations > maxIterations {
		return nil, fmt.Errorf("it loops more than the limit of %d times", maxIterations)
	}
	return true, context.Cause(e.ctx)
}

func (e *evaluation) weigh(args ...any) (any, error) {
	if e.addSize(reflect.ValueOf(args[0])); e.size > maxSize {
		return nil, fmt.Errorf("it computes more than the limit of %d items and characters", maxSize)
	}
	return args[0], e.checkMemory()
}

// addSize stops counting at the limit.
func (e *evaluation) addSize(value reflect.Value) {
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
	case reflect.Map:
		e.size += value.Len()
		e.bytes += mapBytes + value.Len()*entryBytes
		for entry := value.MapRange(); entry.Next() && e.size <= maxSize; {
			e.addSize(entry.Key())
			e.addSize(entry.Value())
		}
	}
}
