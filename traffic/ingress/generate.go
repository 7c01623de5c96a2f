package ingress

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/zalando/skipper/eskip"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/internal/layout"
	"github.com/ballast-rollouts/ballast/traffic/internal/owned"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// Skipper's annotations.
const (
	predicateKey = "zalando.org/skipper-predicate"
	filterKey    = "zalando.org/skipper-filter"
	routesKey    = "zalando.org/skipper-routes"
	ratelimitKey = "zalando.org/ratelimit"
	pathModeKey  = "zalando.org/skipper-ingress-path-mode"
	redirectKey  = "zalando.org/skipper-ingress-redirect"
	algorithmKey = "zalando.org/skipper-loadbalancer"

	defaultPathMode = "kubernetes-ingress"
	pathRegexpMode  = "path-regexp"
	pathPrefixMode  = "path-prefix"
)

// mainRule is the rule for the Ingress's own path. The routes in the user's routesKey follow it.
const mainRule = 0

// generator makes the Ingresses for one plan.
type generator struct {
	*Router
	plan        traffic.Plan
	annotations map[string]string
	pathMode    string
	source      layout.Source
	routes      *layout.Layout
	userRoutes  []*eskip.Route
}

// generated is an Ingress and the routes that it stands for.
type generated struct {
	object *networkingv1.Ingress
	route  layout.Route
	// raw are at the head of its routesKey annotation.
	raw []layout.Route
}

func objects(ingresses []generated) []k8s.Object {
	var objects []k8s.Object
	for _, ingress := range ingresses {
		objects = append(objects, ingress.object)
	}
	return objects
}

func (r *Router) newGenerator(plan traffic.Plan) (*generator, error) {
	if len(plan.Backends) == 0 {
		return nil, owned.ErrNoBackends
	}
	if err := plan.CheckRoutes(); err != nil {
		return nil, err
	}
	g := &generator{Router: r, plan: plan, annotations: r.annotations()}
	g.pathMode = pathMode(g.annotations, r.options.PathMode)
	rule := layout.Rule{Split: true}
	var err error
	if rule.Predicates, err = eskip.ParsePredicates(g.annotations[predicateKey]); err != nil {
		return nil, fmt.Errorf("%s: %w", predicateKey, err)
	}
	if rule.Filters, err = eskip.ParseFilters(g.annotations[filterKey]); err != nil {
		return nil, fmt.Errorf("%s: %w", filterKey, err)
	}
	if rule.ImpliedFilters, err = eskip.ParseFilters(g.annotations[ratelimitKey]); err != nil {
		return nil, fmt.Errorf("%s: %w", ratelimitKey, err)
	}
	g.source = layout.Source{Kind: Kind.Name, Spec: k8s.JSON(r.spec), Rules: []layout.Rule{rule}, Places: r.places}
	if text := g.annotations[routesKey]; text != "" {
		if err := g.addUserRoutes(text); err != nil {
			return nil, fmt.Errorf("%s: %w", routesKey, err)
		}
	}
	g.routes = layout.New(g.source, plan)
	return g, nil
}

// parseRoutes reads the routesKey annotation. Every route gets an id.
func parseRoutes(text string) ([]*eskip.Route, error) {
	routes, err := eskip.Parse(text)
	for i, route := range routes {
		// Canonical leaves headers in map order, which would change the Ingress on every pass.
		routes[i] = eskip.Canonical(route)
		slices.SortFunc(routes[i].Predicates, func(a, b *eskip.Predicate) int { return strings.Compare(a.String(), b.String()) })
		routes[i].Id = cmp.Or(route.Id, "route")
	}
	return routes, err
}

func (g *generator) addUserRoutes(text string) error {
	routes, err := parseRoutes(text)
	for _, route := range routes {
		g.userRoutes = append(g.userRoutes, route)

		// Skipper replaces these with the Ingress's own, so they make the route no more specific.
		effective := slices.DeleteFunc(slices.Clone(route.Predicates), func(p *eskip.Predicate) bool {
			return p.Name == "Host" || p.Name == "PathRegexp" && allRegexps(g.paths(), g.pathMode)
		})
		g.source.Rules = append(g.source.Rules, layout.Rule{Predicates: effective})
	}
	return err
}

func (g *generator) all() []generated {
	return slices.Concat([]generated{g.main()}, g.pins(), g.others(), g.underReads(), g.reads())
}

// main returns the Ingress with the weights. An Ingress cannot set a cookie that depends on the
// backend, so with stickiness its raw routes divide the new clients, in the same write.
func (g *generator) main() generated {
	var raw []layout.Route
	for _, service := range g.routes.Sticky() {
		raw = append(raw, g.alsoForPlainHTTP(g.routes.AssignByLoopback(mainRule, service))...)
	}
	main := g.ingress(g.options.Main, g.spec.Hosts, g.routes.Split(mainRule), append(raw, g.routes.Sinks(mainRule)...)...)

	main.object.Annotations[g.options.WeightsKey] = weightsAnnotation(g.plan.Backends)
	owned.RecordPlaces(main.object, g.places)
	return main
}

// weightsAnnotation is in percent, or in hundredths if a weight is 0.01%. Skipper adds 0.01, 64.04 and 35.95 up to a little over 100,
// and prints the first one's share as 9.999999999999999e-05. No Skipper behind routesrv can parse a table with that in it.
func weightsAnnotation(backends []traffic.Backend) string {
	inHundredths := slices.ContainsFunc(backends, func(backend traffic.Backend) bool { return backend.Weight == 1 })
	var weights []string
	for _, backend := range backends {
		weight := backend.Weight.Percent()
		if inHundredths {
			weight = float64(backend.Weight)
		}
		weights = append(weights, strconv.Quote(backend.Service)+":"+strconv.FormatFloat(weight, 'f', -1, 64))
	}
	return "{" + strings.Join(weights, ",") + "}"
}

// alsoForPlainHTTP keeps a raw route in its place where Skipper's redirect is off. Skipper then raises all other routes for plain HTTP.
func (g *generator) alsoForPlainHTTP(route layout.Route) []layout.Route {
	if g.annotations[redirectKey] != "false" || g.handlesPlainHTTP() {
		return []layout.Route{route}
	}
	raised := route
	raised.Predicates = slices.Concat(route.Predicates, []*eskip.Predicate{
		layout.Predicate("HeaderRegexp", "X-Forwarded-Proto", "^http$"), layout.Predicate("Weight", 1000.0),
	})
	return []layout.Route{route, raised}
}

// handlesPlainHTTP reports whether Skipper makes no variant of the main Ingress's routes for plain HTTP. It looks for this very text.
func (g *generator) handlesPlainHTTP() bool {
	return strings.Contains(g.annotations[predicateKey]+g.annotations[routesKey], `Header("X-Forwarded-Proto"`)
}

func (g *generator) pins() []generated {
	var pins []generated
	for _, service := range g.routes.Sticky() {
		pins = append(pins, g.extra(g.routes.Pin(mainRule, service), g.routes.Sinks(mainRule)...))
	}
	return pins
}

func (g *generator) closedPin(service string) generated {
	return g.extra(g.routes.ClosedPin(mainRule, service), g.routes.Sinks(mainRule)...)
}

// others returns the Ingresses for header routes, mirrors and the revisions' hosts.
func (g *generator) others() []generated {
	var others []generated
	for _, route := range g.routes.Headers(mainRule) {
		others = append(others, g.extra(route))
	}
	for _, group := range g.routes.Mirrors(mainRule) {
		mirror := g.extra(group[0], group[1:]...)
		delete(mirror.object.Annotations, ratelimitKey)
		others = append(others, mirror)
	}
	for _, host := range g.plan.Hosts {
		if len(host.Hosts) > 0 {
			name := owned.ExtraName(g.plan.Name, layout.RoleHost, host.To.Service)
			others = append(others, g.ingress(name, host.Hosts, g.routes.ForHost(host).Split(mainRule)))
		}
	}
	return others
}

func (g *generator) extra(route layout.Route, raw ...layout.Route) generated {
	return g.ingress(owned.ExtraName(g.plan.Name, route.Role, route.Name, strconv.Itoa(route.Alternative)), g.spec.Hosts, route, raw...)
}

func (g *generator) ingress(name string, hosts []string, route layout.Route, raw ...layout.Route) generated {
	object := &networkingv1.Ingress{ObjectMeta: owned.Meta(name, g.spec.Metadata, g.options.SyncAnnotations, g.source.Spec)}
	if name != g.options.Main {
		owned.AsExtra(object, g.spec.TLS)
	}
	for _, tls := range owned.TLSFor(g.spec.TLS, hosts, route.Role) {
		object.Spec.TLS = append(object.Spec.TLS, networkingv1.IngressTLS(tls))
	}
	if g.spec.IngressClassName != nil {
		object.Spec.IngressClassName = new(*g.spec.IngressClassName)
	}
	for _, host := range hosts {
		object.Spec.Rules = append(object.Spec.Rules, rule(host, g.paths(), g.spec.BackendPort, route.Backends...))
	}
	owned.SetProtocol(object, g.plan.Protocols[route.Backends[0].Service])
	delete(object.Annotations, g.options.WeightsKey)
	if g.places[mainRule].Path != "" && route.Role != layout.RoleHost {
		// A Skipper that defaults to path-prefix would put the neighbour's path in the place of this one.
		object.Annotations[pathModeKey] = g.pathMode
	}
	for key, text := range map[string]string{
		predicateKey: strings.Join(layout.Print(route.Predicates), " && "),
		filterKey:    strings.Join(layout.Print(route.Filters), " -> "),
		routesKey:    g.rawRoutes(route.Role, raw),
	} {
		if object.Annotations[key] = text; text == "" {
			delete(object.Annotations, key)
		}
	}
	return generated{object: object, route: route, raw: raw}
}

func rule(host string, paths []networkingv1.HTTPIngressPath, backendPort intstr.IntOrString, backends ...traffic.Backend) networkingv1.IngressRule {
	port := networkingv1.ServiceBackendPort{Number: backendPort.IntVal}
	if backendPort.Type == intstr.String {
		port = networkingv1.ServiceBackendPort{Name: backendPort.StrVal}
	}
	http := &networkingv1.HTTPIngressRuleValue{}
	for _, path := range paths {
		for _, backend := range backends {
			path.Backend.Service = &networkingv1.IngressServiceBackend{Name: backend.Service, Port: port}
			http.Paths = append(http.Paths, path)
		}
	}
	return networkingv1.IngressRule{Host: host, IngressRuleValue: networkingv1.IngressRuleValue{HTTP: http}}
}

// rawRoutes returns the routesKey annotation. The user's own routes stand once for each host.
func (g *generator) rawRoutes(role layout.Role, raw []layout.Route) string {
	if role == layout.RoleHost {
		return g.annotations[routesKey]
	}
	var routes []*eskip.Route
	for _, route := range raw {
		backend := eskip.BackendType(eskip.LoopBackend)
		if route.Role.IsShunt() {
			backend = eskip.ShuntBackend
		}
		routes = append(routes, &eskip.Route{Id: rawID(route), Predicates: route.Predicates, Filters: route.Filters, BackendType: backend})
	}
	if role == layout.RoleSplit || role == layout.RoleRest {
		untouched := len(raw) == 0
		for i, route := range g.userRoutes {
			lifted, lift := *route, g.routes.Lift(mainRule+1+i)
			lifted.Predicates = slices.Concat(route.Predicates, lift)
			routes = append(routes, &lifted)
			untouched = untouched && lift == nil
		}
		if untouched {
			return g.annotations[routesKey]
		}
	}
	return eskip.String(routes...)
}

// rawID names the Service, so that a route's metrics never pass from one revision to another.
// It need not be unique: Skipper adds the index.
func rawID(route layout.Route) string {
	if route.Role == layout.RoleSink {
		return "ballast_sink"
	}
	return "ballast_" + string(route.Role) + "_" + layout.Symbol(route.Backends[0].Service)
}

// expected lists the routes that Skipper makes of the Ingress.
func (g generated) expected(namespace string) (routes []layout.Expected) {
	for _, rule := range g.object.Spec.Rules {
		var paths []string
		for _, path := range rule.HTTP.Paths {
			paths = append(paths, path.Path)
		}
		paths = slices.Compact(paths)
		add := func(route layout.Route, before, after string, whole bool) {
			var ids []string
			for _, path := range paths {
				ids = append(ids, routeID(namespace, g.object.Name, "%s%s%s", before, path, after))
			}
			for _, id := range ids {
				// The ids for /a/ begin as those for /a do.
				longer := slices.DeleteFunc(slices.Clone(ids), func(other string) bool { return other == id || !strings.HasPrefix(other, id) })
				routes = append(routes, layout.Expected{Route: route, IDs: []string{id}, Whole: whole, NotIDs: longer})
			}
		}
		add(g.route, "__"+rule.Host+"__", "__", false)
		for i, route := range g.raw {
			add(route, fmt.Sprintf("_%s_%d__%s", rawID(route), i, rule.Host), "____", true)
		}
	}
	return routes
}
