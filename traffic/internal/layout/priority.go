package layout

import (
	"slices"
	"strings"

	"github.com/zalando/skipper/eskip"

	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/rank"
)

// Among the routes for one path, Skipper prefers the one with most predicates, plus its Weight().
// A rule's variants stand in tiers above it, and the next more specific rule is lifted over them all:
//
//	Header("A", "b") && Weight(80)     the more specific rule
//	Header("Beta", "1") && Weight(60)  a header route of the general rule
//	Cookie(...) && Weight(40)          its pinned clients
//	TrafficSegment(...) && Weight(20)  its new clients
//	Traffic(0.8)                       the general rule
//
// While reads are retried, those routes have variants for reads a little above them. The general rule's are in the tier for new clients.
const (
	assignTier      = 1
	pinTier         = 2
	firstHeaderTier = 3

	// minTierHeight leaves room for the 16 predicates of a header route, and 3 more for its reads.
	minTierHeight = 20
)

// tierHeight exceeds what a split adds: Skipper gives the first of n backends n-1 predicates.
func (l *Layout) tierHeight() int {
	return max(minTierHeight, len(l.plan.Backends)+1)
}

// Lift returns the predicates, if any are needed, that keep a rule ahead of every variant of the less
// specific rules for its path, and of the neighbours' routes.
func (l *Layout) Lift(rule int) []*eskip.Predicate {
	return l.raised(rule, 0)
}

func (l *Layout) raised(rule, tier int) []*eskip.Predicate {
	place := l.source.Places[rule]
	return append(place.Tree(), weight(place.Weight+l.lift(rule)+tier*l.tierHeight())...)
}

// Height is how far a rule's variants can stand above it, in any plan within a reach. Copies are left out: only the Rollout's own routes fit them.
func Height(source Source, rule int, reach traffic.Reach) int {
	l := &Layout{source: source, headers: make([]traffic.ManagedRoute, reach.Headers), plan: traffic.Plan{
		Backends: make([]traffic.Backend, max(1, reach.Backends)), Stickiness: &traffic.Stickiness{Enabled: reach.Sticky},
	}}
	if reach.Retries {
		l.plan.Retry = &traffic.Retry{}
	}
	switch {
	case !source.Rules[rule].Split:
		return l.lift(rule)
	case reach.Headers > 0:
		return l.lift(rule) + (firstHeaderTier+reach.Headers)*l.tierHeight() - 1
	case reach.Sticky && reach.Retries:
		return l.lift(rule) + pinTier*l.tierHeight() + readRise
	case reach.Sticky:
		return l.lift(rule) + pinTier*l.tierHeight() + 1
	case reach.Retries:
		return l.lift(rule) + assignTier*l.tierHeight() + readRise
	}
	return l.lift(rule) + len(l.plan.Backends) - 1
}

func (l *Layout) lift(rule int) int {
	span := len(l.plan.Backends)
	if l.isSticky() || l.Retries() || len(l.headers) > 0 {
		span = (firstHeaderTier + len(l.headers)) * l.tierHeight()
	}
	if span < 2 {
		return 0
	}
	node, priority := l.source.Rules[rule].node(), l.source.Rules[rule].priority()
	var below []int
	for _, other := range l.source.Rules {
		if !other.Split || other.node() != node {
			continue
		}
		if p := other.priority(); p < priority && !slices.Contains(below, p) {
			below = append(below, p)
		}
	}
	if node == "" && l.tiesWithCatchAll() {
		// 1 would do for that. This also clears the Rollout's own Ingress while both serve, where
		// interleaved routes would draw twice for the first backend.
		return len(below)*span + len(l.plan.Backends)
	}
	return len(below) * span
}

// tiesWithCatchAll reports whether a rule tests nothing but the host. Once it is split, Skipper adds
// its 404 route, and as TrafficSegment adds no priority, that would win in some tables.
func (l *Layout) tiesWithCatchAll() bool {
	return l.source.CatchAll && len(l.plan.Backends) > 1 && slices.ContainsFunc(l.source.Rules, func(r Rule) bool {
		return r.node() == "" && r.priority() == 0
	})
}

// narrowed returns the rule's predicates, raised to a tier, and some more.
func (l *Layout) narrowed(rule, tier int, more ...*eskip.Predicate) []*eskip.Predicate {
	return slices.Concat(l.source.Rules[rule].Predicates, l.raised(rule, tier), more)
}

func weight(n int) []*eskip.Predicate {
	if n == 0 {
		return nil
	}
	return []*eskip.Predicate{Predicate("Weight", float64(n))}
}

// priority is the rule's rank in Skipper, as the user wrote it.
func (r Rule) priority() int {
	return rank.Priority(slices.Concat(r.Implied, r.Predicates))
}

// node is equal for rules that may share a node of Skipper's path tree. Others never compete.
func (r Rule) node() string {
	for _, predicates := range [][]*eskip.Predicate{r.Implied, r.Predicates} {
		if i := slices.IndexFunc(predicates, IsPathTree); i >= 0 {
			path, _ := firstArg[string](predicates[i])
			if wildcard := strings.IndexAny(path, ":*"); wildcard >= 0 {
				path = path[:wildcard]
			}
			return "/" + strings.Trim(path, "/")
		}
	}
	return ""
}

// IsPathTree reports whether Skipper looks a predicate up before it compares priorities.
func IsPathTree(p *eskip.Predicate) bool {
	return p.Name == "Path" || p.Name == "PathSubtree"
}

func firstArg[T any](p *eskip.Predicate) (arg T, ok bool) {
	if len(p.Args) > 0 {
		arg, ok = p.Args[0].(T)
	}
	return arg, ok
}

// Replacing puts a route above one that another controller has made: Flagger's has Weight(100).
var Replacing = Predicate("Weight", 200.0)
