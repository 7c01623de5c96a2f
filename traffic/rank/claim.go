// Package rank knows which of several routes Skipper gives a request to. It places the routes of Rollouts that share a
// host so that the narrower one wins at every step, and finds those that would take another's requests (P13).
package rank

import (
	"regexp"
	"slices"
	"strings"

	"github.com/zalando/skipper/eskip"
)

// Claim is a route as its author wrote it: which requests it fits, and what ranks it. It has no filter or backend.
type Claim struct {
	// Hosts is empty for a route on all of them. Every Skipper serves an empty Class.
	Hosts []string
	Class string
	// Field is where the route stands in its object, and Rule its index among a Rollout's routes.
	Field string
	Rule  int
	// SharesRule says that it is one of several paths with that index, which can only be placed together.
	SharesRule bool
	// Rest and Top are how far its variants stand above it: without a release, and at the highest step.
	Rest, Top int
	// OfIngress says that it is an Ingress's, and PlainHTTP that this has turned Skipper's redirect off.
	OfIngress, PlainHTTP bool
	// Shunt says that Skipper answers by itself.
	Shunt bool
	// Target is equal for routes that do the same with a request, if they are in one namespace or not Local. It may be empty.
	Target string
	Local  bool

	tree  tree
	tests []test
	// prefix begins every path that it fits, and plain says that it fits all of those.
	prefix string
	plain  bool
	// from and to are its TrafficSegment. drawn says that chance decides whether it fits.
	from, to float64
	drawn    bool
	priority int
	weighted bool
	// notFound marks the route that Skipper adds to a host, to answer 404.
	notFound bool
	// effort is its namespace's, on a neighbourhood's copy. A Rollout's route has another for meeting Rollouts of other namespaces.
	effort, abroad *effort
}

// test is a regular expression that some part of a request must match.
type test struct{ subject, pattern string }

const (
	pathSubject   = "path"
	methodSubject = "method"
	hostSubject   = "host"
)

// New returns the claim of a route, or false if it can match no request.
func New(hosts []string, class string, predicates []*eskip.Predicate) (Claim, bool) {
	c := Claim{Hosts: hosts, Class: class, prefix: "/", plain: true, to: 1, priority: Priority(predicates) + min(1, len(hosts))}
	for _, p := range predicates {
		if !c.add(p) {
			return Claim{}, false
		}
	}
	c.tests = slices.Clip(c.tests)
	return c, c.from < c.to
}

// NotFound returns the claim of the route that Skipper adds to hosts where an object has none for all their requests.
func NotFound(hosts []string, class string, ofIngress bool) Claim {
	c, _ := New(hosts, class, nil)
	c.notFound, c.OfIngress, c.Rule = true, ofIngress, -1
	return c
}

// Unknown returns a claim for routes that are too many to compare. It may fit any request, at any priority.
func Unknown(hosts []string, class string) Claim {
	c, _ := New(hosts, class, []*eskip.Predicate{{Name: "Unknown"}})
	c.priority, c.Rest, c.Top = 0, maxWeight, maxWeight
	return c
}

func (c *Claim) add(p *eskip.Predicate) (possible bool) {
	first, second := arg[string](p, 0), arg[string](p, 1)
	switch p.Name {
	case "True":
	case "False":
		return false
	case "Weight":
		c.weighted = c.weighted || arg[float64](p, 0) > 0
	case "Traffic":
		c.drawn = true
	case "TrafficSegment":
		c.from, c.to = max(c.from, arg[float64](p, 0)), min(c.to, arg[float64](p, 1))
		c.drawn = c.drawn || c.to-c.from < 1
	case "Path", "PathSubtree":
		if c.tree.path != "" || first == "" {
			return false
		}
		c.tree = tree{first, p.Name == "PathSubtree"}
		return c.addPath(c.tree.pattern(), c.tree.isPlain())
	case "PathRegexp":
		return c.addPath(first, false)
	case "Method", "Methods":
		return c.addTest(methodSubject, strings.ToUpper(oneOf(p.Args...)))
	case "Host":
		return c.addTest(hostSubject, first)
	case "HostAny":
		return c.addTest(hostSubject, oneOf(p.Args...))
	case "Header":
		return c.addTest("header "+strings.ToLower(first), oneOf(second))
	case "HeaderRegexp":
		return c.addTest("header "+strings.ToLower(first), second)
	case "Cookie", "QueryParam":
		return c.addTest(p.Name+" "+first, second)
	default:
		return c.addTest(p.String(), "")
	}
	return true
}

func (c *Claim) addTest(subject, pattern string) bool {
	c.tests = append(c.tests, test{subject, pattern})
	_, err := outline(pattern)
	return err == nil
}

func (c *Claim) addPath(pattern string, subtree bool) bool {
	program, err := outline(pattern)
	if err != nil {
		return false
	}
	prefix, open := literalPrefix(program)
	if c.plain = c.plain && (open || subtree); len(prefix) > len(c.prefix) {
		c.prefix = prefix
	}
	if !open || len(prefix) > 1 { // every path begins with a slash
		c.tests = append(c.tests, test{pathSubject, pattern})
	}
	return true
}

// stem does not tell /api from /api/.
func (c *Claim) stem() string { return strings.TrimSuffix(c.prefix, "/") }

func (c *Claim) patterns(subject string) (patterns []string) {
	for _, t := range c.tests {
		if t.subject == subject {
			patterns = append(patterns, t.pattern)
		}
	}
	return patterns
}

func oneOf(texts ...any) string {
	var quoted []string
	for _, text := range texts {
		literal, _ := text.(string)
		quoted = append(quoted, regexp.QuoteMeta(literal))
	}
	return "^(?:" + strings.Join(quoted, "|") + ")$"
}

// Priority is what some predicates count for among the routes for one path.
func Priority(predicates []*eskip.Predicate) int {
	priority := 0
	var once []string
	for _, p := range predicates {
		switch p.Name {
		case "Path", "PathSubtree", "TrafficSegment":
		case "Weight":
			priority += int(max(-maxWeight, min(arg[float64](p, 0), maxWeight)))
		case "Method":
			once = append(once, p.Name)
		case "Header", "HeaderRegexp":
			once = append(once, p.Name+" "+strings.ToLower(arg[string](p, 0)))
		default:
			priority++
		}
	}
	slices.Sort(once)
	return priority + len(slices.Compact(once))
}

// maxWeight keeps sums of priorities from overflowing.
const maxWeight = 1 << 40

func arg[T any](p *eskip.Predicate, i int) (value T) {
	if i < len(p.Args) {
		value, _ = p.Args[i].(T)
	}
	return value
}
