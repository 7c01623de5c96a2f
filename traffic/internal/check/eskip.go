package check

import (
	"fmt"
	"math"
	"regexp/syntax"
	"strings"

	"github.com/zalando/skipper/eskip"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/ballast-rollouts/ballast/traffic/internal/layout"
)

// signatures has the arguments of the predicates that every Skipper knows and that take a fixed list:
// s is a string, r a regular expression, p a path, n a number and f a fraction.
// Other names pass, because a Skipper can be built with predicates and filters of its own.
var signatures = map[string]struct{ args, example string }{
	"Path":           {"p", `Path("/cart")`},
	"PathSubtree":    {"p", `PathSubtree("/api")`},
	"PathRegexp":     {"r", `PathRegexp("[.]png$")`},
	"Host":           {"r", `Host("^shop[.]")`},
	"Method":         {"s", `Method("GET")`},
	"Header":         {"ss", `Header("X-Team", "blue")`},
	"HeaderRegexp":   {"sr", `HeaderRegexp("Accept", "json")`},
	"Cookie":         {"sr", `Cookie("team", "^blue$")`},
	"Weight":         {"n", `Weight(2)`},
	"TrafficSegment": {"ff", `TrafficSegment(0, 0.5)`},
	"Tee":            {"s", `Tee("key")`},
}

// Predicates parses and checks predicates joined by &&.
func Predicates(path *field.Path, text string) ([]*eskip.Predicate, field.ErrorList) {
	predicates, err := eskip.ParsePredicates(text)
	if err != nil {
		return nil, Invalid(path, text, `must be in eskip, such as Header("X-Team", "blue"): `+err.Error())
	}
	return predicates, Invalid(path, text, predicateProblems(predicates)...)
}

// Filters parses and checks filters joined by ->.
func Filters(path *field.Path, text string) ([]*eskip.Filter, field.ErrorList) {
	filters, err := eskip.ParseFilters(text)
	if err != nil {
		return nil, Invalid(path, text, `must be in eskip, such as setPath("/"): `+err.Error())
	}
	return filters, Invalid(path, text, filterProblems(filters)...)
}

// Routes checks whole routes.
func Routes(path *field.Path, text string) field.ErrorList {
	routes, err := eskip.Parse(text)
	if err != nil {
		return Invalid(path, text, `must be in eskip, such as health: Path("/up") -> status(200) -> <shunt>: `+err.Error())
	}
	var problems []string
	for _, route := range routes {
		problems = append(problems, predicateProblems(eskip.Canonical(route).Predicates)...)
		problems = append(problems, filterProblems(route.Filters)...)
		// routesrv prints routes for the Skippers, and they reject the whole table if they cannot read one.
		if _, err := eskip.Parse(route.String()); err != nil && len(problems) == 0 {
			problems = append(problems, fmt.Sprintf(`Skipper cannot read the route %s back once it has printed it: write a bracket in an expression as \\x5b, and a quote in an address as %%22`, route.Id))
		}
	}
	return Invalid(path, text, problems...)
}

// TreePath checks a path that goes into Skipper's path tree.
func TreePath(path *field.Path, text string) field.ErrorList {
	if !isTreePath(text) {
		return Invalid(path, text, "must begin with /, and may have a * wildcard only as its last segment")
	}
	return nil
}

func isTreePath(text string) bool {
	_, afterWildcard, _ := strings.Cut(text, "/*")
	return strings.HasPrefix(text, "/") && !strings.Contains(afterWildcard, "/")
}

// OnePath is the problem of a route with more than one path.
const OnePath = "Skipper drops a route with more than one path or path subtree: keep one"

func predicateProblems(predicates []*eskip.Predicate) []string {
	var problems []string
	paths := 0
	for _, p := range predicates {
		if layout.IsPathTree(p) {
			paths++
		}
		for name, signature := range signatures {
			if strings.EqualFold(name, p.Name) && (name != p.Name || !fits(p.Args, signature.args)) {
				problems = append(problems, fmt.Sprintf("Skipper drops a route with %s: write it like %s", p, signature.example))
			}
		}
		if p.Name == "Traffic" && !fits(p.Args, "f") && !fits(p.Args, "fss") {
			problems = append(problems, fmt.Sprintf("Skipper drops a route with %s: write it like Traffic(0.1)", p))
		}
		problems = append(problems, unprintableNumbers(p.Args)...)
	}
	if paths > 1 {
		problems = append(problems, OnePath)
	}
	return problems
}

func filterProblems(filters []*eskip.Filter) []string {
	var problems []string
	for _, f := range filters {
		if _, isPredicate := signatures[f.Name]; isPredicate {
			problems = append(problems, f.Name+" is a predicate, not a filter: move it to the predicates")
		}
		problems = append(problems, unprintableNumbers(f.Args)...)
	}
	return problems
}

// unprintableNumbers finds the numbers that eskip prints with an exponent or as +Inf, which it cannot read back.
func unprintableNumbers(args []any) []string {
	for _, arg := range args {
		switch n, _ := arg.(float64); {
		case math.IsInf(n, 0):
			return []string{"Skipper cannot list a route with a number this large: use one of at most 308 digits, or a string"}
		case n > 0 && n < 0.0001 || n >= 1e6 && n != math.Floor(n):
			return []string{"numbers must be 0 or at least 0.0001, and whole from a million up"}
		}
	}
	return nil
}

func fits(args []any, signature string) bool {
	if len(args) != len(signature) {
		return false
	}
	for i, arg := range args {
		text, isText := arg.(string)
		number, isNumber := arg.(float64)
		ok := isText
		switch signature[i] {
		case 'p':
			ok = isTreePath(text)
		case 'r':
			_, err := syntax.Parse(text, syntax.Perl)
			ok = isText && err == nil
		case 'n':
			ok = isNumber
		case 'f':
			ok = isNumber && number <= 1
		}
		if !ok {
			return false
		}
	}
	return true
}
