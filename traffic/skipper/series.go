package skipper

import (
	"strconv"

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
		via := viaOf(route.Route)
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

// viaOf returns "" for a route that has no answers of a revision counted for it.
func viaOf(route layout.Route) Via {
	switch route.Role {
	case layout.RoleSplit, layout.RoleAssign, layout.RolePin, layout.RoleRest, layout.RoleRead, layout.RoleEntry, layout.RoleAsk:
		if route.ByHeader {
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
