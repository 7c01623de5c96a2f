package gatewayapi

import (
	"errors"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/internal/borrowed"
)

// The API's limits for one HTTPRoute.
const (
	maxRules   = 16
	maxMatches = 128
)

var errTooManyMatches = fmt.Errorf("with the managed routes it would have more than %d matches: move some to another HTTPRoute", maxMatches)

// choice says what is to happen to the requests that fit a match and no earlier choice.
type choice struct {
	match match
	// rule is the user's rule that handles them, as changed by route if that is set.
	rule  int
	route *traffic.ManagedRoute
	// added is false for a match that the user's rule has itself.
	added bool
}

// managedRules returns the rules to put before the user's. A managed route takes only requests that a
// split rule would get, and keeps that rule's filters and timeouts.
func (h httpRoute) managedRules(routes []traffic.ManagedRoute) ([]borrowed.Fields, error) {
	if len(routes) == 0 {
		return nil, nil
	}
	choices, err := h.choices(routes)
	if err != nil {
		return nil, err
	}
	if choices, err = keepOrder(choices); err != nil {
		return nil, err
	}

	var rules []borrowed.Fields
	var previous choice
	for _, c := range choices {
		if !c.added {
			continue
		}
		rewrites := rewritesPrefix(h.rules[c.rule])
		if own, _ := matchesOf(h.rules[c.rule]); rewrites && c.match.Path != own[0].Path {
			return nil, fmt.Errorf("your rule %d rewrites its path prefix, so it cannot be narrowed to %s: leave out the mirror's path", c.rule+1, c.match.Path.Value)
		}
		// A rule that rewrites a prefix may have only one match.
		if len(rules) == 0 || rewrites || c.rule != previous.rule || c.route != previous.route {
			rules = append(rules, h.ruleFor(c))
		}
		fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(&c.match)
		if err != nil {
			return nil, err
		}
		rule := rules[len(rules)-1]
		borrowed.SetList(rule, "matches", append(borrowed.List(rule, "matches"), fields))
		previous = c
	}
	if count := len(rules) + len(h.rules); count > maxRules {
		return nil, fmt.Errorf("with the managed routes it would have %d rules, and %d are allowed: move some to another HTTPRoute", count, maxRules)
	}
	return rules, nil
}

// choices lists the user's matches in the order that a gateway tries them, and before each one of a
// split rule its part of every managed route.
func (h httpRoute) choices(routes []traffic.ManagedRoute) ([]choice, error) {
	var own []choice
	for i, rule := range h.rules {
		if slices.Contains(h.others, i) {
			continue // Rollouts that built on each other's rules would never come to rest.
		}
		matches, err := matchesOf(rule)
		if err != nil {
			return nil, err
		}
		for _, m := range matches {
			own = append(own, choice{match: m, rule: i})
		}
	}
	slices.SortStableFunc(own, func(a, b choice) int { return compareRank(b.match, a.match) })

	var choices []choice
	for _, c := range own {
		if !h.isSplit(h.rules[c.rule]) {
			choices = append(choices, c)
			continue
		}
		for i := range routes {
			for _, request := range borrowed.Matches(routes[i]) {
				both, err := c.match.and(matchFor(request))
				if err != nil && !errors.Is(err, borrowed.ErrDisjoint) {
					return nil, fmt.Errorf("route %q and your rule %d: %w", routes[i].Name(), c.rule+1, err)
				}
				if err == nil && !covered(both, choices) {
					choices = append(choices, choice{match: both, rule: c.rule, route: &routes[i], added: true})
				}
			}
		}
		if choices = append(choices, c); len(choices) > maxMatches {
			return nil, errTooManyMatches
		}
	}
	return choices, nil
}

// keepOrder makes a gateway, which prefers the most specific match, pick the first that fits. With the
// user's rule for POST /api, a mirror of /api/orders would take POST /api/orders away from it. So wherever
// a later match outranks an earlier one, their overlap is added for the earlier one.
func keepOrder(choices []choice) ([]choice, error) {
	// Going backwards also checks each overlap, both as the earlier match and as the later.
	for i := len(choices) - 1; i >= 0; i-- {
		earlier := choices[i]
		for _, later := range slices.Clone(choices[i+1:]) {
			// Added rules stand first, so they win a tie with the user's.
			rank := compareRank(later.match, earlier.match)
			if !later.added || rank < 0 || rank == 0 && earlier.added {
				continue
			}
			if a, b := earlier.match.Path, later.match.Path; a.Type == regex && b.Type == regex && a != b {
				continue // The gateway's own order of paths decides.
			}
			overlap, err := earlier.match.and(later.match)
			if errors.Is(err, borrowed.ErrDisjoint) || err == nil && covered(overlap, choices[:i]) {
				continue
			}
			if err != nil {
				return nil, fmt.Errorf("a managed route would take requests from your rule %d: %w", earlier.rule+1, err)
			}
			if len(choices) >= maxMatches {
				return nil, errTooManyMatches
			}
			choices = slices.Insert(choices, i, choice{match: overlap, rule: earlier.rule, route: earlier.route, added: true})
			i++
		}
	}
	return choices, nil
}

func covered(m match, choices []choice) bool {
	return slices.ContainsFunc(choices, func(c choice) bool { return c.match.covers(m) })
}

// ruleFor returns a rule without matches. It spells out the API's defaults, so that it reads back the same.
func (h httpRoute) ruleFor(c choice) borrowed.Fields {
	rule := borrowed.Copy(h.rules[c.rule])
	delete(rule, "name")
	delete(rule, "matches")
	if c.route == nil {
		return rule
	}
	target := h.destinations.Find(backendRefs(rule), c.route.To.Service)
	if c.route.Header != nil {
		target["weight"] = int64(100)
		borrowed.SetList(rule, "backendRefs", []borrowed.Fields{target})
		return rule
	}
	borrowed.SetList(rule, "filters", append(borrowed.List(rule, "filters"), mirrorFilter(target, borrowed.Percentage(c.route.Mirror))))
	return rule
}

func mirrorFilter(target borrowed.Fields, percent int64) borrowed.Fields {
	mirror := borrowed.Fields{"backendRef": borrowed.Fields{"group": "", "kind": "Service", "name": target["name"], "port": target["port"]}}
	if percent < 100 {
		mirror["percent"] = percent
	}
	return borrowed.Fields{"type": "RequestMirror", "requestMirror": mirror}
}

func rewritesPrefix(rule borrowed.Fields) bool {
	filters := borrowed.List(rule, "filters")
	for _, ref := range backendRefs(rule) {
		filters = append(filters, borrowed.List(ref, "filters")...)
	}
	return slices.ContainsFunc(filters, func(filter borrowed.Fields) bool {
		return slices.ContainsFunc([]string{"urlRewrite", "requestRedirect"}, func(key string) bool {
			return borrowed.Text(borrowed.Child(borrowed.Child(filter, key), "path"), "type") == "ReplacePrefixMatch"
		})
	})
}
