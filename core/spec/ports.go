package spec

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// ListsPorts reports whether spec.service says which ports the revisions' Services have.
func ListsPorts(spec *v1alpha1.RolloutSpec) bool {
	return spec.Service != nil && len(spec.Service.Ports) > 0
}

// ServicePorts returns the ports of spec.service, or else one for each port that the containers declare.
func ServicePorts(spec *v1alpha1.RolloutSpec, declared []corev1.ContainerPort) []corev1.ServicePort {
	if ListsPorts(spec) {
		return slices.Clone(spec.Service.Ports)
	}
	var ports []corev1.ServicePort
	for _, port := range declared {
		protocol := cmp.Or(port.Protocol, corev1.ProtocolTCP)
		if hasPort(ports, port.ContainerPort, protocol) {
			continue
		}
		if IndexOfPort(ports, intstr.FromString(port.Name)) >= 0 {
			port.Name = "" // two containers may use one name; a Service may not
		}
		ports = append(ports, corev1.ServicePort{Name: port.Name, Port: port.ContainerPort, Protocol: protocol})
	}
	return ports
}

func hasPort(ports []corev1.ServicePort, number int32, protocol corev1.Protocol) bool {
	return slices.ContainsFunc(ports, func(port corev1.ServicePort) bool {
		return port.Port == number && cmp.Or(port.Protocol, corev1.ProtocolTCP) == protocol
	})
}

// ContainerPorts returns the ports that a pod's containers and sidecars declare.
func ContainerPorts(template *corev1.PodTemplateSpec) []corev1.ContainerPort {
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

// IndexOfContainerPort finds a port by its number or name, or returns -1.
func IndexOfContainerPort(ports []corev1.ContainerPort, name intstr.IntOrString) int {
	return slices.IndexFunc(ports, func(port corev1.ContainerPort) bool { return isPort(name, port.Name, port.ContainerPort) })
}

// IndexOfPort does the same among a Service's ports. A number means the TCP port.
func IndexOfPort(ports []corev1.ServicePort, name intstr.IntOrString) int {
	return slices.IndexFunc(ports, func(port corev1.ServicePort) bool {
		return isPort(name, port.Name, port.Port) && (name.Type == intstr.String || cmp.Or(port.Protocol, corev1.ProtocolTCP) == corev1.ProtocolTCP)
	})
}

func isPort(want intstr.IntOrString, name string, number int32) bool {
	if want.Type == intstr.Int {
		return want.IntVal == number
	}
	return name != "" && want.StrVal == name
}

// ValidatePorts refuses a backend port that would answer every request with 502.
func ValidatePorts(spec *v1alpha1.RolloutSpec, template *corev1.PodTemplateSpec) field.ErrorList {
	var errs field.ErrorList
	declared := ContainerPorts(template)
	ports := ServicePorts(spec, declared)
	for _, backend := range BackendPorts(spec) {
		port := backend.Value
		undeclared := len(ports) == 0 && port.Type == intstr.Int && port.IntVal > 0 && port.IntVal < 1<<16
		secondName := port.Type == intstr.String && IndexOfContainerPort(declared, port) >= 0 && !ListsPorts(spec)
		if IndexOfPort(ports, port) < 0 && !undeclared && !secondName {
			errs = append(errs, field.Invalid(backend.Path, port.String(), "use a port of spec.service.ports or, without those, of the containers"))
		}
	}
	for i, port := range ports {
		if port.TargetPort.Type == intstr.String && IndexOfContainerPort(declared, port.TargetPort) < 0 {
			errs = append(errs, field.Invalid(servicePortsPath.Index(i).Child("targetPort"), port.TargetPort.StrVal, "no container has a port of this name"))
		}
	}
	return errs
}

var protocols = []corev1.Protocol{corev1.ProtocolTCP, corev1.ProtocolUDP, corev1.ProtocolSCTP}

// servicePorts refuses what the API server would refuse in a Service. Under such ports a rollback could not make the Service that it needs.
func (v *specCheck) servicePorts(ports []corev1.ServicePort) {
	for i, port := range ports {
		path, protocol := servicePortsPath.Index(i), cmp.Or(port.Protocol, corev1.ProtocolTCP)
		check := func(child string, value any, problems []string) {
			if len(problems) > 0 {
				v.add(field.Invalid(path.Child(child), value, strings.Join(problems, "; ")))
			}
		}
		check("port", port.Port, validation.IsValidPortNum(int(port.Port)))
		if target := port.TargetPort.IntVal; target != 0 {
			check("targetPort", target, validation.IsValidPortNum(int(target)))
		}
		if port.Name != "" {
			check("name", port.Name, validation.IsDNS1123Label(port.Name))
		}
		if port.AppProtocol != nil {
			check("appProtocol", *port.AppProtocol, validation.IsQualifiedName(*port.AppProtocol))
		}
		if !slices.Contains(protocols, protocol) {
			v.add(field.NotSupported(path.Child("protocol"), protocol, protocols))
		}
		if IndexOfPort(ports[:i], intstr.FromString(port.Name)) >= 0 {
			v.add(field.Duplicate(path.Child("name"), port.Name))
		}
		if hasPort(ports[:i], port.Port, protocol) {
			v.add(field.Duplicate(path.Child("port"), port.Port))
		}
		v.forbid(port.NodePort != 0, path.Child("nodePort"), "a revision's Service is of type ClusterIP: remove it")
	}
}
