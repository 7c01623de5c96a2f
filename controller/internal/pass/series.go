package pass

import (
	"strings"
	"sync/atomic"
	"time"

	"github.com/ballast-rollouts/ballast/core/names"
	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/skipper"
)

// RevisionRoute says whose requests Skipper counts under a route id. A RouteGroup's ids are positions, which pass
// from one revision to the next.
type RevisionRoute struct {
	Route, Revision string
	Via             skipper.Via
	// Since is when this controller first wrote or found it so.
	Since time.Time
}

// revisionRoutes are read by a scrape while a pass replaces them.
type revisionRoutes struct {
	list atomic.Pointer[[]RevisionRoute]
	// routers is how many made the list. It is 0 if the list may lack some.
	routers int
}

// RevisionRoutes returns the routes as the last pass left them. It is safe to call during a pass.
func (m *Memory) RevisionRoutes() []RevisionRoute {
	if list := m.routes.list.Load(); list != nil {
		return *list
	}
	return nil
}

// noteRoutes follows a write of a plan. If that has failed, a route may be the old plan's or the new one's, so only those of both stay.
func (m *Memory) noteRoutes(routers []skipper.Router, plan traffic.Plan, wrote, failed bool, now time.Time) {
	if !wrote && !failed && len(routers) > 0 && m.routes.routers == len(routers) {
		return
	}
	before := map[string]RevisionRoute{}
	for _, route := range m.RevisionRoutes() {
		before[route.Route] = route
	}
	var list []RevisionRoute
	listed := map[string]bool{} // ids do not tell /a.b from /a-b
	for _, router := range routers {
		for _, series := range router.Series(throughOwnServices(plan)) {
			route := RevisionRoute{series.Route, strings.TrimPrefix(series.Service, names.Child(plan.Name, "")), series.Via, now}
			old := before[route.Route]
			same := old.Revision == route.Revision && old.Via == route.Via
			if same {
				route = old
			}
			if !listed[route.Route] && (same || !failed) {
				list, listed[route.Route] = append(list, route), true
			}
		}
	}
	m.routes.list.Store(&list)
	if m.routes.routers = len(routers); failed {
		m.routes.routers = 0
	}
}
