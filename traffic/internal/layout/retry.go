package layout

import (
	"slices"
	"strconv"

	"github.com/zalando/skipper/eskip"

	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/rank"
)

// Skipper can route a request anew when its answer has some status, but only from a route that got an answer: a refused
// connection skips such filters. So a read that may be retried begins at a <shunt>, whose 404 starts it on its way:
//
//	entry   the user's predicates -> the user's filters -> on 404 to try -> <shunt>
//	try     on any 5xx to retry -> on 404 to ask -> <shunt>
//	ask     to serve -> <loopback>
//	serve   the revision
//	retry   stable
//
// The last four are the inner routes, each under a path of its own. ask is there for a revision without endpoints, whose
// 502 would end the request if it were not given inside a <loopback>. Skipper counts the answer for ask or for retry.
const (
	// No client can send this header: Go's HTTP/1 server takes it out, and HTTP/2 forbids it. Nor does a backend get it.
	markHeader, markValue = "Transfer-Encoding", "chunked"
	// The request's path waits in the state bag, where only a <dynamic> backend would look. It passes through pathHeader on
	// the way in and out. If it stayed there, backends would see it, and a path with %0A could not be sent.
	pathHeader, pathKey = "X-Ballast-Path", "backend:dynamic:scheme"

	// readRise is how far a route for reads can stand above its tier: its 2 predicates, 1 for a share or a cookie, and 1 for an upgrade.
	readRise = 4
)

// Retries reports whether the plan has any read answered a second time.
func (l *Layout) Retries() bool { return l.plan.Retry != nil }

// Rest returns the route that gives stable the reads which none of Reads takes. Left to the split, the others would get a second draw.
func (l *Layout) Rest(rule int) Route {
	stable := l.plan.Retry.Stable
	return l.marked(Route{
		Role:       RoleRest,
		Name:       stable,
		Predicates: onlyReads(l.narrowed(rule, assignTier)),
		Filters:    slices.Concat(l.setCookie(stable), l.liveFilters(rule)),
		Backends:   only(stable),
	})
}

// Reads returns a group for each way by which a rule's reads reach another revision than stable. The group holds a route straight
// to the revision and, if that is retried, an entry. The first route is then only for upgrades, since Skipper panics at the end
// of a WebSocket that it has routed twice.
func (l *Layout) Reads(rule int) (groups [][]Route) {
	for _, read := range l.ways(rule) {
		if !l.plan.Retry.Covers(read.Backends[0].Service) {
			groups = append(groups, []Route{l.marked(read)})
			continue
		}
		entry := read
		entry.Role, entry.Filters = RoleEntry, slices.Concat(l.source.Rules[rule].ImpliedFilters, read.Filters, enter(l.innerPath(rule, read)))
		read.Predicates = withHeader(slices.Clip(read.Predicates), "Upgrade", traffic.StringMatch{Regex: "."})
		if rank.Priority(read.Predicates) == rank.Priority(entry.Predicates) {
			read.Predicates = append(read.Predicates, weight(1)...) // a second test of one header adds no priority
		}
		groups = append(groups, []Route{l.marked(read), l.marked(entry)})
	}
	return groups
}

// ways narrows to reads the routes for the other revisions' shares and, where those are retried, for their cookies and headers.
func (l *Layout) ways(rule int) (ways []Route) {
	for _, backend := range l.plan.Backends {
		if backend.Service != l.plan.Retry.Stable {
			ways = append(ways, l.assign(rule, backend.Service, weight(1), l.liveFilters(rule)))
		}
		if l.plan.Retry.Covers(backend.Service) && l.isSticky() {
			ways = append(ways, l.pin(rule, backend.Service, ""))
		}
	}
	ways = append(ways, without(l.headerRoutes(rule), func(header Route) bool { return !l.plan.Retry.Covers(header.Backends[0].Service) })...)
	for i, way := range ways {
		ways[i].Role, ways[i].Name, ways[i].ByHeader = RoleRead, string(way.Role)+" "+way.Name, way.Role == RoleHeader
		ways[i].Predicates = onlyReads(way.Predicates)
	}
	return ways
}

// Inner returns the routes that the entries lead to, in groups that begin with a route to a Service. Their Name is the
// path that they are under.
func (l *Layout) Inner() (groups [][]Route) {
	seen := map[string]bool{}
	for i, rule := range l.source.Rules {
		for _, way := range l.ways(i) {
			if path := l.innerPath(i, way); rule.Split && l.plan.Retry.Covers(way.Backends[0].Service) && !seen[path] {
				seen[path], groups = true, append(groups, l.innerOf(rule, way, path)...)
			}
		}
	}
	return groups
}

// innerPath changes with all that an entry relies on, so old and new inner routes can stand side by side. Most rules share
// theirs. Header routes have their own, since the guard counts them apart.
func (l *Layout) innerPath(rule int, way Route) string {
	parts := []string{l.plan.Namespace, l.plan.Name, l.source.Kind, way.Backends[0].Service, l.plan.Retry.Stable, strconv.FormatBool(way.ByHeader)}
	return "/.ballast/" + Digest(append(parts, Print(l.source.Rules[rule].ofBackend())...)...)[:12]
}

func (l *Layout) innerOf(rule Rule, way Route, path string) [][]Route {
	inner := func(role Role, filters ...*eskip.Filter) Route {
		route := Route{
			Role: role, Name: path, Filters: filters, Backends: way.Backends, ByHeader: way.ByHeader,
			Predicates: []*eskip.Predicate{Predicate("Path", step(path, role)), Predicate("Header", markHeader, markValue)},
		}
		if role == RoleRetry {
			route.Backends, route.Failed = only(l.plan.Retry.Stable), way.Backends[0].Service
		}
		return l.marked(route)
	}
	arrive := slices.Concat(rule.ofBackend(), restorePath(), []*eskip.Filter{
		filter("setRequestHeader", "Host", "${request.header.Host}"), // only there if one of the user's filters has set it
	})
	var onError []*eskip.Filter
	for status := 500; status < 600; status++ {
		onError = append(onError, filter("loopbackIfStatus", float64(status), step(path, RoleRetry)))
	}
	return [][]Route{
		{
			inner(RoleServe, arrive...),
			inner(RoleTry, append(onError, goOn(path, RoleAsk))...), // the last filter sees the response first
			inner(RoleAsk, filter("setPath", step(path, RoleServe))),
		},
		{inner(RoleRetry, arrive...)},
	}
}

func step(path string, role Role) string { return path + "/" + string(role) }

// goOn leaves a <shunt> for an inner route.
func goOn(path string, to Role) *eskip.Filter {
	return filter("loopbackIfStatus", 404.0, step(path, to))
}

// onlyReads leaves out a GET with a body, which could not be sent twice.
func onlyReads(predicates []*eskip.Predicate) []*eskip.Predicate {
	return slices.Concat(predicates, []*eskip.Predicate{Predicate("Methods", "GET", "HEAD"), Predicate("ContentLengthBetween", 0.0, 1.0)})
}

// enter ends the filters of an entry. Restoring the path changes nothing here. But a Skipper that lacks one of the inner
// routes' filters then drops the entry too, and leaves its reads to stable.
func enter(path string) []*eskip.Filter {
	return slices.Concat([]*eskip.Filter{
		filter("setRequestHeader", pathHeader, "/"), // the next one skips an empty path, and would keep a client's value
		filter("setRequestHeader", pathHeader, "${request.path}"),
		filter("setDynamicBackendSchemeFromHeader", pathHeader),
	}, restorePath(), []*eskip.Filter{filter("setRequestHeader", markHeader, markValue), goOn(path, RoleTry)})
}

func restorePath() []*eskip.Filter {
	return []*eskip.Filter{
		filter("setContextRequestHeader", pathHeader, pathKey),
		filter("setPath", "${request.header."+pathHeader+"}"),
		filter("dropRequestHeader", pathHeader),
	}
}

// ofBackend returns the rule's filters that have an effect only on the route with the endpoints.
func (r Rule) ofBackend() []*eskip.Filter {
	return without(r.Filters, func(f *eskip.Filter) bool {
		return f.Name != "preserveHost" && f.Name != "fadeIn" && f.Name != "endpointCreated"
	})
}
