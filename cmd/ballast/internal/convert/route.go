package convert

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/ballast-rollouts/ballast/cmd/ballast/internal/manifest"
	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/ingress"
)

// oldRoute is how requests reach a workload today.
type oldRoute struct {
	service string
	port    intstr.IntOrString
	// objects are those that the Rollout's route replaces, and others those that still lead to the Service.
	objects, others []*manifest.Document
}

func isIngress(document *manifest.Document) bool { return document.Is("networking.k8s.io", "Ingress") }

// backendServices returns the names of the Services that an Ingress or a RouteGroup leads to.
func backendServices(document *manifest.Document) (names []string) {
	spec := part{values: document.Object}.child("spec")
	if isIngress(document) {
		names = append(names, spec.child("defaultBackend.service").word("name"))
		for _, rule := range spec.list("rules") {
			for _, path := range rule.child("http").list("paths") {
				names = append(names, path.child("backend.service").word("name"))
			}
		}
	} else if document.Is("zalando.org", "RouteGroup") {
		for _, backend := range spec.list("backends") {
			names = append(names, backend.word("serviceName"))
		}
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == "" })
}

// routeThrough gives a Rollout the route of the first of some Services that has one, and that Service's ports. It may return nil.
func (s *source) routeThrough(rollout fields, services []string) *oldRoute {
	namespace := s.document.GetNamespace()
	for _, name := range services {
		routes, service := s.input.routes.get(name, namespace), s.find("", "Service", namespace, name)
		if service == nil && len(routes) > 0 {
			s.note("", "Service %s is not in the input, so its route is left as it is; convert them together", name)
		} else if route := s.adoptRoutes(rollout, name, routes); route != nil {
			ports := take[[]corev1.ServicePort](s.open(service, "spec.", map[string]any{"ports": part{values: service.Object}.child("spec").values["ports"]}), "ports")
			for i := range ports {
				ports[i].NodePort, ports[i].TargetPort = 0, cmp.Or(ports[i].TargetPort, intstr.FromInt32(ports[i].Port))
			}
			rollout.put("spec.service.ports", ports)
			return route
		}
	}
	return nil
}

// adoptRoutes makes the first Ingress and the first RouteGroup that a Rollout can stand for its own. It may return nil.
func (s *source) adoptRoutes(rollout fields, service string, documents []*manifest.Document) *oldRoute {
	route := &oldRoute{service: service}
	for _, document := range documents {
		adopt, field := adoptRouteGroup, "routegroup"
		if isIngress(document) {
			adopt, field = adoptIngress, "ingress"
		}
		if rollout.spec()[field] != nil {
			route.others = append(route.others, document)
			continue
		}
		var spec any
		var port intstr.IntOrString
		err := s.unfitRoute(document)
		if err == nil {
			spec, port, err = adopt(s.open(document, "", nil), service)
		}
		if err == nil && len(route.objects) > 0 && port != route.port {
			err = errors.New("it leads to another port than the first route")
		}
		if err != nil {
			s.noteOn(document, "", "cannot become the route of Rollout %s: %v", s.document.GetName(), err)
			route.others = append(route.others, document)
			continue
		}
		rollout.put("spec."+field, spec)
		s.outcome[document], route.port, route.objects = nil, port, append(route.objects, document)
	}
	if len(route.objects) == 0 {
		return nil
	}
	return route
}

// unfitRoute objects to a route that another router may serve, which would ignore the weights.
func (s *source) unfitRoute(document *manifest.Document) error {
	class := classOf(document)
	if _, taken := s.outcome[document]; taken {
		return errors.New("another Rollout has it")
	}
	if isIngress(document) && class != "" && !s.isSkipperClass(class) {
		return errors.New("it has the class " + class + "; if Skipper serves that, give --skipper-class " + class)
	}
	return nil
}

func (s *source) isSkipperClass(class string) bool {
	return strings.Contains(class, "skipper") || slices.Contains(s.SkipperClasses, class)
}

func classOf(document *manifest.Document) string {
	return cmp.Or(part{values: document.Object}.child("spec").word("ingressClassName"), document.GetAnnotations()[traffic.IngressClassAnnotation])
}

func routeMetadata(document *manifest.Document) traffic.Metadata {
	metadata := traffic.Metadata{Labels: document.GetLabels(), Annotations: userAnnotations(document)}
	delete(metadata.Annotations, ingress.DefaultWeightsKey) // all of it leads to one Service
	maps.DeleteFunc(metadata.Labels, func(key, _ string) bool { return isBookkeeping(key) })
	return metadata
}

// certificates leaves out the entries that give Skipper no certificate for any of the hosts.
func (s *source) certificates(hosts []string) (tls []traffic.TLS) {
	var entries []traffic.TLS
	_ = recode(part{values: s.document.Object}.child("spec").values["tls"], &entries) // the whole object has been decoded before
	for _, entry := range entries {
		if entry.SecretName != "" && slices.ContainsFunc(entry.Hosts, func(host string) bool { return slices.Contains(hosts, host) }) {
			tls = append(tls, entry)
		} else {
			s.note("spec.tls", "the entry for [%s] is not carried over; Skipper uses only one that has a secretName and the exact name of a host", strings.Join(entry.Hosts, ", "))
		}
	}
	return tls
}
