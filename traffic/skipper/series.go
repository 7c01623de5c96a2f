package skipper

import (
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/types"

	"github.com/ballast-rollouts/ballast/traffic/internal/layout"
)

// Series says whose requests Skipper's metrics count under a route id.
type Series struct {
	Route, Service string
	Via            Via
}

// Via is how requests come to a revision.
type Via string

// The ways.
const (
	ViaWeight Via = "weight"
	ViaHeader Via = "header"
	ViaHost   Via = "host"
	ViaMirror Via = "mirror"
	// ViaRetry has the reads that the revision has failed, with the status of stable's answer.
	ViaRetry Via = "retry"
)

// SeriesOf lists the series of routes that a Skipper is expected to have. An id that is not whole ends in the backend's
// index if byIndex, and otherwise in its Service.
func SeriesOf(want layout.Expectation, byIndex bool) (all []Series) {
	for _, route := range want.Routes {
		via := viaOf(route.Role, route.ByHeader)
		if via == "" {
			continue
		}
		for _, id := range route.IDs {
			for i, backend := range route.Backends {
				series := Series{id, backend.Service, via}
				if byIndex {
					series.Route += strconv.Itoa(i)
				} else if !route.Whole {
					series.Route += layout.Symbol(backend.Service)
				}
				if via == ViaRetry {
					series.Service = route.Failed
				}
				all = append(all, series)
			}
		}
	}
	return all
}

// ForPlainHTTP returns the series of the variant that a route has where Skipper's redirect is turned off.
func (s Series) ForPlainHTTP() Series {
	s.Route += noRedirectSuffix
	return s
}

// Counted says whose answers one Skipper counts under the ids of a Rollout's routes, as it serves them now.
// A route is left out while its Service has no endpoints. So are mirrors and the revisions' hosts.
type Counted struct {
	// Version changes whenever the routes do: their ids, their Services or their weights.
	// Skipper's counters by route id mean the same for as long as it stays the same.
	Version string
	// ByWeight has, by Service, the ids of the routes that get a random share, and ByHeader those of header routes.
	ByWeight, ByHeader map[string][]string
	// Retried are those by which stable answers for another revision. They are listed under that revision,
	// and each of their answers is an error of it, whatever its status.
	Retried []string
}

// Counted reads a Rollout's markers.
func (t *Table) Counted(rollout types.NamespacedName) Counted {
	counted := Counted{ByWeight: map[string][]string{}, ByHeader: map[string][]string{}}
	var version strings.Builder
	for _, r := range t.marked[rollout.String()] {
		marker := r.marker
		version.WriteString(r.id + " " + marker.Fingerprint + "\n")
		via, service := viaOf(marker.Role, marker.ByHeader), serviceOf(r.id, marker.Services)
		if via == ViaRetry && len(marker.Services) == 2 { // stable, and the revision that has failed
			counted.Retried = append(counted.Retried, r.id)
			via, service = viaOf(layout.RoleAsk, marker.ByHeader), marker.Services[1]
		}
		switch {
		case service == "":
		case via == ViaWeight:
			counted.ByWeight[service] = append(counted.ByWeight[service], r.id)
		case via == ViaHeader:
			counted.ByHeader[service] = append(counted.ByHeader[service], r.id)
		}
	}
	counted.Version = version.String()
	return counted
}

// viaOf returns "" for a route that has no answers of a revision counted for it. Skipper counts a read that may be retried
// once: for the entry if a filter answers it, for retry if the revision has failed it, and otherwise for ask.
func viaOf(role layout.Role, byHeader bool) Via {
	switch role {
	case layout.RoleSplit, layout.RoleAssign, layout.RolePin, layout.RoleRest, layout.RoleRead, layout.RoleEntry, layout.RoleAsk:
		if byHeader {
			return ViaHeader
		}
		return ViaWeight
	case layout.RoleHeader:
		return ViaHeader
	case layout.RoleHost:
		return ViaHost
	case layout.RoleMirror:
		return ViaMirror
	case layout.RoleRetry:
		return ViaRetry
	}
	return ""
}
