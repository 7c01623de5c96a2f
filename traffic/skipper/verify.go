package skipper

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/internal/layout"
)

var (
	// ErrNoEndpoints means that Skipper shows the plan, but has no pod for one of its revisions.
	ErrNoEndpoints = errors.New("no endpoints")
	// ErrMissing means that Skipper has no version of a route: it has not polled yet, or has dropped it.
	ErrMissing = errors.New("does not show")
)

// Check does the work of the routers' Verify methods. Its errors read on from the Skipper's name.
func (t *Table) Check(want layout.Expectation) error {
	var empty error
	seen := map[*route]bool{}
	fingerprints := map[string]bool{}
	for _, expected := range want.Routes {
		fingerprints[expected.Fingerprint] = true
		found := false
		for _, prefix := range expected.IDs {
			routes := slices.DeleteFunc(t.beginning(prefix), func(r *route) bool {
				return slices.ContainsFunc(expected.NotIDs, func(other string) bool { return strings.HasPrefix(r.id, other) })
			})
			if len(routes) == 0 {
				continue
			}
			found = true
			services := servicesOf(routes, prefix, expected.Route)
			if err := compare(routes, services, want.Rollout, expected.Route); err != nil {
				return err
			}
			for _, r := range routes {
				seen[r] = true
				// A revision keeps its host while it has no pods.
				if r.noEndpoints && expected.Role != layout.RoleHost && empty == nil {
					empty = fmt.Errorf("shows %w for %s", ErrNoEndpoints, services[r])
				}
			}
		}
		if !found {
			return fmt.Errorf("%w %s of the %s", ErrMissing, describe(expected.Route), want.Kind)
		}
	}

	for _, r := range t.marked[want.Rollout] {
		if r.marker.Kind == want.Kind && !fingerprints[r.marker.Fingerprint] {
			return fmt.Errorf("still shows the %s route %s", r.marker.Role, r.id)
		}
	}
	for _, prefix := range want.ExtraIDs {
		for _, r := range t.beginning(prefix) {
			// It has no marker to give it away. Under a revision's host it may be the user's own route.
			if r.noEndpoints && !seen[r] && !strings.HasPrefix(r.id, prefix+string(layout.RoleHost)) && !strings.HasPrefix(r.id, prefix+string(layout.RoleTrial)) {
				return fmt.Errorf("still shows the route %s", r.id)
			}
		}
	}
	return empty
}

// servicesOf names the Service of each route that Skipper made of one Route.
func servicesOf(routes []*route, prefix string, expected layout.Route) map[*route]string {
	// With no marker to say otherwise, no route has endpoints, and it hardly matters whose they are.
	var candidates []string
	for _, backend := range expected.Backends {
		candidates = append(candidates, backend.Service)
	}
	if i := slices.IndexFunc(routes, func(r *route) bool { return r.marker != nil }); i >= 0 {
		candidates = routes[i].marker.Services
	}
	services := make(map[*route]string, len(routes))
	for _, r := range routes {
		rest := strings.TrimPrefix(r.id, prefix)
		if strings.Trim(rest, "0123456789") != "" {
			services[r] = strings.ReplaceAll(rest, "_", "-")
		} else if len(routes) > len(candidates) && rest != "0" && rest != "" {
			services[r] = "backend " + rest
		} else {
			services[r] = serviceOf(r.id, candidates)
		}
	}
	return services
}

func compare(routes []*route, services map[*route]string, rollout string, expected layout.Route) error {
	for _, r := range routes {
		if r.marker != nil && r.marker.Rollout != rollout {
			return fmt.Errorf("gives the route id %s to the Rollout %s: rename one, as ids do not tell . from -", r.id, r.marker.Rollout)
		}
	}
	shares, complete := decodeShares(routes, expected)
	if expected.Role == layout.RoleSplit {
		shown := traffic.Split{}
		for r, share := range shares {
			shown[services[r]] += traffic.FromPercent(100 * share)
		}
		if err := compareSplits(shown, traffic.Plan{Backends: expected.Backends}.Split()); err != nil {
			return err
		}
	}
	for _, r := range routes {
		current := (r.marker == nil && r.noEndpoints) || (r.marker != nil && r.marker.Fingerprint == expected.Fingerprint)
		if len(expected.Backends) == 1 && services[r] != expected.Backends[0].Service {
			current = false
		}
		if !current || !complete {
			return fmt.Errorf("does not show the latest version of %s", describe(expected))
		}
	}
	return nil
}

func compareSplits(shown, planned traffic.Split) error {
	all := maps.Clone(shown)
	maps.Copy(all, planned)
	var differences []string
	for _, service := range slices.Sorted(maps.Keys(all)) {
		if shown[service] != planned[service] {
			differences = append(differences, fmt.Sprintf("%s at %s, not %s", service, shown[service], planned[service]))
		}
	}
	if len(differences) > 0 {
		return errors.New("shows " + strings.Join(differences, "; "))
	}
	return nil
}

// decodeShares returns the share of requests that each route takes, under either of Skipper's
// algorithms. complete is false if a route lacks a draw that is among the expected predicates.
func decodeShares(routes []*route, expected layout.Route) (shares map[*route]float64, complete bool) {
	complete = true
	added := make(map[*route][]draw, len(routes))
	for _, r := range routes {
		added[r] = slices.Clone(r.draws)
		for _, p := range expected.Predicates {
			if own, ok := asDraw(p.Name, p.Args); ok {
				if i := slices.Index(added[r], own); i >= 0 {
					added[r] = slices.Delete(added[r], i, i+1)
				} else {
					complete = false
				}
			}
		}
	}

	// Skipper tries the route with most predicates first, and each Traffic draws from what is left.
	ordered := slices.SortedStableFunc(slices.Values(routes), func(a, b *route) int {
		return cmp.Compare(b.trues+len(added[b]), a.trues+len(added[a]))
	})
	shares = make(map[*route]float64, len(routes))
	left := 1.0
	for _, r := range ordered {
		share := left
		if draws := added[r]; len(draws) > 0 {
			if d := draws[len(draws)-1]; d.segment {
				share = d.to - d.from
			} else {
				share = left * d.to
			}
		}
		shares[r] = share
		left = max(0, left-share)
	}
	return shares, complete
}

func describe(route layout.Route) string {
	switch route.Role {
	case layout.RoleSplit:
		return "the weighted route"
	case layout.RoleAssign, layout.RolePin:
		return "the sticky route to " + route.Name
	case layout.RoleHost:
		return "the route for " + route.Name
	case layout.RoleRest, layout.RoleRead, layout.RoleEntry, layout.RoleTry, layout.RoleAsk, layout.RoleServe, layout.RoleRetry:
		return fmt.Sprintf("the %s route to %s for guard.retryOnStable", route.Role, route.Backends[0].Service)
	case layout.RoleSink:
		return "the route that discards unmirrored copies"
	}
	return fmt.Sprintf("the %s route %q to %s", route.Role, route.Name, route.Backends[0].Service)
}
