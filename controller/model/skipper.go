package model

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	rgv1 "github.com/szuecs/routegroup-client/apis/zalando.org/v1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/ballast-rollouts/ballast/controller/internal/fleet"
	"github.com/ballast-rollouts/ballast/core/kinds"
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
	"github.com/ballast-rollouts/ballast/traffic/skipper"
)

const (
	// Class is the only one that the model's Skipper serves, and Misspelt a filter that it does not have.
	Class    = "skipper"
	Misspelt = "misspelt()"
)

func isTrial(object k8s.Object) bool {
	return object.GetLabels()[traffic.TrialLabel] != ""
}

// isServed reports whether the model's Skipper reads an Ingress or RouteGroup at all.
func isServed(object k8s.Object) bool {
	class := object.GetAnnotations()[traffic.RouteGroupClassAnnotation]
	if ingress, ok := object.(*networkingv1.Ingress); ok && ingress.Spec.IngressClassName != nil {
		class = *ingress.Spec.IngressClassName
	}
	return class == "" || class == Class
}

func isMisspelt(object k8s.Object) bool {
	if group, ok := object.(*rgv1.RouteGroup); ok {
		return slices.ContainsFunc(group.Spec.Routes, func(route rgv1.RouteGroupRouteSpec) bool { return slices.Contains(route.Filters, Misspelt) })
	}
	return strings.Contains(object.GetAnnotations()["zalando.org/skipper-filter"], Misspelt)
}

// portOf returns the port by which an Ingress or RouteGroup names a Service.
func portOf(object k8s.Object, service string) intstr.IntOrString {
	if group, ok := object.(*rgv1.RouteGroup); ok {
		i := slices.IndexFunc(group.Spec.Backends, func(backend rgv1.RouteGroupBackend) bool { return backend.ServiceName == service })
		return intstr.FromInt(group.Spec.Backends[i].ServicePort)
	}
	port := object.(*networkingv1.Ingress).Spec.Rules[0].HTTP.Paths[0].Backend.Service.Port
	if port.Name != "" {
		return intstr.FromString(port.Name)
	}
	return intstr.FromInt32(port.Number)
}

// targetOf returns the container port to which Skipper sends an object's requests for a Service, or 0 if it finds no endpoint.
// It matches the endpoints' ports by name for an Ingress, and by number for a RouteGroup.
func (c *Cluster) targetOf(object k8s.Object, name string) int32 {
	service, slice := get[*corev1.Service](c, kinds.Service, name), get[*discoveryv1.EndpointSlice](c, kinds.EndpointSlice, name)
	if service == nil || slice == nil || len(slice.Endpoints) == 0 || c.Now.Before(c.listedAt[name]) {
		return 0
	}
	i := spec.IndexOfPort(service.Spec.Ports, portOf(object, name))
	_, byName := object.(*networkingv1.Ingress)
	for _, port := range slice.Ports {
		if i >= 0 && ((byName && *port.Name == service.Spec.Ports[i].Name) || (!byName && *port.Port == service.Spec.Ports[i].TargetPort.IntVal)) {
			return *port.Port
		}
	}
	return 0
}

// answers reports whether a revision's pods answer what Skipper sends them for an object. They listen on the ports that they
// declare, and speak the protocol that their own ProtocolAnnotation names.
func (c *Cluster) answers(object k8s.Object, service string) bool {
	target := c.targetOf(object, service)
	if target == 0 || !isServed(object) || isMisspelt(object) {
		return false
	}
	template := c.templateOf(service)
	if template == nil {
		return true
	}
	protocol := func(annotations map[string]string) string {
		return cmp.Or(annotations[traffic.ProtocolAnnotation], traffic.DefaultProtocol)
	}
	declared := spec.ContainerPorts(template)
	return protocol(object.GetAnnotations()) == protocol(template.Annotations) && (len(declared) == 0 || spec.IndexOfContainerPort(declared, intstr.FromInt32(target)) >= 0)
}

// judge answers for a Skipper that has just read the route objects.
func (c *Cluster) judge(trial skipper.Trial) fleet.Verdict {
	object := c.Get(trial.Kind, trial.Objects[0].GetName())
	beacon := c.Get(trial.Kind, trial.Objects[len(trial.Objects)-1].GetName())
	switch {
	case object == nil || beacon == nil || (!isServed(object) && !isServed(beacon)):
		return fleet.Verdict{Pending: "the router has yet to show it"}
	case !isServed(object):
		return fleet.Verdict{Pending: "the router refuses it", Refused: trial.Routes[0].Field.String()}
	case isMisspelt(object):
		return fleet.Verdict{Pending: "the router refuses it", Refused: trial.Routes[1].Field.String()}
	}
	for _, route := range trial.Routes {
		if route.Service != "" && c.targetOf(object, route.Service) == 0 {
			return fleet.Verdict{Pending: "the router shows no endpoints for " + route.Service}
		}
	}
	return fleet.Verdict{Passed: true}
}

func (p *controller) TrialVerdicts() map[string]fleet.Verdict { return p.tried }

func (p *controller) TrySkippers(trials []fleet.Trial) {
	p.trials, p.tried = trials, maps.Clone(p.tried)
	maps.DeleteFunc(p.tried, func(name string, _ fleet.Verdict) bool {
		return !slices.ContainsFunc(trials, func(trial fleet.Trial) bool { return trial.Name() == name })
	})
}

// answerTrials does not ask again about one that has passed.
func (p *controller) answerTrials() {
	for _, trial := range p.trials {
		if was, is := p.tried[trial.Name()], p.c.judge(trial.Trial); !was.Passed && is != was {
			p.tried[trial.Name()] = is
			p.c.serial++
		}
	}
}
