package ingress

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/zalando/skipper/eskip"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/internal/check"
	"github.com/ballast-rollouts/ballast/traffic/internal/layout"
	"github.com/ballast-rollouts/ballast/traffic/internal/owned"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
	"github.com/ballast-rollouts/ballast/traffic/skipper"
)

// Changes implements skipper.Router.
func (r *Router) Changes(live skipper.Router) (changes []*field.Path) {
	was := live.(*Router)
	if was.spec.BackendPort != r.spec.BackendPort {
		changes = append(changes, specPath.Child("backendPort"))
	}
	if was.spec.Path != r.spec.Path {
		changes = append(changes, specPath.Child("path"))
	}
	if !slices.Equal(was.spec.Paths, r.spec.Paths) {
		changes = append(changes, specPath.Child("paths"))
	}
	if !ptr.Equal(was.spec.IngressClassName, r.spec.IngressClassName) {
		changes = append(changes, specPath.Child("ingressClassName"))
	}
	return append(changes, owned.MetadataChanges(specPath.Child("metadata"), was.spec.Metadata, r.spec.Metadata, was.options.SyncAnnotations, r.options.SyncAnnotations)...)
}

// Probe implements skipper.Router.
func (r *Router) Probe(site skipper.Site, service k8s.Object) skipper.Trial {
	probe := r.newTrial(site, traffic.Probe, byPathMode(""), k8s.JSON(r.spec), service)
	expected := probe.toServices()
	for _, version := range site.VersionChecks() {
		expected = append(expected, probe.addRaw(&eskip.Route{Filters: []*eskip.Filter{version.Filter}}, specPath, version.Advice))
	}
	return skipper.Trial{Kind: Kind, Objects: []k8s.Object{probe.Ingress}, Routes: expected}
}

// Twin implements skipper.Router. Beside the routes as they would be, it has one for each of the user's annotations
// alone. Those tell which field is at fault, and need no endpoints, without which Skipper checks no filter.
func (r *Router) Twin(site skipper.Site, services []k8s.Object, live skipper.Router) skipper.Trial {
	twin := r.newTrial(site, traffic.Twin, r.paths(), k8s.JSON(r.spec), services...)
	own, expected := r.annotations(), []skipper.TrialRoute{twin.addRaw(&eskip.Route{}, r.classField(), skipper.CheckClass)}
	// Validate has reported what does not parse.
	predicates, _ := eskip.ParsePredicates(own[predicateKey])
	twin.Annotations[predicateKey] = strings.Join(layout.Print(owned.Unreachable(predicates...)), " && ")
	if predicates = slices.DeleteFunc(predicates, layout.IsPathTree); len(predicates) > 0 { // Skipper adds the Ingress's path
		expected = append(expected, twin.addRaw(&eskip.Route{Predicates: predicates}, r.annotationField(predicateKey), skipper.CheckRoute))
	}
	for _, key := range []string{ratelimitKey, filterKey} {
		if filters, _ := eskip.ParseFilters(own[key]); len(filters) > 0 {
			twin.Annotations[key] = strings.Join(layout.Print(owned.Harmless(filters, twin.Name)), " -> ")
			expected = append(expected, twin.addRaw(&eskip.Route{Filters: filters}, r.annotationField(key), skipper.CheckRoute))
		}
	}
	if algorithm := own[algorithmKey]; check.Newer(nil, algorithm) != nil { // Skipper checks it only where there are two endpoints
		balanced := &eskip.Route{Id: "balanced", BackendType: eskip.LBBackend, LBAlgorithm: algorithm, LBEndpoints: []string{"http://a.invalid", "http://b.invalid"}}
		expected = append(expected, twin.addRaw(balanced, r.annotationField(algorithmKey), skipper.CheckAlgorithm))
	}
	routes, _ := parseRoutes(own[routesKey])
	for _, route := range routes {
		expected = append(expected, twin.addRaw(route, r.annotationField(routesKey), skipper.CheckRoute))
	}
	for _, route := range twin.toServices() {
		route.Field, route.Advice = specPath, skipper.CheckRoute
		expected = append(expected, route)
	}

	served, isLive := live.(*Router)
	if !isLive {
		served = New(&traffic.IngressSpec{BackendPort: r.spec.BackendPort, Metadata: traffic.Metadata{Labels: r.spec.Metadata.Labels}}, Options{Name: r.options.Name})
	}
	beacon := served.newTrial(site, traffic.Beacon, byPathMode(""), twin.Name)
	shown := beacon.addRaw(&eskip.Route{}, nil, "")
	if isLive {
		owned.Record(&beacon.ObjectMeta, k8s.JSON(served.spec), served.options.SyncAnnotations)
	}
	return skipper.Trial{Kind: Kind, Objects: []k8s.Object{twin.Ingress, beacon.Ingress}, Routes: expected, Beacon: shown}
}

func (r *Router) classField() *field.Path {
	if r.spec.IngressClassName != nil {
		return specPath.Child("ingressClassName")
	}
	if _, annotated := r.annotations()[classKey]; annotated {
		return r.annotationField(classKey)
	}
	return specPath.Child("metadata", "labels")
}

// WriteTrials implements skipper.Router.
func (r *Router) WriteTrials(ctx context.Context, store k8s.Store, objects []k8s.Object) error {
	return owned.WriteTrials(ctx, store, Kind, objects, r.put)
}

// Within a poll, Skipper looks endpoints up once for each Service, target port and protocol, though it goes by the port's name.
// A trial of another name would get the live route's answer, or give it its own. Each spelling of a protocol has its own lookup.
var ownProtocols = map[string]string{traffic.Probe: "HTTP", traffic.Twin: "Http", traffic.Beacon: "http"}

// trial is an Ingress that no request reaches, in the making.
type trial struct {
	*networkingv1.Ingress
	site     skipper.Site
	paths    []networkingv1.HTTPIngressPath
	services []k8s.Object
	raw      []*eskip.Route
}

// newTrial has a host for each Service, and none of the user's predicates, filters and routes yet.
func (r *Router) newTrial(site skipper.Site, purpose string, paths []networkingv1.HTTPIngressPath, settings string, services ...k8s.Object) *trial {
	t := &trial{site: site, paths: paths, services: services, Ingress: &networkingv1.Ingress{
		ObjectMeta: owned.TrialMeta(r.options.Name, purpose, r.spec.Metadata, r.options.SyncAnnotations, settings, services...),
		Spec:       networkingv1.IngressSpec{IngressClassName: r.spec.IngressClassName},
	}}
	for _, key := range []string{filterKey, ratelimitKey, routesKey, r.options.WeightsKey} {
		delete(t.Annotations, key)
	}
	t.Annotations[predicateKey], t.Annotations[traffic.ProtocolAnnotation] = owned.Unreachable()[0].String(), ownProtocols[purpose]
	// Skipper makes the raw routes once for each path, so there must be one, even to a Service that does not exist.
	for i := range max(1, len(services)) {
		backend := traffic.Backend{Service: "ballast-none"}
		if len(services) > 0 {
			backend.Service = services[i].GetName()
		}
		t.Spec.Rules = append(t.Spec.Rules, rule(site.Host(t.Name, i), paths, r.spec.BackendPort, backend))
	}
	return t
}

func (t *trial) id(format string, args ...any) []string {
	return []string{routeID(t.site.Namespace, t.Name, format, args...)}
}

func (t *trial) toServices() (routes []skipper.TrialRoute) {
	for i, service := range t.services {
		for _, path := range t.paths {
			routes = append(routes, skipper.TrialRoute{IDs: t.id("__%s__%s__", t.site.Host(t.Name, i), path.Path), Service: service.GetName()})
		}
	}
	return routes
}

// addRaw adds an unreachable copy of a route. One without a backend gets <shunt>.
func (t *trial) addRaw(route *eskip.Route, fault *field.Path, advice string) skipper.TrialRoute {
	added := *route
	added.Id, added.Predicates, added.Filters = cmp.Or(route.Id, "trial"), owned.Unreachable(route.Predicates...), owned.Harmless(route.Filters, t.Name)
	if route.Id == "" {
		added.BackendType = eskip.ShuntBackend
	}
	t.raw = append(t.raw, &added)
	t.Annotations[routesKey] = eskip.String(t.raw...)
	return skipper.TrialRoute{IDs: t.id("_%s_%d__", added.Id, len(t.raw)-1), Field: fault, Advice: advice}
}

func routeID(namespace, ingress, format string, args ...any) string {
	return layout.Symbol("kube_" + namespace + "__" + ingress + fmt.Sprintf(format, args...))
}
