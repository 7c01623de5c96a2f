// Package skipper reads the routes that a Skipper serves. A Finder fetches some Rollouts' routes as a Table, which tells
// whether a plan or a trial has reached that Skipper, and whose requests its metrics count.
package skipper

import (
	"slices"
	"strconv"
	"strings"

	"github.com/ballast-rollouts/ballast/traffic/internal/layout"
)

// Skipper adds variants of a route for requests that came over plain HTTP.
const (
	redirectSuffix   = "_https_redirect"
	noRedirectSuffix = "_disable" + redirectSuffix
)

// Table is the routes of one Skipper at one moment. It is safe for concurrent use.
type Table struct {
	// routes are sorted by id.
	routes []route
	// marked has the routes that carry a marker, by the Rollout's namespace/name.
	marked map[string][]*route
}

// route is what Ballast needs to know of a Skipper route.
type route struct {
	id string
	// marker is nil in others' routes, and where Skipper replaces the filters: in a redirect, and
	// when there are no endpoints.
	marker      *layout.Marker
	noEndpoints bool
	draws       []draw
	// trues counts the True predicates by which Skipper orders the backends of a split.
	trues int
}

// draw is a Traffic predicate, whose chance is to, or a TrafficSegment.
type draw struct {
	segment  bool
	from, to float64
}

func asDraw(name string, args []any) (draw, bool) {
	number := func(i int) float64 {
		n, _ := args[i].(float64)
		return n
	}
	switch {
	case name == "Traffic" && len(args) > 0:
		return draw{to: number(0)}, true
	case name == "TrafficSegment" && len(args) == 2:
		return draw{segment: true, from: number(0), to: number(1)}, true
	}
	return draw{}, false
}

func (r *route) addPredicate(name string, args []any) {
	if d, ok := asDraw(name, args); ok {
		r.draws = append(r.draws, d)
	} else if name == "True" {
		r.trues++
	}
}

// maxMarkerBytes is far above what Ballast writes. It keeps a table small whatever others put into their comments.
const maxMarkerBytes = 16 << 10

func (r *route) addFilter(name string, listed []any) {
	if name != layout.MarkerFilter && name != "inlineContent" {
		return
	}
	var args []string
	size := 0
	for _, arg := range listed {
		text, isText := arg.(string)
		if size += len(text) + len(`"", `); !isText || size > maxMarkerBytes {
			return
		}
		args = append(args, strings.Clone(text)) // or it would keep its whole line alive
	}
	if name != layout.MarkerFilter {
		r.noEndpoints = r.noEndpoints || slices.Equal(args, []string{"no endpoints"})
	} else if marker := layout.ParseMarker(args); marker != nil {
		r.marker = marker
	}
}

// setBackend comes after the filters, with the first endpoint.
func (r *route) setBackend(address string) {
	// Where its EndpointSlices lack a Service's port, Skipper sends requests to port 0.
	r.noEndpoints = (r.noEndpoints && r.marker == nil) || strings.HasSuffix(address, ":0")
}

func newTable(routes []route) *Table {
	slices.SortFunc(routes, func(a, b route) int { return strings.Compare(a.id, b.id) })
	t := &Table{routes: routes, marked: map[string][]*route{}}
	for i, r := range routes {
		if r.marker != nil && !isForeign(r.id, r.marker.Rollout) {
			t.marked[r.marker.Rollout] = append(t.marked[r.marker.Rollout], &routes[i])
		}
	}
	return t
}

// isForeign reports whether Skipper made a route from an object outside the Rollout's namespace. Anyone can
// copy a marker into their own filters, and their answers must not count for or against the Rollout.
func isForeign(id, rollout string) bool {
	namespace, _, _ := strings.Cut(rollout, "/")
	rest, fromCluster := strings.CutPrefix(id, "kube")
	rest = strings.TrimPrefix(rest, "ew") // an east-west variant
	return fromCluster && !slices.ContainsFunc([]string{"_", "_rg__", "_rg__internal_"}, func(kind string) bool {
		return strings.HasPrefix(rest, kind+layout.Symbol(namespace)+"__")
	})
}

// beginning returns the routes whose ids begin with prefix, without the variants for plain HTTP.
func (t *Table) beginning(prefix string) []*route {
	i, _ := slices.BinarySearchFunc(t.routes, prefix, func(r route, prefix string) int { return strings.Compare(r.id, prefix) })
	var found []*route
	for ; i < len(t.routes) && strings.HasPrefix(t.routes[i].id, prefix); i++ {
		if !strings.HasSuffix(t.routes[i].id, redirectSuffix) {
			found = append(found, &t.routes[i])
		}
	}
	return found
}

// serviceOf picks the Service that an id ends with: by name for an Ingress, by index for a RouteGroup.
func serviceOf(id string, services []string) string {
	if len(services) == 1 {
		return services[0]
	}
	id = strings.TrimSuffix(id, noRedirectSuffix)
	for _, service := range services {
		if strings.HasSuffix(id, "__"+layout.Symbol(service)) {
			return service
		}
	}
	if i, err := strconv.Atoi(id[strings.LastIndexByte(id, '_')+1:]); err == nil && i >= 0 && i < len(services) {
		return services[i]
	}
	return ""
}
