package routegroup

import (
	"net/url"
	"slices"

	rgv1 "github.com/szuecs/routegroup-client/apis/zalando.org/v1"
	"github.com/zalando/skipper/eskip"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/internal/check"
	"github.com/ballast-rollouts/ballast/traffic/internal/layout"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// Validate checks spec.routegroup, which stands at path, and the steps' header and mirror routes.
func (r *Router) Validate(path *field.Path, needs traffic.Needs) field.ErrorList {
	if errs := check.Size(path, r.spec); errs != nil {
		return errs
	}
	errs := slices.Concat(
		check.Hosts(path.Child("hosts"), r.spec.Hosts),
		check.Invalid(path.Child("backendPort"), r.spec.BackendPort, validation.IsValidPortNum(int(r.spec.BackendPort))...),
		check.TLS(path.Child("tls"), r.spec.TLS, r.spec.Hosts, false),
		check.Algorithm(path.Child("lbAlgorithm"), r.spec.LBAlgorithm),
		check.Metadata(path.Child("metadata"), r.spec.Metadata),
	)
	for i, backend := range r.spec.AdditionalBackends {
		path := path.Child("additionalBackends").Index(i)
		if backend.Name == "" {
			errs = append(errs, field.Required(path.Child("name"), "routes refer to a backend by its name"))
		} else if indexOf(r.spec.AdditionalBackends, backend.Name) < i {
			errs = append(errs, field.Duplicate(path.Child("name"), backend.Name))
		}
		errs = append(errs, validateBackend(path, backend)...)
	}
	for i, route := range r.spec.Routes {
		errs = append(errs, validateRoute(path.Child("routes").Index(i), route)...)
		errs = append(errs, r.validateReferences(path.Child("routes").Index(i).Child("backends"), route.Backends)...)
	}
	if !slices.ContainsFunc(r.userRoutes(), func(route rgv1.RouteGroupRouteSpec) bool { return len(route.Backends) == 0 }) {
		errs = append(errs, field.Required(path.Child("routes"),
			"no request would reach the revisions: add a route without backends, such as {pathSubtree: /}"))
	}
	return append(errs, check.Needs(needs)...)
}

// Unfamiliar implements skipper.Router.
func (r *Router) Unfamiliar() (names []k8s.Field[string]) {
	names = check.Newer(specPath.Child("lbAlgorithm"), r.spec.LBAlgorithm)
	for i, backend := range r.spec.AdditionalBackends {
		path := specPath.Child("additionalBackends").Index(i)
		names = append(append(names, check.Newer(path.Child("type"), string(backend.Type))...), check.Newer(path.Child("algorithm"), string(backend.Algorithm))...)
	}
	for i, route := range r.spec.Routes {
		// Validate reports what does not parse.
		predicates, _ := parseEach(route.Predicates, eskip.ParsePredicates)
		filters, _ := parseEach(route.Filters, eskip.ParseFilters)
		names = append(names, check.Unfamiliar(specPath.Child("routes").Index(i), &eskip.Route{Predicates: predicates, Filters: filters})...)
	}
	return names
}

func validateBackend(path *field.Path, backend rgv1.RouteGroupBackend) field.ErrorList {
	errs := check.Algorithm(path.Child("algorithm"), string(backend.Algorithm))
	switch backend.Type {
	case rgv1.ServiceRouteGroupBackend:
		errs = append(errs, check.Invalid(path.Child("serviceName"), backend.ServiceName, validation.IsDNS1123Label(backend.ServiceName)...)...)
		errs = append(errs, check.Invalid(path.Child("servicePort"), backend.ServicePort, validation.IsValidPortNum(backend.ServicePort)...)...)
	case rgv1.NetworkRouteGroupBackend:
		errs = append(errs, validateAddress(path.Child("address"), backend.Address)...)
	case rgv1.LBRouteGroupBackend:
		if len(backend.Endpoints) == 0 {
			errs = append(errs, field.Required(path.Child("endpoints"), "list the addresses to balance between"))
		}
		for i, endpoint := range backend.Endpoints {
			errs = append(errs, validateAddress(path.Child("endpoints").Index(i), endpoint)...)
		}
	case rgv1.ShuntRouteGroupBackend, rgv1.LoopbackRouteGroupBackend, rgv1.DynamicRouteGroupBackend, check.ForwardBackend:
	default:
		errs = append(errs, field.NotSupported(path.Child("type"), backend.Type, []string{"service", "network", "lb", "shunt", "loopback", "dynamic", check.ForwardBackend}))
	}
	return errs
}

func validateAddress(path *field.Path, address string) field.ErrorList {
	if u, err := url.Parse(address); err != nil || u.Scheme == "" || u.Host == "" || u.Path != "" || u.RawQuery != "" {
		return check.Invalid(path, address, "must be scheme://host[:port], without even a final /")
	}
	return nil
}

func validateRoute(path *field.Path, route rgv1.RouteGroupRouteSpec) field.ErrorList {
	var errs field.ErrorList
	paths := 0
	addPath := func(path *field.Path, text string) {
		if paths++; paths > 1 {
			errs = append(errs, field.Invalid(path, text, check.OnePath))
		}
	}
	for _, tree := range []struct{ field, text string }{{"path", route.Path}, {"pathSubtree", route.PathSubtree}} {
		if tree.text != "" {
			errs = append(errs, check.TreePath(path.Child(tree.field), tree.text)...)
			addPath(path.Child(tree.field), tree.text)
		}
	}
	if route.PathRegexp != "" {
		errs = append(errs, check.Regexp(path.Child("pathRegexp"), route.PathRegexp)...)
	}
	for i, method := range route.Methods {
		if !slices.Contains(layout.KnownMethods, string(method)) {
			errs = append(errs, field.NotSupported(path.Child("methods").Index(i), method, layout.KnownMethods))
		}
	}
	for i, text := range route.Predicates {
		path := path.Child("predicates").Index(i)
		switch predicates, problems := check.Predicates(path, text); {
		case problems != nil:
			errs = append(errs, problems...)
		case len(predicates) != 1:
			errs = append(errs, field.Invalid(path, text, "must be exactly one predicate: give each an item of its own"))
		case layout.IsPathTree(predicates[0]):
			addPath(path, text)
		}
	}
	for i, text := range route.Filters {
		path := path.Child("filters").Index(i)
		if filters, problems := check.Filters(path, text); problems != nil {
			errs = append(errs, problems...)
		} else if len(filters) != 1 {
			errs = append(errs, field.Invalid(path, text, "must be exactly one filter: give each an item of its own"))
		}
	}
	return errs
}

func (r *Router) validateReferences(path *field.Path, references []rgv1.RouteGroupBackendReference) field.ErrorList {
	var errs field.ErrorList
	seen, total := map[string]bool{}, 0.0
	for _, reference := range references {
		total += float64(reference.Weight)
	}
	for i, reference := range references {
		name := reference.BackendName
		if indexOf(r.spec.AdditionalBackends, name) < 0 {
			errs = append(errs, field.Invalid(path.Index(i).Child("backendName"), name,
				"must be the name of one of additionalBackends; to reach the revisions, leave backends out"))
		} else if seen[name] {
			errs = append(errs, field.Duplicate(path.Index(i).Child("backendName"), name))
		}
		seen[name] = true
		if reference.Weight < 0 {
			errs = append(errs, field.Invalid(path.Index(i).Child("weight"), reference.Weight, "must not be negative"))
		} else if reference.Weight > 0 && float64(reference.Weight)*float64(traffic.Full) < total {
			errs = append(errs, field.Invalid(path.Index(i).Child("weight"), reference.Weight,
				"Skipper prints a share below 0.01% in a form that it cannot read back: raise this weight, or make it 0"))
		}
	}
	return errs
}
