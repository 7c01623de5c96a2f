package layout

import (
	"net/http"
	"slices"

	"github.com/zalando/skipper/eskip"

	"github.com/ballast-rollouts/ballast/traffic"
)

// justAssigned ends the cookie's value in a request that an assign route hands on to a pin route.
const justAssigned = "-new"

// Sticky returns the Services that clients can be pinned to.
func (l *Layout) Sticky() []string {
	if !l.isSticky() {
		return nil
	}
	var services []string
	for _, backend := range l.plan.Backends {
		services = append(services, backend.Service)
	}
	return services
}

func (l *Layout) isSticky() bool { return l.plan.Stickiness != nil && l.plan.Stickiness.Enabled }

func (l *Layout) cookieName() string {
	return "ballast-" + Digest(l.plan.Namespace, l.plan.Name)[:12]
}

func (l *Layout) cookieValue(service string) string {
	return Digest("cookie", l.plan.Seed, service)[:16]
}

// Pin returns the route for the clients that have a revision's cookie.
func (l *Layout) Pin(rule int, service string) Route {
	return l.marked(l.pin(rule, service, "("+justAssigned+")?"))
}

// ClosedPin is a Pin that has released its clients, and serves only what AssignByLoopback hands on.
func (l *Layout) ClosedPin(rule int, service string) Route {
	return l.marked(l.pin(rule, service, justAssigned))
}

func (l *Layout) pin(rule int, service, ending string) Route {
	cookie := Predicate("Cookie", l.cookieName(), "^"+l.cookieValue(service)+ending+"$")
	return Route{
		Role:       RolePin,
		Name:       service,
		Predicates: l.narrowed(rule, pinTier, cookie),
		Filters:    l.liveFilters(rule),
		Backends:   only(service),
	}
}

// Assign returns the route that serves a revision's share of the clients that no pin route takes,
// and sets their cookie.
func (l *Layout) Assign(rule int, service string) Route {
	return l.marked(l.assign(rule, service, nil, l.liveFilters(rule)))
}

// AssignByLoopback is an Assign that needs no Service: with the backend <loopback>, it hands the
// request on to the revision's pin route.
//
// Where there is none, as on the hosts of Skipper's -enable-kubernetes-east-west, the request must reach the split instead
// of coming round again. Traffic is the one predicate that a filter can turn off: it fails on a cookie with another value.
func (l *Layout) AssignByLoopback(rule int, service string) Route {
	looped := l.cookieName() + "-looped"
	return l.marked(l.assign(rule, service, []*eskip.Predicate{Predicate("Traffic", 1.0, looped, "no")}, []*eskip.Filter{
		filter("dropRequestCookie", l.cookieName()),
		filter("requestCookie", l.cookieName(), l.cookieValue(service)+justAssigned),
		filter("dropRequestCookie", looped),
		filter("requestCookie", looped, "yes"),
	}))
}

func (l *Layout) assign(rule int, service string, more []*eskip.Predicate, filters []*eskip.Filter) Route {
	var from, to traffic.Weight
	for _, backend := range l.plan.Backends {
		from, to = to, to+backend.Weight
		if backend.Service == service {
			break
		}
	}
	segment := Predicate("TrafficSegment", float64(from)/float64(traffic.Full), float64(to)/float64(traffic.Full))
	return Route{
		Role:       RoleAssign,
		Name:       service,
		Predicates: l.narrowed(rule, assignTier, append(more, segment)...),
		Filters:    slices.Concat(l.setCookie(service), filters),
		Backends:   only(service),
	}
}

// setCookie comes before the user's filters. It then sees the response last, so none of those can drop the cookie.
func (l *Layout) setCookie(service string) []*eskip.Filter {
	if !l.isSticky() {
		return nil
	}
	// Skipper's responseCookie would send the cookie to sibling hosts too, and never over plain HTTP.
	cookie := http.Cookie{
		Name: l.cookieName(), Value: l.cookieValue(service),
		Path: "/", HttpOnly: true, MaxAge: int(l.plan.Stickiness.DurationSeconds),
	}
	return []*eskip.Filter{filter("appendResponseHeader", "Set-Cookie", cookie.String())}
}
