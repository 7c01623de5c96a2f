package routegroup

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"slices"

	rgv1 "github.com/szuecs/routegroup-client/apis/zalando.org/v1"
	"github.com/zalando/skipper/eskip"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/internal/layout"
	"github.com/ballast-rollouts/ballast/traffic/internal/owned"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
	"github.com/ballast-rollouts/ballast/traffic/skipper"
)

// Changes implements skipper.Router.
func (r *Router) Changes(live skipper.Router) (changes []*field.Path) {
	was := live.(*Router)
	compare := func(name string, was, is any) {
		if !reflect.DeepEqual(was, is) && k8s.JSON(was) != k8s.JSON(is) { // only the stored form has lost its empty lists
			changes = append(changes, specPath.Child(name))
		}
	}
	compare("backendPort", was.spec.BackendPort, r.spec.BackendPort)
	compare("routes", was.userRoutes(), r.userRoutes())
	if len(was.spec.AdditionalBackends)+len(r.spec.AdditionalBackends) > 0 {
		compare("additionalBackends", was.spec.AdditionalBackends, r.spec.AdditionalBackends)
	}
	compare("lbAlgorithm", was.spec.LBAlgorithm, r.spec.LBAlgorithm)
	return append(changes, owned.MetadataChanges(specPath.Child("metadata"), was.spec.Metadata, r.spec.Metadata, was.options.SyncAnnotations, r.options.SyncAnnotations)...)
}

// Probe implements skipper.Router.
func (r *Router) Probe(site skipper.Site, service k8s.Object) skipper.Trial {
	probe := r.newTrial(site, traffic.Probe, k8s.JSON(r.spec), service)
	expected := []skipper.TrialRoute{probe.add(rgv1.RouteGroupRouteSpec{}, service.GetName())}
	for _, version := range site.VersionChecks() {
		route := probe.add(rgv1.RouteGroupRouteSpec{Filters: []string{version.Filter.String()}}, "")
		route.Field, route.Advice = specPath, version.Advice
		expected = append(expected, route)
	}
	return skipper.Trial{Kind: Kind, Objects: []k8s.Object{probe.object}, Routes: expected}
}

// Twin implements skipper.Router. Each of the user's routes also leads to a shunt in it, since Skipper checks
// no filter of a route without endpoints. A plain route to each Service asks for those.
func (r *Router) Twin(site skipper.Site, services []k8s.Object, live skipper.Router) skipper.Trial {
	twin := r.newTrial(site, traffic.Twin, k8s.JSON(r.spec), services...)
	blaming := func(route skipper.TrialRoute, fault *field.Path, advice string) skipper.TrialRoute {
		route.Field, route.Advice = fault, advice
		return route
	}
	expected := []skipper.TrialRoute{blaming(twin.add(rgv1.RouteGroupRouteSpec{}, ""), r.classField(), skipper.CheckClass)}
	for i, route := range r.spec.Routes {
		fault := specPath.Child("routes").Index(i)
		if expected = append(expected, blaming(twin.add(route, ""), fault, skipper.CheckRoute)); len(route.Backends) > 0 {
			route.Backends = nil
			expected = append(expected, blaming(twin.add(route, ""), fault, skipper.CheckRoute))
		}
	}
	for _, service := range services {
		expected = append(expected, twin.add(rgv1.RouteGroupRouteSpec{}, service.GetName()))
	}
	served, isLive := live.(*Router)
	for _, backend := range r.spec.AdditionalBackends {
		twin.object.Spec.Backends = append(twin.object.Spec.Backends, *backend.DeepCopy())
		// A Service of the user's that the live routes lead to already may well have no pods, and must not hold other edits.
		if r.leadsTo(backend) && (!isLive || !served.leadsTo(backend)) {
			only := rgv1.RouteGroupRouteSpec{Backends: []rgv1.RouteGroupBackendReference{{BackendName: backend.Name}}}
			expected = append(expected, twin.add(only, backend.ServiceName))
		}
	}

	if !isLive {
		served = New(&traffic.RouteGroupSpec{Metadata: traffic.Metadata{Labels: r.spec.Metadata.Labels}}, Options{Name: r.options.Name})
	}
	beacon := served.newTrial(site, traffic.Beacon, twin.object.Name)
	shown := beacon.add(rgv1.RouteGroupRouteSpec{}, "")
	if isLive {
		owned.Record(&beacon.object.ObjectMeta, k8s.JSON(served.spec), served.options.SyncAnnotations)
	}
	return skipper.Trial{Kind: Kind, Objects: []k8s.Object{twin.object, beacon.object}, Routes: expected, Beacon: shown}
}

// leadsTo reports whether a route of the user's names a backend for the same Service and port.
func (r *Router) leadsTo(service rgv1.RouteGroupBackend) bool {
	same := func(reference rgv1.RouteGroupBackendReference) bool {
		backend := r.spec.AdditionalBackends[indexOf(r.spec.AdditionalBackends, reference.BackendName)]
		return backend.Type == rgv1.ServiceRouteGroupBackend && backend.ServiceName == service.ServiceName && backend.ServicePort == service.ServicePort
	}
	return slices.ContainsFunc(r.spec.Routes, func(route rgv1.RouteGroupRouteSpec) bool { return slices.ContainsFunc(route.Backends, same) })
}

// classField is the whole of the settings if they name no class: Skipper also leaves out a group that it finds invalid.
func (r *Router) classField() *field.Path {
	if r.class() == "" {
		return specPath
	}
	return owned.AnnotationField(specPath.Child("metadata"), r.spec.Metadata, r.options.SyncAnnotations, traffic.RouteGroupClassAnnotation)
}

// WriteTrials implements skipper.Router.
func (r *Router) WriteTrials(ctx context.Context, store k8s.Store, objects []k8s.Object) error {
	return owned.WriteTrials(ctx, store, Kind, objects, put)
}

// trial is a RouteGroup that no request reaches, in the making.
type trial struct {
	group
	namespace string
}

func (r *Router) newTrial(site skipper.Site, purpose, settings string, services ...k8s.Object) *trial {
	meta := owned.TrialMeta(r.options.Name, purpose, r.spec.Metadata, r.options.SyncAnnotations, settings, services...)
	object := &rgv1.RouteGroup{ObjectMeta: meta, Spec: rgv1.RouteGroupSpec{Hosts: []string{site.Host(meta.Name, 0)}}}
	// Within a poll, all RouteGroups get a Service's endpoints with the protocol of the first that names it.
	owned.SetProtocol(object, cmp.Or(site.Protocol, traffic.DefaultProtocol))
	return &trial{group{spec: r.spec, object: object, backendNames: map[string]string{}}, site.Namespace}
}

// add appends an unreachable copy of a route. Unless that has backends, it leads to a Service or, for "", to a shunt.
func (t *trial) add(route rgv1.RouteGroupRouteSpec, service string) skipper.TrialRoute {
	added := *route.DeepCopy()
	filters, _ := parseEach(route.Filters, eskip.ParseFilters) // Validate has reported what does not parse
	added.Predicates, added.Filters = append(added.Predicates, layout.Print(owned.Unreachable())...), layout.Print(owned.Harmless(filters, t.object.Name))
	if len(added.Backends) == 0 {
		added.Backends = t.references([]traffic.Backend{{Service: service, Weight: traffic.Full}})
	}
	rest := fmt.Sprintf("%s__%s__%d_", layout.Symbol(t.object.Name), methodsInIDs(added)[0], len(t.object.Spec.Routes))
	t.object.Spec.Routes = append(t.object.Spec.Routes, added)
	return skipper.TrialRoute{IDs: routeIDs(t.namespace, rest), Service: service}
}
