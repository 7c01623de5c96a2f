package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/ballast-rollouts/ballast/core/internal/observe"
	"github.com/ballast-rollouts/ballast/core/names"
	"github.com/ballast-rollouts/ballast/core/spec"
)

func service(o *observe.Observed, r *observe.Revision) *corev1.Service {
	var meta metav1.ObjectMeta
	if o.Spec.Service != nil {
		o.Spec.Service.Metadata.AddTo(&meta)
	}
	own := revisionMeta(r)
	meta.Name, meta.Labels, meta.Annotations = own.Name, labels.Merge(meta.Labels, own.Labels), labels.Merge(meta.Annotations, own.Annotations)

	service := &corev1.Service{ObjectMeta: meta}
	if r.Service != nil {
		service.Spec = r.Service.Spec
	}
	service.Spec.Type, service.Spec.Selector, service.Spec.PublishNotReadyAddresses = corev1.ServiceTypeClusterIP, names.Selector(o.Rollout.Name, r.Hash), false
	service.Spec.Ports = servicePorts(o, r)
	if len(service.Spec.Ports) == 0 && r.Service == nil {
		service.Spec.ClusterIP = corev1.ClusterIPNone // the only kind that may have no port; it still shows which pods are ready
	}
	return service
}

// servicePorts gives every revision the ports that the routes name. An older revision may listen
// elsewhere than the spec now says; then that port leads to where the revision does listen.
func servicePorts(o *observe.Observed, r *observe.Revision) []corev1.ServicePort {
	declared := spec.ContainerPorts(&r.Source().Template)
	ports := spec.ServicePorts(o.Spec.RolloutSpec, declared)
	var existing []corev1.ServicePort
	if r.Service != nil {
		existing = r.Service.Spec.Ports
	}
	fallback := func(port corev1.ServicePort) intstr.IntOrString {
		for _, name := range []intstr.IntOrString{intstr.FromInt32(port.Port), r.Recorded.ServicePort} {
			if i := spec.IndexOfPort(existing, name); i >= 0 && spec.ListensOn(declared, existing[i].TargetPort) {
				return existing[i].TargetPort
			}
		}
		if len(declared) > 0 {
			return intstr.FromInt32(declared[0].ContainerPort)
		}
		return intstr.FromInt32(port.Port)
	}

	for _, backend := range spec.BackendPorts(o.Spec.RolloutSpec) {
		if spec.IndexOfPort(ports, backend.Value) >= 0 {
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
		if r != o.Latest && !spec.ListensOn(declared, port.TargetPort) && (r.Service == nil || indexOfTarget(existing, port.TargetPort) < 0) {
			port.TargetPort = fallback(*port)
		}
		// For a RouteGroup, Skipper finds a named target only if the Service port has the same name.
		if i := spec.IndexOfContainerPort(declared, port.TargetPort); i >= 0 {
			port.TargetPort = intstr.FromInt32(declared[i].ContainerPort)
		}
	}
	// Ports that the spec has dropped stay while they lead somewhere: a router may still have a route that names one.
	for _, port := range existing {
		if spec.ListensOn(declared, port.TargetPort) && !clashes(ports, port) {
			ports = append(ports, port)
		}
	}
	return ports
}

func clashes(ports []corev1.ServicePort, port corev1.ServicePort) bool {
	return slices.ContainsFunc(ports, func(other corev1.ServicePort) bool { return other.Name == port.Name || other.Port == port.Port })
}

func indexOfTarget(ports []corev1.ServicePort, target intstr.IntOrString) int {
	return slices.IndexFunc(ports, func(port corev1.ServicePort) bool { return port.TargetPort == target })
}
