package analysis

import (
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/conf"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/vm"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// evaluation runs the expressions of one measurement, and notes what they meet and what they provide for.
type evaluation struct {
	ctx              context.Context
	iterations, size int
	// depth and deepest are how far addSize is, and has been, inside a value.
	depth, deepest int
	// result is what the conditions are about.
	result any
	// bytes estimates the memory of the values that size counts.
	bytes, maxBytes int
	// compared are the gaps in values that were compared, such as 0/0. handled are tested for by name.
	compared, handled gap
	// comparedNull says that nil was compared, and readValues that the Values of a Series were read that has some.
	comparedNull, readValues bool
	// indexes are the N of each result[N]. wholeReads counts the uses of result other than those and len(result).
	indexes    []int
	wholeReads int
}

type environment struct {
	Result any `expr:"result"`
}

func checkConditions(metric *v1alpha1.Metric) error {
	for _, c := range [][2]string{{"successCondition", metric.SuccessCondition}, {"failureCondition", metric.FailureCondition}} {
		if c[1] != "" {
			if _, err := new(evaluation).compile(c[1], expr.AsBool()); err != nil {
				return expressionError(c[0], err)
			}
		}
	}
	return nil
}

// test returns false for a condition that is not set.
func (e *evaluation) test(field, condition string, result any) (bool, error) {
	if condition == "" {
		return false, nil
	}
	return evaluate[bool](e, field, condition, result)
}

func evaluate[T any](e *evaluation, field, source string, result any, options ...expr.Option) (value T, err error) {
	program, err := e.compile(source, options...)
	if err != nil {
		return value, expressionError(field, err)
	}
	machine := vm.VM{MemoryBudget: min(conf.DefaultMemoryBudget, uint(e.maxBytes/itemBytes))}
	output, err := machine.Run(program, environment{Result: result})
	if err != nil {
		return value, expressionError(field, err)
	}
	value, ok := output.(T)
	if !ok {
		return value, fmt.Errorf("%s gives %T, not %T", field, output, value)
	}
	return value, nil
}

// expressionError drops the library's drawing of the source, which takes several lines.
func expressionError(field string, err error) error {
	located, ok := errors.AsType[*file.Error](err)
	switch {
	case !ok:
		return fmt.Errorf("%s: %w", field, err)
	case strings.HasPrefix(located.Message, "reflect: call of reflect.Value.Len"): // all the library says of all(1, ...)
		return fmt.Errorf("%s loops over a value that is no list: flatten([result]) is one for a single match or row too", field)
	}
	return fmt.Errorf("%s: %s", field, located.Message)
}

func (e *evaluation) compile(source string, options ...expr.Option) (*vm.Program, error) {
	if err := checkWrittenPatterns(source); err != nil {
		return nil, err
	}
	options = slices.Concat(options, e.functions(), e.limits(), []expr.Option{expr.Env(environment{})})
	// Instrumenting hides the types of values, so they are checked without it.
	written, err := expr.Compile(source, append(options, expr.Optimize(false))...)
	if err != nil {
		return nil, err
	}
	root := written.Node()
	ast.Walk(&root, visitor(e.inspect))
	return expr.Compile(source, append(options, expr.Patch(visitor(instrument)))...)
}

// functions are those that Argo Rollouts adds to the language.
func (e *evaluation) functions() []expr.Option {
	return []expr.Option{
		numeric("asFloat", func(x float64) float64 { return x }),
		numeric("asInt", func(x float64) int { e.note(x); return int(x) }),
		numeric("isNaN", math.IsNaN),
		numeric("isInf", func(x float64) bool { return math.IsInf(x, 0) }),
		expr.Function("isNil", func(args ...any) (any, error) { return args[0] == nil, nil }, new(func(any) bool)),
		expr.Function("default", func(args ...any) (any, error) {
			if args[0] == nil {
				return args[1], nil
			}
			return args[0], nil
		}, new(func(any, any) any)),
	}
}

// numeric defines a function of a number, or of text that holds one.
func numeric[T any](name string, function func(float64) T) expr.Option {
	return expr.Function(name, func(args ...any) (any, error) {
		number, err := strconv.ParseFloat(strings.TrimSpace(fmt.Sprint(args[0])), 64)
		if err != nil {
			return nil, fmt.Errorf("%s needs a number, and got a %T that is none", name, args[0])
		}
		return function(number), nil
	}, new(func(any) T))
}

func (e *evaluation) note(value any) any {
	if number, ok := value.(float64); ok {
		e.compared |= gapOf(number)
	}
	e.comparedNull = e.comparedNull || value == nil
	return value
}

// noteValues sees each field that is named Values. No list from JSON has the type of a Series'.
func (e *evaluation) noteValues(value any) any {
	if values, ok := value.([]float64); ok && len(values) == 0 {
		e.compared |= noValues
	} else if slices.ContainsFunc(values, func(value float64) bool { return gapOf(value) == 0 }) {
		e.readValues = true
	}
	return value
}

// overlooks reports whether the conditions pick some of n values by index and ignore the rest.
func (e *evaluation) overlooks(n int) bool {
	if e.wholeReads > 0 || len(e.indexes) == 0 {
		return false
	}
	for i := range n {
		if !slices.Contains(e.indexes, i) {
			return true
		}
	}
	return false
}

type visitor func(*ast.Node)

func (v visitor) Visit(node *ast.Node) { v(node) }

// inspect reads an expression as it was written. It sees a node after the node's children.
func (e *evaluation) inspect(node *ast.Node) {
	switch n := (*node).(type) {
	case *ast.IdentifierNode:
		if isResult(n) {
			e.wholeReads++
		}
	case *ast.MemberNode:
		if index, ok := n.Property.(*ast.IntegerNode); ok && isResult(n.Node) {
			e.indexes = append(e.indexes, index.Value)
			e.wholeReads--
		}
	case *ast.BinaryNode:
		switch n.Operator {
		case "==", "!=":
			e.inspectEquality(n.Left, n.Right)
			e.inspectEquality(n.Right, n.Left)
		case "??":
			e.inspectEquality(n.Left, &ast.NilNode{})
			if isResult(n.Left) {
				e.wholeReads++ // it is handed on
			}
		}
	case *ast.BuiltinNode:
		e.inspectCall(n.Name, n.Arguments)
	case *ast.CallNode:
		e.inspectCall(n.Callee.String(), n.Arguments)
	}
}

func (e *evaluation) inspectCall(name string, args []ast.Node) {
	if name == "isNil" || name == "default" {
		e.handled |= null
	}
	switch name {
	case "isNaN":
		e.handled |= notANumber
	case "isInf":
		e.handled |= infinite
	case "len", "isNil", "default":
		if name == "len" && len(args) > 0 && isValues(args[0]) {
			e.handled |= noValues
		}
		if len(args) > 0 && isResult(args[0]) {
			e.handled |= empty
			if name != "default" {
				e.wholeReads--
			}
		}
	}
}

// inspectEquality takes result == nil, "", [], {} or "NaN" for a test of just that result.
func (e *evaluation) inspectEquality(subject, literal ast.Node) {
	var fits bool
	switch literal := literal.(type) {
	case *ast.NilNode:
		e.handled, fits = e.handled|null, e.result == nil
	case *ast.StringNode:
		fits = e.result == any(literal.Value)
	case *ast.ArrayNode:
		if len(literal.Nodes) > 0 {
			return
		}
		fits = reflect.ValueOf(e.result).Kind() == reflect.Slice && gapsIn(e.result) == empty
	case *ast.MapNode:
		fits = len(literal.Pairs) == 0 && reflect.ValueOf(e.result).Kind() == reflect.Map
	default:
		return
	}
	if isResult(subject) {
		if e.wholeReads--; fits {
			e.handled |= gapsIn(e.result)
		}
	}
}

func isValues(node ast.Node) bool {
	if chain, ok := node.(*ast.ChainNode); ok {
		node = chain.Node
	}
	member, ok := node.(*ast.MemberNode)
	if !ok || member.Method {
		return false
	}
	name, ok := member.Property.(*ast.StringNode)
	return ok && name.Value == "Values"
}

func isResult(node ast.Node) bool {
	identifier, ok := node.(*ast.IdentifierNode)
	return ok && identifier.Value == "result"
}
