package ingress

import (
	"fmt"
	"slices"

	"github.com/zalando/skipper/eskip"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/internal/check"
	"github.com/ballast-rollouts/ballast/traffic/internal/layout"
	"github.com/ballast-rollouts/ballast/traffic/internal/owned"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

const classKey = traffic.IngressClassAnnotation

// Validate checks spec.ingress, which stands at path, and the steps' header and mirror routes.
func (r *Router) Validate(path *field.Path, needs traffic.Needs) field.ErrorList {
	if errs := check.Size(path, r.spec); errs != nil {
		return errs
	}
	annotations := r.annotations()
	return slices.Concat(
		r.validateHosts(path.Child("hosts")),
		check.TLS(path.Child("tls"), r.spec.TLS, r.spec.Hosts, true),
		r.validatePort(path.Child("backendPort")),
		r.validatePaths(path, annotations),
		r.validateClass(path.Child("ingressClassName"), annotations[classKey]),
		check.Metadata(path.Child("metadata"), r.spec.Metadata, DefaultWeightsKey, r.options.WeightsKey),
		r.validateAnnotations(path, annotations, needs),
		check.Needs(needs),
	)
}

// Unfamiliar implements skipper.Router.
func (r *Router) Unfamiliar() []k8s.Field[string] {
	// Validate reports what does not parse.
	annotations := r.annotations()
	predicates, _ := eskip.ParsePredicates(annotations[predicateKey])
	filters, _ := eskip.ParseFilters(annotations[filterKey])
	limits, _ := eskip.ParseFilters(annotations[ratelimitKey])
	routes, _ := eskip.Parse(annotations[routesKey])
	return slices.Concat(
		check.Unfamiliar(r.annotationField(predicateKey), &eskip.Route{Predicates: predicates}),
		check.Unfamiliar(r.annotationField(filterKey), &eskip.Route{Filters: filters}),
		check.Unfamiliar(r.annotationField(ratelimitKey), &eskip.Route{Filters: limits}),
		check.Unfamiliar(r.annotationField(routesKey), routes...),
		check.Newer(r.annotationField(algorithmKey), annotations[algorithmKey]),
	)
}

func (r *Router) validateHosts(path *field.Path) field.ErrorList {
	errs := check.Hosts(path, r.spec.Hosts)
	bySymbol := map[string]string{}
	for i, host := range r.spec.Hosts {
		if other, taken := bySymbol[layout.Symbol(host)]; taken && other != host {
			errs = append(errs, field.Invalid(path.Index(i), host,
				fmt.Sprintf("Skipper would give it the route id of %s and serve only one of them: use spec.routegroup", other)))
		}
		bySymbol[layout.Symbol(host)] = host
	}
	return errs
}

func (r *Router) validatePort(path *field.Path) field.ErrorList {
	port := r.spec.BackendPort
	if port.Type == intstr.Int {
		return check.Invalid(path, port.IntVal, validation.IsValidPortNum(int(port.IntVal))...)
	}
	if len(validation.IsValidPortName(port.StrVal)) > 0 {
		return check.Invalid(path, port.StrVal, "must be a number without quotes, or a port's name of at most 15 characters, such as http")
	}
	return nil
}

func (r *Router) validateClass(path *field.Path, annotated string) field.ErrorList {
	class := r.spec.IngressClassName
	if class == nil {
		return nil
	}
	if annotated != "" && annotated != *class {
		return check.Invalid(path, *class, "differs from the annotation "+classKey+": remove one")
	}
	return check.Invalid(path, *class, validation.IsDNS1123Subdomain(*class)...)
}

func (r *Router) validateAnnotations(path *field.Path, annotations map[string]string, needs traffic.Needs) field.ErrorList {
	at := func(key string) *field.Path {
		return owned.AnnotationField(path.Child("metadata"), r.spec.Metadata, r.options.SyncAnnotations, key)
	}
	var errs field.ErrorList
	if text := annotations[predicateKey]; text != "" {
		predicates, problems := check.Predicates(at(predicateKey), text)
		errs = append(errs, problems...)
		// Skipper adds the Ingress's path to raw routes, and in path-prefix mode drops those with two.
		usesRawRoutes := needs.Stickiness != nil || len(needs.Mirrors) > 0
		if usesRawRoutes && r.spec.Path != "" && slices.ContainsFunc(predicates, layout.IsPathTree) {
			errs = append(errs, field.Forbidden(path.Child("path"),
				"stickiness and mirrors need the path in one place: remove this, or the path in "+predicateKey))
		}
	}
	for _, key := range []string{filterKey, ratelimitKey} {
		if text := annotations[key]; text != "" {
			_, problems := check.Filters(at(key), text)
			errs = append(errs, problems...)
		}
	}
	if text := annotations[routesKey]; text != "" {
		errs = append(errs, check.Routes(at(routesKey), text)...)
	}
	if name := annotations[algorithmKey]; name != "" {
		errs = append(errs, check.Algorithm(at(algorithmKey), name)...)
	}
	if mode, set := annotations[pathModeKey]; set && !slices.Contains(PathModes, mode) {
		errs = append(errs, field.NotSupported(at(pathModeKey), mode, PathModes))
	}
	return errs
}
