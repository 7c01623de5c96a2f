package layout

import (
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/zalando/skipper/eskip"

	"github.com/ballast-rollouts/ballast/traffic"
)

// KnownMethods are those that Skipper's Methods predicate, a RouteGroup and an HTTPRoute accept.
var KnownMethods = []string{"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "CONNECT", "OPTIONS", "TRACE"}

// Methods returns the known methods that pass a test.
func Methods(match traffic.StringMatch) []string {
	expression, err := regexp.Compile(pattern(match))
	return without(KnownMethods, func(method string) bool { return err != nil || !expression.MatchString(method) })
}

func pattern(match traffic.StringMatch) string {
	switch {
	case match.Regex != "":
		return match.Regex
	case match.Prefix != "":
		return "^" + regexp.QuoteMeta(match.Prefix)
	}
	return "^" + regexp.QuoteMeta(match.Exact) + "$"
}

// withHeader adds a test that cannot displace an earlier one. Skipper keeps one Header per name, and
// of HeaderRegexps whose names differ only in case, those of one spelling.
func withHeader(predicates []*eskip.Predicate, name string, match traffic.StringMatch) []*eskip.Predicate {
	exact := match.Exact != ""
	spelling := http.CanonicalHeaderKey(name)
	for _, p := range predicates {
		earlier, _ := firstArg[string](p)
		switch {
		case !strings.EqualFold(earlier, name):
		case p.Name == "Header":
			exact = false
		case p.Name == "HeaderRegexp":
			spelling = earlier
		}
	}
	if exact {
		return append(predicates, Predicate("Header", spelling, match.Exact))
	}
	return append(predicates, Predicate("HeaderRegexp", spelling, pattern(match)))
}

// withRequest uses Methods and PathRegexp because they add to the rule's own Method and Path.
func withRequest(predicates []*eskip.Predicate, match traffic.RequestMatch) []*eskip.Predicate {
	if match.Method != nil {
		methods := Predicate("Methods")
		for _, method := range Methods(*match.Method) {
			methods.Args = append(methods.Args, method)
		}
		predicates = append(predicates, methods)
	}
	if match.Path != nil {
		predicates = append(predicates, Predicate("PathRegexp", pattern(*match.Path)))
	}
	for _, name := range slices.Sorted(maps.Keys(match.Headers)) {
		predicates = withHeader(predicates, name, match.Headers[name])
	}
	return predicates
}
