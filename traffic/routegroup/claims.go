package routegroup

import (
	"fmt"
	"slices"

	rgv1 "github.com/szuecs/routegroup-client/apis/zalando.org/v1"
	"github.com/zalando/skipper/eskip"

	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/internal/layout"
	"github.com/ballast-rollouts/ballast/traffic/internal/owned"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
	"github.com/ballast-rollouts/ballast/traffic/rank"
	"github.com/ballast-rollouts/ballast/traffic/skipper"
)

// At implements skipper.Router.
func (r *Router) At(places rank.Places) skipper.Router {
	return &Router{spec: r.spec, options: r.options, places: places}
}

// Standing implements skipper.Router.
func (r *Router) Standing(store k8s.Store) (reach traffic.Reach, _ rank.Places) {
	existing, _ := owned.List(store, Kind) // Live has reported what cannot be read
	main, ok := existing.Get(r.options.Main).(*rgv1.RouteGroup)
	if !ok {
		return reach, nil
	}
	roles := map[layout.Role]int{}
	for _, route := range main.Spec.Routes {
		if len(route.Filters) > 0 {
			roles[layout.RoleOf(route.Filters[len(route.Filters)-1])]++
		}
	}
	return traffic.Reach{
		Backends: len(main.Spec.DefaultBackends), Headers: roles[layout.RoleHeader] / max(1, roles[layout.RoleSplit]),
		Sticky: roles[layout.RolePin] > 0, Retries: roles[layout.RoleRest] > 0,
	}, owned.PlacesOf(main)
}

// Claims implements skipper.Router.
func (r *Router) Claims(_ k8s.Store, reach traffic.Reach, _ string) []rank.Claim {
	source, err := r.source()
	if err != nil || len(r.spec.Hosts) == 0 {
		return nil // Validate reports it
	}
	return claimsOf(r.spec.Hosts, r.class(), r.userRoutes(), func(claim *rank.Claim, route rgv1.RouteGroupRouteSpec) {
		claim.Rest, claim.Top = layout.Height(source, claim.Rule, reach.AtRest()), layout.Height(source, claim.Rule, reach)
		if len(route.Backends) == 0 {
			return
		}
		claim.Rest, claim.Top = claim.Rest+len(route.Backends)-1, claim.Top+len(route.Backends)-1
		backends := resolve(route.Backends, r.spec.AdditionalBackends)
		claim.Target = layout.Digest(append(slices.Clone(route.Filters), k8s.JSON(backends))...)
		claim.Local = slices.ContainsFunc(backends, func(b rgv1.RouteGroupBackend) bool { return b.Type == rgv1.ServiceRouteGroupBackend })
	})
}

// Describe reads anyone's RouteGroup as Skipper does.
func Describe(object k8s.Object) *rank.Object {
	spec, described := &object.(*rgv1.RouteGroup).Spec, owned.Describe(Kind, object)
	described.Hosts = spec.Hosts
	described.Claims = claimsOf(spec.Hosts, object.GetAnnotations()[traffic.RouteGroupClassAnnotation], orCatchAll(spec.Routes), func(claim *rank.Claim, route rgv1.RouteGroupRouteSpec) {
		references := route.Backends
		if len(references) == 0 {
			references = spec.DefaultBackends
		}
		claim.Rest, claim.Top = max(0, len(references)-1), max(0, len(references)-1)
		claim.Shunt = slices.ContainsFunc(resolve(references, spec.Backends), func(b rgv1.RouteGroupBackend) bool { return b.Type == rgv1.ShuntRouteGroupBackend })
		if len(spec.Routes) > 0 {
			claim.Field = fmt.Sprintf("spec.routes[%d]", claim.Rule)
		}
	})
	return described
}

// resolve returns backends without their names.
func resolve(references []rgv1.RouteGroupBackendReference, declared []rgv1.RouteGroupBackend) (backends []rgv1.RouteGroupBackend) {
	for _, reference := range references {
		if i := indexOf(declared, reference.BackendName); i >= 0 {
			backend := declared[i]
			backend.Name = ""
			backends = append(backends, backend)
		}
	}
	return backends
}

// claimsOf leaves it to finish to say what depends on a route's backends.
func claimsOf(hosts []string, class string, routes []rgv1.RouteGroupRouteSpec, finish func(*rank.Claim, rgv1.RouteGroupRouteSpec)) (claims []rank.Claim) {
	testsHostAlone := false
	for i, route := range routes {
		predicates, err := parseEach(route.Predicates, eskip.ParsePredicates)
		if err != nil {
			return nil // Skipper drops the whole group
		}
		predicates = append(predicates, implied(route)...)
		testsHostAlone = testsHostAlone || len(predicates) == 0
		if claim, ok := rank.New(hosts, class, predicates); ok {
			claim.Rule = i
			finish(&claim, route)
			claims = append(claims, claim)
		}
	}
	if !testsHostAlone && len(hosts) > 0 {
		claims = append(claims, rank.NotFound(hosts, class, false))
	}
	return slices.Clip(claims)
}
