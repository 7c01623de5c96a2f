package layout

import (
	"slices"
	"strconv"
	"strings"

	"github.com/zalando/skipper/eskip"
)

// While anything is mirrored, every request that is split is copied, and Skipper routes the copy anew:
// to a mirror if it fits and the draw says so, and otherwise to a sink. Drawing on the copy keeps the
// share independent of the live split. The copy is made before the user's filters run, so it finds
// the same path and passes through them once, authentication included.
const (
	// copyPriority puts the routes for copies above all live ones, which would take them a second time.
	copyPriority = 100_000
	// mirrorTierHeight exceeds what Skipper adds to its variants for X-Forwarded-Proto.
	mirrorTierHeight = 2000
)

// teeKey is secret because clients can send the header that carries it. It differs between rules,
// so that a copy passes the filters of the rule that made it.
func (l *Layout) teeKey(rule int) string {
	return Digest("tee", l.plan.Seed, l.plan.Namespace, l.plan.Name, l.source.Kind, strconv.Itoa(rule))
}

func (l *Layout) liveFilters(rule int) []*eskip.Filter {
	filters := l.source.Rules[rule].Filters
	if len(l.mirrors) == 0 {
		return filters
	}
	return slices.Concat([]*eskip.Filter{filter("teeLoopback", l.teeKey(rule))}, filters)
}

// Sinks returns the route, if one is needed, that keeps a rule's copies from the live backends.
// It belongs in every object that has a split, assign or pin route.
func (l *Layout) Sinks(rule int) []Route {
	if len(l.mirrors) == 0 {
		return nil
	}
	path := without(l.source.Rules[rule].Predicates, func(p *eskip.Predicate) bool { return !IsPathTree(p) })
	return []Route{l.marked(Route{Role: RoleSink, Predicates: l.forCopies(rule, path, 0)})}
}

// Mirrors returns a group for each match of each mirror route. It holds the route to the revision and,
// where a later mirror route could take what this one's draw left out, a sink.
func (l *Layout) Mirrors(rule int) [][]Route {
	if len(l.mirrors) == 0 {
		return nil
	}
	own := without(l.source.Rules[rule].Predicates, func(p *eskip.Predicate) bool {
		return p.Name == "Traffic" || p.Name == "TrafficSegment" || p.Name == "Weight" || p.Name == "Tee"
	})
	filters := without(l.source.Rules[rule].Filters, countsOrCopies)

	var groups [][]Route
	for i, managed := range l.mirrors {
		priority := (len(l.mirrors) - i) * mirrorTierHeight
		percentage := managed.Mirror.Percentage
		partial := percentage != nil && *percentage < 100
		for alternative, match := range managed.Mirror.Match {
			matching := withRequest(slices.Clone(own), match)
			route := Route{
				Role: RoleMirror, Name: managed.Name(), Alternative: alternative,
				Predicates: l.forCopies(rule, matching, priority+1),
				Filters:    filters,
				Backends:   only(managed.To.Service),
			}
			if partial {
				// Unlike Traffic, this draws once, however many of the matches a request fits.
				route.Predicates = append(route.Predicates, Predicate("TrafficSegment", 0.0, float64(*percentage)/100))
			}
			group := []Route{l.marked(route)}
			if partial && i < len(l.mirrors)-1 {
				sink := Route{Role: RoleSink, Name: managed.Name(), Predicates: l.forCopies(rule, matching, priority)}
				group = append(group, l.marked(sink))
			}
			groups = append(groups, group)
		}
	}
	return groups
}

func (l *Layout) forCopies(rule int, predicates []*eskip.Predicate, priority int) []*eskip.Predicate {
	priority += copyPriority + l.source.Rules[rule].priority()
	return slices.Concat(predicates, l.source.Places[rule].Tree(), weight(priority+l.source.Places[rule].Weight), []*eskip.Predicate{Predicate("Tee", l.teeKey(rule))})
}

// countsOrCopies picks the filters that must see a request only once: a copy would use up the
// client's rate limit, or be copied again.
func countsOrCopies(f *eskip.Filter) bool {
	return strings.HasSuffix(strings.ToLower(f.Name), "ratelimit") ||
		f.Name == "tee" || f.Name == "teenf" || f.Name == "teeLoopback"
}
