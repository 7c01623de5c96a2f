package core

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

func (p *pass) hasServices() bool {
	return p.routesToServices() || p.spec.Service != nil
}

func (p *pass) writeService(r *revision) {
	switch {
	case r.service != nil && !r.keepService:
		p.change(k8s.Delete(ServiceKind, r.service))
	case !r.keepService || !p.hasServices() || r.source() == nil:
	case r.service != nil || r.replicaSet != nil: // the ReplicaSet goes first, to find out whether the name is free
		p.out.Services = append(p.out.Services, child(ServiceKind, r.service, func() *corev1.Service { return p.service(r) }))
	}
}

func (p *pass) service(r *revision) *corev1.Service {
	var meta metav1.ObjectMeta
	if p.spec.Service != nil {
		addMetadata(&meta, &p.spec.Service.Metadata)
	}
	own := p.revisionMeta(r)
	addMetadata(&meta, &traffic.Metadata{Labels: own.Labels, Annotations: own.Annotations})
	meta.Name = own.Name

	service := &corev1.Service{ObjectMeta: meta}
	if r.service != nil {
		service.Spec = r.service.Spec
	}
	service.Spec.Type, service.Spec.Selector, service.Spec.PublishNotReadyAddresses = corev1.ServiceTypeClusterIP, p.selector(r), false
	service.Spec.Ports = p.servicePorts(r)
	if len(service.Spec.Ports) == 0 && r.service == nil {
		service.Spec.ClusterIP = corev1.ClusterIPNone // the only kind that may have no port; it still shows which pods are ready
	}
	return service
}

// servicePorts gives every revision the ports that the routes name. An older revision may listen
// elsewhere than the spec now says; then that port leads to where the revision does listen.
func (p *pass) servicePorts(r *revision) []corev1.ServicePort {
	declared := containerPorts(&r.source().Template)
	ports := specifiedPorts(p.spec, declared)
	var existing []corev1.ServicePort
	if r.service != nil {
		existing = r.service.Spec.Ports
	}
	fallback := func(port corev1.ServicePort) intstr.IntOrString {
		for _, name := range []intstr.IntOrString{intstr.FromInt32(port.Port), r.recorded.ServicePort} {
			if i := indexOfPort(existing, name); i >= 0 && listensOn(declared, existing[i].TargetPort) {
				return existing[i].TargetPort
			}
		}
		if len(declared) > 0 {
			return intstr.FromInt32(declared[0].ContainerPort)
		}
		return intstr.FromInt32(port.Port)
	}

	for _, backend := range backendPorts(p.spec) {
		if indexOfPort(ports, backend.Value) >= 0 {
			continue
		}
		port := corev1.ServicePort{Port: backend.Value.IntVal}
		if backend.Value.Type == intstr.String {
			// A second name needs a number of its own. No route uses the number.
			port.Name, port.Port = backend.Value.StrVal, 65535-int32(len(ports))
		}
		port.TargetPort = fallback(port)
		ports = append(ports, port)
	}

	for i := range ports {
		port := &ports[i]
		port.Protocol = cmp.Or(port.Protocol, corev1.ProtocolTCP)
		port.Name = cmp.Or(port.Name, fmt.Sprintf("%s-%d", strings.ToLower(string(port.Protocol)), port.Port))
		port.TargetPort = cmp.Or(port.TargetPort, intstr.FromInt32(port.Port))
		if r != p.latest && !listensOn(declared, port.TargetPort) && (r.service == nil || indexOfTarget(existing, port.TargetPort) < 0) {
			port.TargetPort = fallback(*port)
		}
		// For a RouteGroup, Skipper finds a named target only if the Service port has the same name.
		if i := indexOfContainerPort(declared, port.TargetPort); i >= 0 {
			port.TargetPort = intstr.FromInt32(declared[i].ContainerPort)
		}
	}
	// Ports that the spec has dropped stay while they lead somewhere: a router may still have a route that names one.
	for _, port := range existing {
		if listensOn(declared, port.TargetPort) && !clashes(ports, port) {
			ports = append(ports, port)
		}
	}
	return ports
}

func clashes(ports []corev1.ServicePort, port corev1.ServicePort) bool {
	return slices.ContainsFunc(ports, func(other corev1.ServicePort) bool { return other.Name == port.Name || other.Port == port.Port })
}

func specifiedPorts(spec *v1alpha1.RolloutSpec, declared []corev1.ContainerPort) []corev1.ServicePort {
	if spec.Service != nil && len(spec.Service.Ports) > 0 {
		return slices.Clone(spec.Service.Ports)
	}
	var ports []corev1.ServicePort
	for _, port := range declared {
		protocol := cmp.Or(port.Protocol, corev1.ProtocolTCP)
		if slices.ContainsFunc(ports, func(other corev1.ServicePort) bool {
			return other.Port == port.ContainerPort && other.Protocol == protocol
		}) {
			continue
		}
		if indexOfPort(ports, intstr.FromString(port.Name)) >= 0 {
			port.Name = "" // two containers may use one name; a Service may not
		}
		ports = append(ports, corev1.ServicePort{Name: port.Name, Port: port.ContainerPort, Protocol: protocol})
	}
	return ports
}

func containerPorts(template *corev1.PodTemplateSpec) []corev1.ContainerPort {
	var ports []corev1.ContainerPort
	for _, container := range template.Spec.Containers {
		ports = append(ports, container.Ports...)
	}
	for _, container := range template.Spec.InitContainers {
		if container.RestartPolicy != nil { // a sidecar
			ports = append(ports, container.Ports...)
		}
	}
	return ports
}

// listensOn gives pods that declare no ports the benefit of the doubt.
func listensOn(declared []corev1.ContainerPort, target intstr.IntOrString) bool {
	return indexOfContainerPort(declared, target) >= 0 || (len(declared) == 0 && target.Type == intstr.Int)
}

func indexOfContainerPort(ports []corev1.ContainerPort, name intstr.IntOrString) int {
	return slices.IndexFunc(ports, func(port corev1.ContainerPort) bool { return isPort(name, port.Name, port.ContainerPort) })
}

func indexOfPort(ports []corev1.ServicePort, name intstr.IntOrString) int {
	return slices.IndexFunc(ports, func(port corev1.ServicePort) bool { return isPort(name, port.Name, port.Port) })
}

func indexOfTarget(ports []corev1.ServicePort, target intstr.IntOrString) int {
	return slices.IndexFunc(ports, func(port corev1.ServicePort) bool { return port.TargetPort == target })
}

func isPort(want intstr.IntOrString, name string, number int32) bool {
	return want == intstr.FromInt32(number) || (name != "" && want == intstr.FromString(name))
}

// backendPorts lists the Service ports that routes name.
func backendPorts(spec *v1alpha1.RolloutSpec) []k8s.Field[intstr.IntOrString] {
	var ports []k8s.Field[intstr.IntOrString]
	add := func(port intstr.IntOrString, route string) {
		ports = append(ports, k8s.Field[intstr.IntOrString]{Value: port, Path: specPath.Child(route, "backendPort")})
	}
	if spec.RouteGroup != nil {
		add(intstr.FromInt32(spec.RouteGroup.BackendPort), "routegroup")
	}
	if spec.Ingress != nil {
		add(spec.Ingress.BackendPort, "ingress")
	}
	if spec.ExternalIngress != nil {
		add(spec.ExternalIngress.BackendPort, "externalIngress")
	}
	return ports
}

// validatePorts refuses a backend port that would answer every request with 502.
func validatePorts(spec *v1alpha1.RolloutSpec, template *corev1.PodTemplateSpec) field.ErrorList {
	var errs field.ErrorList
	declared := containerPorts(template)
	ports := specifiedPorts(spec, declared)
	for _, backend := range backendPorts(spec) {
		port := backend.Value
		undeclared := len(ports) == 0 && port.Type == intstr.Int && port.IntVal > 0 && port.IntVal < 1<<16
		if indexOfPort(ports, port) < 0 && !undeclared {
			errs = append(errs, field.Invalid(backend.Path, port.String(), "use a port of spec.service.ports or, without those, of the containers"))
		}
	}
	for i, port := range ports {
		if port.TargetPort.Type == intstr.String && !listensOn(declared, port.TargetPort) {
			errs = append(errs, field.Invalid(specPath.Child("service", "ports").Index(i).Child("targetPort"), port.TargetPort.StrVal, "no container has a port of this name"))
		}
		if port.NodePort != 0 {
			errs = append(errs, field.Forbidden(specPath.Child("service", "ports").Index(i).Child("nodePort"), "a revision's Service is of type ClusterIP: remove it"))
		}
	}
	return errs
}
