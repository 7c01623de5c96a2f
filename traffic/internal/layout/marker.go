package layout

import (
	"slices"
	"strconv"
	"strings"

	"github.com/zalando/skipper/eskip"
)

// MarkerFilter is the filter that carries a Marker. Skipper lists it but does not run it.
const MarkerFilter = "comment"

const (
	markerTag = "ballast"
	// byHeader goes before the role of a route that is ByHeader.
	byHeader = "header-"
)

// Marker says whose a route is and what it was made from. Skipper's own listing does not: its ids are
// ambiguous, and a RouteGroup's routes name no Service.
type Marker struct {
	// Rollout is namespace/name.
	Rollout     string
	Kind        string
	Role        Role
	ByHeader    bool
	Fingerprint string
	// Services are in the order of the backends. A retry route has the one that failed after them.
	Services []string
}

// ParseMarker reads the arguments of a MarkerFilter. It returns nil for anyone else's comment.
func ParseMarker(args []string) *Marker {
	if len(args) < 5 || args[0] != markerTag {
		return nil
	}
	role, isByHeader := strings.CutPrefix(args[3], byHeader)
	return &Marker{Rollout: args[1], Kind: args[2], Role: Role(role), ByHeader: isByHeader, Fingerprint: args[4], Services: args[5:]}
}

// RoleOf returns the role that a filter in eskip names, or "" if it is no marker.
func RoleOf(text string) Role {
	filters, _ := eskip.ParseFilters(text)
	if len(filters) != 1 || filters[0].Name != MarkerFilter {
		return ""
	}
	var args []string
	for _, arg := range filters[0].Args {
		word, _ := arg.(string)
		args = append(args, word)
	}
	if marker := ParseMarker(args); marker != nil {
		return marker.Role
	}
	return ""
}

func (l *Layout) marked(route Route) Route {
	rollout := l.plan.Namespace + "/" + l.plan.Name
	parts := slices.Concat([]string{rollout, l.source.Spec, route.Name}, Print(route.Predicates), Print(route.Filters))
	for _, backend := range route.Backends {
		parts = append(parts, backend.Service, strconv.Itoa(int(backend.Weight)))
	}
	if route.Role == RoleSplit {
		// A managed route that has lost its endpoints has no marker of its own to show that it is stale.
		for _, managed := range l.plan.Routes {
			parts = append(parts, managed.Name(), managed.To.Service)
		}
	}
	route.Fingerprint = Digest(parts...)[:12]

	role := string(route.Role)
	if route.ByHeader {
		role = byHeader + role
	}
	marker := filter(MarkerFilter, markerTag, rollout, l.source.Kind, role, route.Fingerprint)
	for _, backend := range route.Backends {
		marker.Args = append(marker.Args, backend.Service)
	}
	if route.Failed != "" {
		marker.Args = append(marker.Args, route.Failed)
	}
	route.Filters = slices.Concat(route.Filters, []*eskip.Filter{marker})
	return route
}

// Expectation is what a Skipper lists once it has loaded a Rollout's objects of one kind.
type Expectation struct {
	// Rollout is namespace/name.
	Rollout string
	Kind    string
	Routes  []Expected
	// ExtraIDs begin the ids of all routes of the Rollout's extra objects, past and present.
	ExtraIDs []string
}

// Expected is a Route and its place in Skipper's listing.
type Expected struct {
	Route
	// IDs are the ways in which its ids may begin. What follows names the backend: its index, its
	// Service, or nothing.
	IDs []string
	// Whole says that nothing follows.
	Whole bool
	// NotIDs begin the ids of other routes, which begin in those ways too.
	NotIDs []string
}
