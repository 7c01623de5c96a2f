package routegroup

import (
	"slices"
	"strings"

	rgv1 "github.com/szuecs/routegroup-client/apis/zalando.org/v1"
	"github.com/zalando/skipper/eskip"

	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/internal/layout"
	"github.com/ballast-rollouts/ballast/traffic/internal/owned"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// group is a RouteGroup in the making.
type group struct {
	spec   *traffic.RouteGroupSpec
	object *rgv1.RouteGroup
	// entries are its routes, except for those to the user's own backends.
	entries []entry
	// backendNames is by Service, or by shunt and loopback.
	backendNames map[string]string
}

// These stand in the place of a Service.
const (
	shunt    = ""
	loopback = "<loopback>"
)

type entry struct {
	index int
	route layout.Route
}

// generate returns the main RouteGroup, and then those for the revisions' hosts.
//
// A route's id, which labels its metrics, holds its index. So the user's routes keep theirs, and the
// sticky routes come before the managed ones, which come and go.
func (r *Router) generate(plan traffic.Plan) ([]*group, error) {
	if len(plan.Backends) == 0 {
		return nil, owned.ErrNoBackends
	}
	if err := plan.CheckRoutes(); err != nil {
		return nil, err
	}
	source, err := r.source()
	if err != nil {
		return nil, err
	}
	routes := layout.New(source, plan)
	main := r.newGroup(r.options.Main, r.spec.Hosts, source, routes)
	owned.SetProtocol(main.object, plan.Protocols[plan.Backends[0].Service])
	owned.RecordPlaces(main.object, r.places)
	main.setTLS(layout.RoleSplit)
	addForEachRule := func(variants func(rule int) []layout.Route) {
		for i, rule := range source.Rules {
			if rule.Split {
				for _, route := range variants(i) {
					main.add(r.userRoutes()[i], route)
				}
			}
		}
	}
	for _, service := range routes.Sticky() {
		addForEachRule(func(i int) []layout.Route { return []layout.Route{routes.Assign(i, service), routes.Pin(i, service)} })
	}
	addForEachRule(routes.Headers)
	addForEachRule(func(i int) []layout.Route { return slices.Concat(append(routes.Mirrors(i), routes.Sinks(i))...) })
	if routes.Retries() {
		addForEachRule(func(i int) []layout.Route { return append(slices.Concat(routes.Reads(i)...), routes.Rest(i)) })
		main.addInner(source, routes)
	}

	groups := []*group{main}
	for _, host := range plan.Hosts {
		// A RouteGroup without hosts would take the requests for all hosts.
		if len(host.Hosts) > 0 {
			name := owned.ExtraName(plan.Name, layout.RoleHost, host.To.Service)
			group := r.newGroup(name, host.Hosts, source, routes.ForHost(host))
			owned.SetProtocol(group.object, plan.Protocols[host.To.Service])
			owned.AsExtra(group.object, r.spec.TLS)
			group.setTLS(layout.RoleHost)
			groups = append(groups, group)
		}
	}
	return groups, nil
}

// userRoutes spells out the default, since only a listed route can carry a marker.
func (r *Router) userRoutes() []rgv1.RouteGroupRouteSpec { return orCatchAll(r.spec.Routes) }

// orCatchAll gives a RouteGroup without routes the one that Skipper makes of its default backends.
func orCatchAll(routes []rgv1.RouteGroupRouteSpec) []rgv1.RouteGroupRouteSpec {
	if len(routes) == 0 {
		return []rgv1.RouteGroupRouteSpec{{}}
	}
	return routes
}

func (r *Router) source() (source layout.Source, err error) {
	source = layout.Source{Kind: Kind.Name, Spec: k8s.JSON(r.spec), CatchAll: true, Places: r.places}
	for _, route := range r.userRoutes() {
		rule := layout.Rule{Split: len(route.Backends) == 0, Implied: implied(route)}
		if rule.Predicates, err = parseEach(route.Predicates, eskip.ParsePredicates); err != nil {
			return source, err
		}
		if rule.Filters, err = parseEach(route.Filters, eskip.ParseFilters); err != nil {
			return source, err
		}
		source.Rules = append(source.Rules, rule)
	}
	return source, nil
}

func parseEach[T any](texts []string, parse func(string) ([]T, error)) ([]T, error) {
	var all []T
	for _, text := range texts {
		terms, err := parse(text)
		if err != nil {
			return nil, err
		}
		all = append(all, terms...)
	}
	return all, nil
}

func implied(route rgv1.RouteGroupRouteSpec) []*eskip.Predicate {
	var predicates []*eskip.Predicate
	add := func(name, arg string) {
		if arg != "" {
			predicates = append(predicates, layout.Predicate(name, arg))
		}
	}
	add("Path", route.Path)
	add("PathSubtree", route.PathSubtree)
	add("PathRegexp", route.PathRegexp)
	if len(route.Methods) > 0 {
		methods := layout.Predicate("Methods") // Skipper makes a route for each, which ranks the same
		for _, method := range route.Methods {
			methods.Args = append(methods.Args, string(method))
		}
		predicates = append(predicates, methods)
	}
	return predicates
}

func methodsInIDs(route rgv1.RouteGroupRouteSpec) []string {
	if len(route.Methods) == 0 {
		return []string{"all"}
	}
	var methods []string
	for _, method := range route.Methods {
		methods = append(methods, strings.ToLower(string(method)))
	}
	return methods
}

// newGroup returns a RouteGroup with the user's routes.
func (r *Router) newGroup(name string, hosts []string, source layout.Source, routes *layout.Layout) *group {
	g := &group{spec: r.spec, backendNames: map[string]string{}, object: &rgv1.RouteGroup{
		ObjectMeta: owned.Meta(name, r.spec.Metadata, r.options.SyncAnnotations, source.Spec),
		Spec:       rgv1.RouteGroupSpec{Hosts: slices.Clone(hosts)},
	}}
	for i, route := range r.userRoutes() {
		if source.Rules[i].Split {
			g.add(route, routes.Split(i))
			continue
		}
		route = *route.DeepCopy()
		route.Predicates = append(route.Predicates, layout.Print(routes.Lift(i))...)
		g.object.Spec.Routes = append(g.object.Spec.Routes, route)
	}
	for _, backend := range r.spec.AdditionalBackends {
		g.object.Spec.Backends = append(g.object.Spec.Backends, *backend.DeepCopy())
	}
	return g
}

func (g *group) setTLS(role layout.Role) {
	for _, tls := range owned.TLSFor(g.spec.TLS, g.object.Spec.Hosts, role) {
		g.object.Spec.TLS = append(g.object.Spec.TLS, rgv1.RouteGroupTLSSpec(tls))
	}
}

// add appends a variant of one of the user's routes.
func (g *group) add(user rgv1.RouteGroupRouteSpec, route layout.Route) {
	added := rgv1.RouteGroupRouteSpec{
		Path: user.Path, PathSubtree: user.PathSubtree, PathRegexp: user.PathRegexp, Methods: slices.Clone(user.Methods),
		Predicates: layout.Print(route.Predicates),
		Filters:    layout.Print(route.Filters),
	}
	switch {
	case route.Role == layout.RoleSplit || route.Role == layout.RoleHost:
		g.object.Spec.DefaultBackends = g.references(route.Backends)
	case route.Role.IsShunt():
		added.Backends = g.references([]traffic.Backend{{Service: shunt, Weight: traffic.Full}})
	case route.Role == layout.RoleAsk:
		added.Backends = g.references([]traffic.Backend{{Service: loopback, Weight: traffic.Full}})
	default:
		added.Backends = g.references(route.Backends)
	}
	g.entries = append(g.entries, entry{index: len(g.object.Spec.Routes), route: route})
	g.object.Spec.Routes = append(g.object.Spec.Routes, added)
}

// addInner appends the routes that retried reads pass through.
func (g *group) addInner(source layout.Source, routes *layout.Layout) {
	// Skipper redirects plain HTTP on every route that does not test this header, so a route that lets it in needs inner ones that do.
	const proto = "X-Forwarded-Proto"
	letsPlainHTTPIn := strings.Contains(strings.ToLower(source.Spec), strings.ToLower(proto))
	for _, route := range slices.Concat(routes.Inner()...) {
		if g.add(rgv1.RouteGroupRouteSpec{}, route); letsPlainHTTPIn {
			route.Predicates = append(slices.Clip(route.Predicates), layout.Predicate("Header", proto, "http"), layout.Predicate("Weight", 1.0))
			g.add(rgv1.RouteGroupRouteSpec{}, route)
		}
	}
}

// references gives weights in percent where that is exact, and otherwise in hundredths.
func (g *group) references(backends []traffic.Backend) []rgv1.RouteGroupBackendReference {
	unit := 100
	if slices.ContainsFunc(backends, func(backend traffic.Backend) bool { return backend.Weight%100 != 0 }) {
		unit = 1
	}
	var references []rgv1.RouteGroupBackendReference
	for _, backend := range backends {
		references = append(references, rgv1.RouteGroupBackendReference{
			BackendName: g.declare(backend.Service),
			Weight:      int(backend.Weight) / unit,
		})
	}
	return references
}

// declare returns the name of the backend for a Service, a shunt or a loopback, and adds it if it is new.
func (g *group) declare(service string) string {
	if name, declared := g.backendNames[service]; declared {
		return name
	}
	backend := rgv1.RouteGroupBackend{Name: "discard", Type: rgv1.ShuntRouteGroupBackend}
	if service == loopback {
		backend = rgv1.RouteGroupBackend{Name: "again", Type: rgv1.LoopbackRouteGroupBackend}
	} else if service != shunt {
		backend = rgv1.RouteGroupBackend{
			Name: service, Type: rgv1.ServiceRouteGroupBackend,
			ServiceName: service, ServicePort: int(g.spec.BackendPort),
			Algorithm: rgv1.BackendAlgorithmType(g.spec.LBAlgorithm),
		}
	}
	// Skipper drops a RouteGroup with two backends of one name, and the user cannot foresee ours.
	for indexOf(g.spec.AdditionalBackends, backend.Name) >= 0 {
		backend.Name = "ballast." + backend.Name
	}
	g.backendNames[service] = backend.Name
	g.object.Spec.Backends = append(g.object.Spec.Backends, backend)
	return backend.Name
}
