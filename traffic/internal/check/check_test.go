package check

import (
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

func TestPredicatesThatSkipperWouldDrop(t *testing.T) {
	for text, want := range map[string]string{
		`Header("A", "b") && Traffic(0.1, "cookie", "a") && PathRegexp(/^\/a/) && Custom(1)`: "",
		`Header("A", "b"`:                "must be in eskip",
		`Header("A")`:                    `like Header("X-Team", "blue")`,
		`header("A", "b")`:               `like Header("X-Team", "blue")`,
		`Cookie("a", "(")`:               "like Cookie(",
		`Path("/*rest/a")`:               "like Path(",
		`Weight("1")`:                    "like Weight(2)",
		`Traffic(10)`:                    "like Traffic(0.1)",
		`Traffic(0.00001)`:               "at least 0.0001",
		`Custom(1000000.5)`:              "whole from a million",
		`Path("/a") && PathSubtree("/")`: "more than one path",
	} {
		_, errs := Predicates(field.NewPath("p"), text)
		if want == "" && len(errs) > 0 || want != "" && (len(errs) != 1 || !strings.Contains(errs[0].Detail, want)) {
			t.Errorf("%s: got %v, want %q", text, errs, want)
		}
	}
}

func TestWhatSkipperCouldNotListOrReadBack(t *testing.T) {
	path, infinite := field.NewPath("p"), strings.Repeat("9", 311)
	_, inFilter := Filters(path, "status("+infinite+")")
	_, inPredicate := Predicates(path, "Weight("+infinite+")")
	_, finite := Filters(path, "custom("+infinite[:308]+")")
	for name, test := range map[string]struct {
		errs field.ErrorList
		want string
	}{
		"a filter":            {inFilter, "at most 308 digits"},
		"a predicate":         {inPredicate, "at most 308 digits"},
		"a route's filter":    {Routes(path, "a: * -> status("+infinite+") -> <shunt>"), "at most 308 digits"},
		"a route's predicate": {Routes(path, "a: Custom("+infinite+".5) -> <shunt>"), "at most 308 digits"},
		"308 digits":          {finite, ""},
		"a bracket":           {Routes(path, `a: PathRegexp("\\[") -> <shunt>`), `as \\x5b`},
		"its remedy":          {Routes(path, `a: PathRegexp("\\x5b[/]") -> <shunt>`), ""},
		"a quote":             {Routes(path, `a: * -> "http://a.test/\""`), "as %22"},
	} {
		if errs := test.errs; test.want == "" && len(errs) > 0 || test.want != "" && (len(errs) != 1 || errs[0].Field != "p" || !strings.Contains(errs[0].Detail, test.want)) {
			t.Errorf("%s: got %v, want %q", name, errs, test.want)
		}
	}
}

func TestMatchesThatCannotWork(t *testing.T) {
	type text = traffic.StringMatch
	header := func(name string, value text) traffic.Needs {
		route := traffic.HeaderRoute{Match: []traffic.HeaderMatch{{HeaderName: name, HeaderValue: value}}}
		return traffic.Needs{Headers: []k8s.Field[traffic.HeaderRoute]{{Value: route, Path: field.NewPath("step")}}}
	}
	mirror := func(match traffic.RequestMatch) traffic.Needs {
		route := traffic.MirrorRoute{Match: []traffic.RequestMatch{match}}
		return traffic.Needs{Mirrors: []k8s.Field[traffic.MirrorRoute]{{Value: route, Path: field.NewPath("step")}}}
	}
	for _, test := range []struct {
		needs traffic.Needs
		field string
	}{
		{header("X A", text{Exact: "a"}), "headerName"},
		{header("host", text{Exact: "a"}), "headerName"},
		{header("A", text{}), "headerValue"},
		{header("A", text{Exact: "a", Prefix: "a"}), "headerValue"},
		{header("A", text{Exact: "a\n"}), "headerValue"},
		{header("A", text{Regex: "(?=a)"}), "headerValue.regex"},
		{mirror(traffic.RequestMatch{Method: &text{Exact: "get"}}), "method"},
		{mirror(traffic.RequestMatch{Path: &text{Prefix: "api"}}), "path"},
		{mirror(traffic.RequestMatch{Headers: map[string]text{"A": {Regex: "["}}}), "headers[A].regex"},
	} {
		if errs := Needs(test.needs); len(errs) != 1 || errs[0].Field != "step.match[0]."+test.field {
			t.Errorf("got %v, want one error at %s", errs, test.field)
		}
	}
}
