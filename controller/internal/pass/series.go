package pass

import (
	"strings"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/ballast-rollouts/ballast/core/names"
	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/skipper"
)

// RevisionRoute says whose requests Skipper counts under a route id. A RouteGroup's ids are positions, which pass
// from one revision to the next.
type RevisionRoute struct {
	Route, Revision string
	Via             skipper.Via
	// Since is when this controller first wrote or found it so, and Until when that ended, if it has.
	Since, Until time.Time
}

// Linger is how long the metrics show what is over. It covers a change of leader and a few scrapes after it.
const Linger = 5 * time.Minute

// revisionRoutes are read by a scrape while a pass replaces them.
type revisionRoutes struct {
	list atomic.Pointer[[]RevisionRoute]
	// routers is how many made the list. It is 0 if the list may lack some.
	routers int
}

// RevisionRoutes returns the routes as the last pass left them, and those that had lately ended. It is safe to call during a pass.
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
		if route.Until.IsZero() {
			before[route.Route] = route
		}
	}
	var list []RevisionRoute
	listed := map[string]bool{} // ids do not tell /a.b from /a-b
	for _, router := range routers {
		for _, series := range router.Series(throughOwnServices(plan)) {
			route := RevisionRoute{Route: series.Route, Revision: strings.TrimPrefix(series.Service, names.Child(plan.Name, "")), Via: series.Via, Since: now}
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
	list = append(list, endedRoutes(m.RevisionRoutes(), list, now)...)
	m.routes.list.Store(&list)
	if m.routes.routers = len(routers); failed {
		m.routes.routers = 0
	}
}

// endedRoutes returns those of the earlier routes that are over, but not for long. Of one that has ended twice, only the later end is kept.
func endedRoutes(earlier, live []RevisionRoute, now time.Time) (ended []RevisionRoute) {
	goesOn, listed := sets.New(live...), sets.Set[RevisionRoute]{}
	for _, route := range earlier { // the newest come first
		if goesOn.Has(route) {
			continue
		}
		if route.Until.IsZero() {
			route.Until = now
		}
		if id := (RevisionRoute{Route: route.Route, Revision: route.Revision, Via: route.Via}); !listed.Has(id) && now.Sub(route.Until) < Linger {
			ended = append(ended, route)
			listed.Insert(id)
		}
	}
	return ended
}
